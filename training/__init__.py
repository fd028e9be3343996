"""The page generator and the fitting of the models. Not installed."""
