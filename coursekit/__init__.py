"""Provided code that students, solutions and the grader all import.

Each part has one sub-package, and none of these imports another: reviews (Naive Bayes), emotions (the RNN), cleaning,
compare (the `models` lab), ablation and spans. Everything else is shared.

Drawing code is in modules named `plots`. A part's command line is in its `command` module, with the records that it
parses into beside it in `options`. Neither the grader nor a student's graded functions may need any of these.
"""
