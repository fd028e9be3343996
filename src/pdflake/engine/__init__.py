"""The way that a document takes through the stages."""
