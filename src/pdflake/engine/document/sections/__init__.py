"""The document's tree of sections: which blocks are headings, their levels, and the path above each block."""
