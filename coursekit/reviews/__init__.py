"""Provided code for Part 1: the movie reviews, their folds, and the command around a classifier."""
