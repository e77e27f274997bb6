"""Views of results: plain text, the terminal and HTML."""
