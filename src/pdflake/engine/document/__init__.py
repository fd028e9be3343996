"""Work that needs the whole document: furniture, broken lines, headings."""
