"""Reviewing: taking verdicts, corrections and grades at any time, and committing all that follows from them."""
