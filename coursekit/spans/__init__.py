"""Provided code for the span lab: finding the words of a tweet that support its sentiment.

data.py has the tweets and the score. runs.py wraps the student's count model, and transformer.py their head.
"""
