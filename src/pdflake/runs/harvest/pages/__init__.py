"""The pages that a harvest searches."""
