"""The values that a document has once, each found by its label."""
