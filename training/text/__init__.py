"""Fitting the models that tell kinds of text apart. See CONTRIBUTING.md."""
