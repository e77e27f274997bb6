"""Provided code for Part 2: tweets labelled with an emotion, their word vectors, and the steps of main.py."""
