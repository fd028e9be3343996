"""Code listings and line numbers."""
