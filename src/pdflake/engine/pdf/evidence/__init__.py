"""Further evidence on a page: the file's tags, other parsers and PyMuPDF's models."""
