"""Random documents, set by real typesetters and read back with their labels. See CONTRIBUTING.md."""
