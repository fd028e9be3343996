"""A file's own structure: objects, revisions, forms and attachments."""
