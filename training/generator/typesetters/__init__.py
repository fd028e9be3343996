"""One module for each typesetter. Its `typeset(documents, inks, path)` writes them all into one PDF."""
