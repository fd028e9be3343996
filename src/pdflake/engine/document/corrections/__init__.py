"""A person's corrections to a document: making them, applying them to any reading of it, and undoing them."""
