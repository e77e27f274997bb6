"""A course: its settings, its secret, its skeletons and its keys."""
