"""Fitting the models that give a number its kind, scale, period and confidence."""
