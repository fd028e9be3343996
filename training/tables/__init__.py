"""Fitting the models that find, read and rate tables."""
