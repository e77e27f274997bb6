"""Notebooks: the answer files that they hold, without the cells that run experiments."""
