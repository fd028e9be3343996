"""Documents as Markdown, HTML, JSON and chunks for search, and their tables as CSV and xlsx."""
