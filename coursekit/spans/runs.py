"""Using the student's count model: it chooses a run of words, which is turned into characters of the tweet."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from coursekit.console import CourseError
from coursekit.spans.data import Locator, Tweet, whole_text, words

BestRun = Callable[[list[float]], tuple[int, int]]


def count_locator(model: Any, best_run: BestRun, spell: Callable[[str], str] = str) -> Locator:
    """A Locator made of the student's trained CountModel and their `best_run`. The model reads `spell(text)`."""

    def locate(tweets: Sequence[Tweet]) -> list[tuple[int, int]]:
        spans = []
        for tweet in tweets:
            weights = list(model.weigh(words(spell(tweet.text)), tweet.sentiment))
            spans.append(_best_characters(tweet.text, weights, best_run))
        return spans

    return locate


def _best_characters(text: str, weights: list[float], best_run: BestRun) -> tuple[int, int]:
    matches = list(re.finditer(r"\S+", text))  # one for each word
    if len(weights) != len(matches):
        raise CourseError(f"weigh returned {len(weights)} weights for the {len(matches)} words of {text!r}.")
    start, stop = best_run(weights.copy())  # a copy, in case the student's function changes it
    if sum(weights[start:stop]) <= 0:
        return whole_text(text)
    # Words of no weight at either end are dropped, so that the span does not depend on how `best_run` breaks a tie.
    run = [match for match, weight in zip(matches[start:stop], weights[start:stop]) if weight]
    return run[0].start(), run[-1].end()
