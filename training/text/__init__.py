"""Fitting the models that tell kinds of text apart. See docs/models.md."""
