"""Finding watermarks and taking them off."""
