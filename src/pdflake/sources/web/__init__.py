"""Sources on the web."""
