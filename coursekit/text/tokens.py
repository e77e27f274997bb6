"""Splitting a text into words and punctuation."""

import re

TOKEN = re.compile(r"\w+(?:'\w+)*|[^\w\s]")


def tokenize(text: str) -> list[str]:
    """The words and single punctuation marks of `text`, with their case kept. `don't` is one word."""
    return TOKEN.findall(text.replace("’", "'"))
