"""Archives and e-mails, and the files in them."""
