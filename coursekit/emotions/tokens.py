"""Splitting a tweet into the tokens that Twitter GloVe has vectors for."""

import html
import re
from collections.abc import Callable
from functools import cache

MAX_CHARACTERS = 1000  # the rest of a longer text is ignored

EYES_AND_NOSE = r"(?<!\d)[:=;]['`-]?"  # not after a digit, as in a time of day
WORD_END = r"(?![a-z\d])"
# Applied in this order, before the text is split.
REPLACEMENTS = {
    r"(?:https?://|\bwww\.)\S+": " <url> ",
    r"(?<!\w)@\w+": " <user> ",
    rf"{EYES_AND_NOSE}(?:[)\]]+|d+{WORD_END})": " <smile> ",  # :) :] :D
    rf"{EYES_AND_NOSE}p+{WORD_END}": " <lolface> ",  # :p
    rf"{EYES_AND_NOSE}[(\[]+": " <sadface> ",  # :( :[
    rf"{EYES_AND_NOSE}[/|]+{WORD_END}": " <neutralface> ",  # :/ :|
    r"<3+(?!\d)": " <heart> ",
    r"#(?=\w)": " <hashtag> ",
    r"\d+(?:[.,:]\d+)*": " <number> ",
    r"[:=;]": r" \g<0> ",  # without the spaces, NLTK would find the face :p in "note:please"
    r"([!?.])[!?.]+": r" \1 <repeat> ",
}
PATTERNS = {re.compile(pattern, re.IGNORECASE): replacement for pattern, replacement in REPLACEMENTS.items()}
ELONGATION = re.compile(r"([a-z])\1{2,}")  # the o's of "sooo"
CLITIC = re.compile(r"(?<=\w)(n't|'(?:s|m|re|ve|ll|d))$")  # the end of "can't" or "it's"


def tokenize(text: str) -> list[str]:
    """The text's tokens. `@sam I can't WAIT!!!` becomes `<user> i ca n't wait <allcaps> ! <repeat>`."""
    text = html.unescape(text[:MAX_CHARACTERS])
    text = text.replace("’", "'").replace("`", "'")
    for pattern, replacement in PATTERNS.items():
        text = pattern.sub(replacement, text)

    split_into_words = _nltk_tokenizer()
    tokens = []
    for word in split_into_words(text):
        tokens += _word_tokens(word)
    return tokens


def _word_tokens(word: str) -> list[str]:
    """The word in lower case with any clitic split off, and then tags that say how it was written."""
    shortened, elongations = ELONGATION.subn(r"\1", word.lower())
    tokens = CLITIC.sub(r" \1", shortened).split()
    if elongations:
        tokens.append("<elong>")
    if len(word) > 1 and word.isalpha() and word.isupper():
        tokens.append("<allcaps>")
    return tokens


@cache
def _nltk_tokenizer() -> Callable[[str], list[str]]:
    # NLTK takes a second to import, and a run from the cache never needs it.
    from nltk.tokenize import TweetTokenizer

    return TweetTokenizer(match_phone_numbers=False).tokenize
