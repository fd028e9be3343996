"""What every other package shares: types, geometry, text, settings and errors."""
