"""Which source has which document, which had it before, and erasing a document under all its names."""
