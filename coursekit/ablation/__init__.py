"""Provided code for the `ablation` lab: an overview of the data, the grid of runs, and its report."""
