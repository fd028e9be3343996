"""Tables whose cells are enclosed by drawn rules or by the edges of fills."""
