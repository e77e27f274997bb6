"""Lab `cleaning`: prepare tweets. Run `python cleaning.py -h` to use it on a scrape."""

import html
import random
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import emoji

from coursekit.cleaning.command import main
from coursekit.cleaning.words import NEGATORS, STOP_WORDS, stem

Tweet = TypeVar("Tweet")


def clean_light(tweet: str) -> str:
    """Clean a tweet for a language model, leaving spelling, case and punctuation alone.

    Decode HTML entities. Put a space for each link, mention and emoji. Then delete the hashtags at either end, and
    drop the `#` of the others. An e-mail address stays whole. Words are joined by single spaces.

    A link starts with http://, https:// or www., or is bare: a domain that ends in .com, .org, .net, .edu or .gov,
    or one that has a path. A hashtag holds a letter, and its `#` follows no letter or digit.

    >>> clean_light("@ann Loving #Python &amp; tea! bit.ly/x1 #happy #fb")
    'Loving Python & tea!'
    """
    raise NotImplementedError("write clean_light (cleaning.light)")


def clean_heavy(tweet: str, keep_negators: bool = False, reduce: Callable[[str], str] = stem) -> str:
    """Clean a tweet for a classifier.

    Decode HTML entities. Put a space for each link, mention, e-mail address and emoji. Apply NFKD, drop the accents
    and lower-case. Drop each apostrophe (' or ’) inside a word. Other punctuation and digits part words, so every
    hashtag's word stays. Remove STOP_WORDS, except NEGATORS if `keep_negators`. Join `reduce(word)` of the rest.

    >>> clean_heavy("@ann I don't like 2 crowded cafés! #Mondays", keep_negators=True)
    'dont like crowd cafe monday'
    """
    raise NotImplementedError("write clean_heavy (cleaning.heavy)")


def join_months(counts: dict[str, int], quota: int) -> list[list[str]]:
    """Group months into periods of at least `quota` tweets, in calendar order. `counts` is in no order.

    A period is a run of neighbouring months, and none could be cut into two that are both large enough.
    If all the months together are too small, they make one period.

    >>> join_months({"2020-03": 90, "2020-01": 20, "2020-02": 70}, quota=50)
    [['2020-01', '2020-02'], ['2020-03']]
    """
    raise NotImplementedError("write join_months (cleaning.months)")


def draw(tweets: Iterable[tuple[str, Tweet]], sizes: dict[str, int], quota: int, rng: random.Random) -> Iterator[Tweet]:
    """Yield `quota` tweets of each period, or all of a smaller one. Each of a period's tweets has the same chance.

    `tweets` gives (period, tweet) pairs, once, and is too long to hold in memory. `sizes` says how many each period
    has. Use `rng` for every random choice.
    """
    raise NotImplementedError("write draw (cleaning.draw)")


if __name__ == "__main__":
    main(clean_light, clean_heavy, join_months, draw)
