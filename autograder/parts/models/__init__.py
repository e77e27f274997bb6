"""Lab `models`: compare architectures."""
