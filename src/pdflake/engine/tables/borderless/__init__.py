"""Tables read by fitted models from the places of their words, with whatever rules there are as evidence."""
