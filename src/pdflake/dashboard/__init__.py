"""The dashboard: a small web server that answers in JSON, and in `static/` the page that draws its answers."""
