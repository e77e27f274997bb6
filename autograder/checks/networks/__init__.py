"""Checks of PyTorch networks that several parts share."""
