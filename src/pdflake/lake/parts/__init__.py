"""A lake's files: their record and format, and committing, merging, upgrading and repairing them."""
