"""What kind of page this is, and which route it takes."""
