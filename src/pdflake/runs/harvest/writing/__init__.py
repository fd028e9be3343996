"""Writing a recipe: a first draft, and trials of it."""
