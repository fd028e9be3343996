"""Scripts, reading direction, numbers and word lists."""
