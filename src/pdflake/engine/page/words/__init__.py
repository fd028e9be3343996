"""From glyphs and shapes to the words that a reader sees."""
