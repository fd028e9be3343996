"""Fitted models and their weights. `training/` rebuilds them."""
