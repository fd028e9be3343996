"""The Parquet lake: schemas, the commit journal, reading and export."""
