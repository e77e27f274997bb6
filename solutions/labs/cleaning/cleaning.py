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


# BEGIN SOLUTION
ENTITY = re.compile(r"&#?\w{1,32};")  # html.unescape alone would also find "&not" in "this&nothing"
LINK = re.compile(
    r"""(?: https?://  |  \bwww\.(?=\w)
          | (?<![\w@-]) (?<![\w-][.+]) (?:[\w-]+\.)+    # a bare domain, but no part of an e-mail address,
            (?: [a-z]{2,}/                              # with a path
              | (?:com|org|net|edu|gov) (?![\w@-]|\.\w)  # or with a usual ending
            )
        ) (?: (?<=[/.]) [^\s"<>]* [\w/=] )?             # the rest, without the sentence's punctuation
    """,
    re.VERBOSE | re.IGNORECASE,
)
MAY_HOLD_LINK = re.compile(r"://|\.\w\w")
MENTION = re.compile(r"@(?<!\w@)\w[\w@]*")
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
MAY_BE_EMOJI = re.compile(r"[#*0-9]?[^\x00-\x7f]+")  # a keycap starts with an ASCII character
HASH_SIGN = re.compile(r"#(?<!\w#)(?=\d*[^\W\d])")  # not that of "C#" or "#1"
HASHTAGS = re.compile(r"(?:#\d*[^\W\d]\w*)+")
ACCENT = re.compile("[\u0300-\u036f]")
APOSTROPHE = re.compile(r"['’](?<=[^\W\d_].)(?=[^\W\d_])")  # between two letters
WORD = re.compile(r"[^\W\d_]+")


def strip_markup(tweet: str) -> str:
    """Decode entities, and blank out links, mentions and emoji. The cheap tests spare most tweets the slow ones."""
    tweet = ENTITY.sub(lambda entity: html.unescape(entity[0]), tweet)
    if not tweet.isascii():
        tweet = MAY_BE_EMOJI.sub(lambda run: emoji.replace_emoji(run[0], " "), tweet)
    if MAY_HOLD_LINK.search(tweet):
        tweet = LINK.sub(" ", tweet)
    return MENTION.sub(" ", tweet)


# END SOLUTION
def clean_light(tweet: str) -> str:
    """Clean a tweet for a language model, leaving spelling, case and punctuation alone.

    Decode HTML entities. Put a space for each link, mention and emoji. Then delete the hashtags at either end, and
    drop the `#` of the others. An e-mail address stays whole. Words are joined by single spaces.

    A link starts with http://, https:// or www., or is bare: a domain that ends in .com, .org, .net, .edu or .gov,
    or one that has a path. A hashtag holds a letter, and its `#` follows no letter or digit.

    >>> clean_light("@ann Loving #Python &amp; tea! bit.ly/x1 #happy #fb")
    'Loving Python & tea!'
    """
    # BEGIN SOLUTION cleaning.light
    words = strip_markup(tweet).split()
    start, end = 0, len(words)
    while start < end and HASHTAGS.fullmatch(words[start]):
        start += 1
    while start < end and HASHTAGS.fullmatch(words[end - 1]):
        end -= 1
    return HASH_SIGN.sub("", " ".join(words[start:end]))
    # END SOLUTION


def clean_heavy(tweet: str, keep_negators: bool = False, reduce: Callable[[str], str] = stem) -> str:
    """Clean a tweet for a classifier.

    Decode HTML entities. Put a space for each link, mention, e-mail address and emoji. Apply NFKD, drop the accents
    and lower-case. Drop each apostrophe (' or ’) inside a word. Other punctuation and digits part words, so every
    hashtag's word stays. Remove STOP_WORDS, except NEGATORS if `keep_negators`. Join `reduce(word)` of the rest.

    >>> clean_heavy("@ann I don't like 2 crowded cafés! #Mondays", keep_negators=True)
    'dont like crowd cafe monday'
    """
    # BEGIN SOLUTION cleaning.heavy
    text = strip_markup(tweet)
    if "@" in text:
        text = ADDRESS.sub(" ", text)
    text = ACCENT.sub("", unicodedata.normalize("NFKD", text)).lower()
    text = APOSTROPHE.sub("", text)
    words = [word for word in WORD.findall(text) if word not in STOP_WORDS or (keep_negators and word in NEGATORS)]
    return " ".join([reduce(word) for word in words])
    # END SOLUTION


def join_months(counts: dict[str, int], quota: int) -> list[list[str]]:
    """Group months into periods of at least `quota` tweets, in calendar order. `counts` is in no order.

    A period is a run of neighbouring months, and none could be cut into two that are both large enough.
    If all the months together are too small, they make one period.

    >>> join_months({"2020-03": 90, "2020-01": 20, "2020-02": 70}, quota=50)
    [['2020-01', '2020-02'], ['2020-03']]
    """
    # BEGIN SOLUTION cleaning.months
    periods: list[list[str]] = []
    waiting: list[str] = []
    for month in sorted(counts):
        waiting.append(month)
        if sum(counts[each] for each in waiting) >= quota:
            periods.append(waiting)
            waiting = []
    if not periods:
        return [waiting]
    periods[-1] += waiting  # the last months have no later neighbour to join
    return periods
    # END SOLUTION


def draw(tweets: Iterable[tuple[str, Tweet]], sizes: dict[str, int], quota: int, rng: random.Random) -> Iterator[Tweet]:
    """Yield `quota` tweets of each period, or all of a smaller one. Each of a period's tweets has the same chance.

    `tweets` gives (period, tweet) pairs, once, and is too long to hold in memory. `sizes` says how many each period
    has. Use `rng` for every random choice.
    """
    # BEGIN SOLUTION cleaning.draw
    # Selection sampling: a tweet's chance is the number still wanted over the number still to come.
    to_come = dict(sizes)
    wanted = dict.fromkeys(sizes, quota)
    for period, tweet in tweets:
        if rng.random() * to_come[period] < wanted[period]:
            wanted[period] -= 1
            yield tweet
        to_come[period] -= 1
    # END SOLUTION


if __name__ == "__main__":
    main(clean_light, clean_heavy, join_months, draw)
