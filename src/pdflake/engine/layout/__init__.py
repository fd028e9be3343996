"""From glyphs to words, and from words to blocks in reading order."""
