"""Looking inside a PDF."""
