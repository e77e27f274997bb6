"""Calling the student's cleaning functions."""

import random
from collections import Counter
from collections.abc import Iterator

from autograder.parts.cleaning.protocol import ANSWER_FILE, CleanHeavy, CleanLight, Draw, JoinMonths, Measured, Periods
from autograder.sandbox.inside import student
from autograder.sandbox.inside.handlers import handles
from autograder.sandbox.inside.student import InterfaceError
from autograder.sandbox.protocol import Load
from coursekit.text.words import lemma, stem

REDUCERS = {"stem": stem, "lemma": lemma}
DRAWS = 1000  # to estimate each tweet's chance


@handles(Load)
def load(request: Load) -> None:
    student.load(ANSWER_FILE)


@handles(CleanLight)
def clean_light(call: CleanLight) -> str:
    return _text(student.load(ANSWER_FILE).clean_light(call.tweet))


@handles(CleanHeavy)
def clean_heavy(call: CleanHeavy) -> str:
    module = student.load(ANSWER_FILE)
    return _text(module.clean_heavy(call.tweet, keep_negators=call.keep_negators, reduce=REDUCERS[call.reduce]))


def _text(answer: object) -> str:
    if not isinstance(answer, str):
        raise InterfaceError("not-text", given=type(answer).__name__)
    return answer


@handles(JoinMonths)
def join_months(call: JoinMonths) -> Periods:
    periods = student.load(ANSWER_FILE).join_months(call.counts, call.quota)
    return [[str(month) for month in period] for period in periods]


class Tweet:
    """Counts its living instances, which shows whether a draw streams."""

    alive = 0
    most_alive = 0

    def __init__(self, period: str, number: int) -> None:
        self.period = period
        self.number = number
        Tweet.alive += 1
        Tweet.most_alive = max(Tweet.most_alive, Tweet.alive)

    def __del__(self) -> None:
        Tweet.alive -= 1


@handles(Draw)
def draw(call: Draw) -> Measured:
    if call.measure == "chance of each tweet":
        return _chances(call)
    Tweet.most_alive = Tweet.alive
    drawn = _drawn(call, seed=0)
    if call.measure == "number drawn":
        return dict(Counter(period for period, _ in drawn))
    if call.measure == "number drawn twice":
        return len(drawn) - len(set(drawn))
    if call.measure == "holds most of the scrape":
        return Tweet.most_alive > sum(call.sizes.values()) / 2
    return drawn == _drawn(call, seed=0)


def _chances(call: Draw) -> list[float]:
    times_drawn: Counter[tuple[str, int]] = Counter()
    for seed in range(DRAWS):
        times_drawn.update(_drawn(call, seed))
    chances = []
    for period, size in call.sizes.items():
        chances += [round(times_drawn[period, number] / DRAWS, 2) for number in range(size)]
    return chances


def _drawn(call: Draw, seed: int) -> list[tuple[str, int]]:
    """The period and the number of each tweet that is drawn."""
    tweets = list(
        student.load(ANSWER_FILE).draw(_scrape(call.sizes), dict(call.sizes), call.quota, random.Random(seed))
    )
    if not all(isinstance(tweet, Tweet) for tweet in tweets):
        raise InterfaceError("not-tweets")
    return [(tweet.period, tweet.number) for tweet in tweets]


def _scrape(sizes: dict[str, int]) -> Iterator[tuple[str, Tweet]]:
    """With its periods mixed, as in a file that is sorted by user."""
    for number in range(max(sizes.values())):
        for period, size in sizes.items():
            if number < size:
                yield period, Tweet(period, number)
