"""Finding a recipe's table, and turning it into rows."""
