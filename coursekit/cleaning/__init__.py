"""Provided code for the `cleaning` lab: its command, which reads a scrape, cleans it and draws a sample."""
