"""The Parquet lake: the registry of its tables, migrations, commits and reading."""
