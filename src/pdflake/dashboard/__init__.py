"""The quality dashboard and review queue: Streamlit over DuckDB."""
