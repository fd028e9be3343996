"""Loading a lake into PostgreSQL or DuckDB."""
