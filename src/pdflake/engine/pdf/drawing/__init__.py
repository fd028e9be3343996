"""Reading a page's glyphs, paths and pictures."""
