"""Random documents, set by real typesetters and read back with their labels. See docs/models.md."""
