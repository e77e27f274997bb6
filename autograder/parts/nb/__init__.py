"""Part 1: Naive Bayes."""
