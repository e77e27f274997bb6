"""Data sets of texts: reading them from CSV files, and splitting them. Several parts share this code."""
