"""Random tables: what they say, how they are ruled and shaded, and how they are fitted to a width."""
