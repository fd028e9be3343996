"""A page's painting operators: reading them, and taking some out."""
