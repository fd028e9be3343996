"""Reading pictures of text into the page model."""
