"""Choosing the kind, scale, unit and period of each figure among what the document offers, by fitted models."""
