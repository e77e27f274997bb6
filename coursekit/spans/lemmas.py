"""Tweets with each word as its lemma, for the count model's --lemmas."""

import re

from coursekit.spans.data import Tweet, with_apostrophes
from coursekit.text.words import lemma

WORD = re.compile(r"[\w']+")


def lemmatised(text: str) -> str:
    """It has as many words as `text`, with the same punctuation, so a run of its words is a run of the original's."""
    return WORD.sub(lambda word: "".join(lemma(word[0].lower()).split()), with_apostrophes(text))


def with_lemmas(tweet: Tweet) -> Tweet:
    """A tweet whose mark begins or ends inside a word may stay as it is, since a span must be a part of its text."""
    text = lemmatised(tweet.text)
    span = lemmatised(tweet.span)
    return tweet._replace(text=text, span=span) if span in text else tweet
