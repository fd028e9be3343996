"""From readings of lines to words: second readings, spaces and confidence."""
