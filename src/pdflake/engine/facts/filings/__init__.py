"""Company filings: whose they are, which of their tables are the statements, and the figures in those."""
