"""Finding similar code. It never changes a grade."""
