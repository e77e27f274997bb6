"""Provided code for the `models` lab: training the networks of the answer file, and comparing them."""
