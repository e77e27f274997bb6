"""English stop words, stems and lemmas. None of them needs a download."""

from collections.abc import Callable
from functools import cache, lru_cache

CACHED_WORDS = 2**17  # keeps the caches of stems and lemmas to about 30 MB, however long the file


def _both_spellings(words: str) -> frozenset[str]:
    """Each of the space-separated words, with and without its apostrophe, since tweets often drop it."""
    return frozenset(words.split()) | frozenset(words.replace("'", "").split())


NEGATORS = _both_spellings("""
    no nor not never none neither nobody nothing nowhere cannot without ain't aren't can't couldn't didn't doesn't
    don't hadn't hasn't haven't isn't mustn't needn't shouldn't wasn't weren't won't wouldn't
""")

STOP_WORDS = NEGATORS | _both_spellings("""
    a about above after again against all am an and any are as at be because been before being below between both but
    by can could did do does doing down during each few for from further had has have having he her here hers herself
    him himself his how i if in into is it its itself just me more most my myself now of off on once only or other our
    ours ourselves out over own same she should so some such than that the their theirs them themselves then there
    these they this those through to too under until up very was we were what when where which while who whom why will
    with would you your yours yourself yourselves s t
    he's i'm i've it's she's that's there's they'd they'll they're they've we're we've what's you'd you'll you're you've
""")
# These count only with the apostrophe: "hell", "shed" and "well" are not stop words.
STOP_WORDS |= {"he'd", "he'll", "i'd", "i'll", "she'd", "she'll", "we'd", "we'll"}


@cache
def _porter() -> Callable[[str], str]:
    # NLTK takes a second to import, so wait until a stem is needed.
    from nltk.stem import PorterStemmer

    return PorterStemmer().stem


@lru_cache(CACHED_WORDS)
def stem(word: str) -> str:
    """NLTK's Porter stem of a lower-case word: `studies` gives `studi`."""
    return _porter()(word)


@lru_cache(CACHED_WORDS)
def lemma(word: str) -> str:
    """The dictionary form of a lower-case word: `mice` gives `mouse`."""
    from simplemma import lemmatize

    # The dictionary would turn "don't" into "do", and spell out "1990s".
    if not word.isalpha() or word in NEGATORS:
        return word
    return lemmatize(word, "en").lower()
