"""The CSV files that grades leave in."""
