"""The pdflake command."""
