"""From what the user names to files that can be read."""
