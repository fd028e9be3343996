"""Finding tables on a page, joining them across pages and reading their numbers."""
