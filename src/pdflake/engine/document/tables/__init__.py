"""A document's tables, from their parts on its pages."""
