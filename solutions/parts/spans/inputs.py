"""The inputs of the span lab's cases: public ones written out, and hidden ones drawn by the course's secret."""

import random
import string
from dataclasses import dataclass

from coursekit.spans.data import SENTIMENTS

TextsBySentiment = dict[str, list[str]]
Scores = tuple[list[float], list[float]]  # for the start and for the end

HIDDEN_CASES = 12
NEGATORS = ("not", "no", "never")

# Each list starts with its plainest cases, since a function's first fault is the one reported.
CORPORA: list[TextsBySentiment] = [
    {"positive": ["good film", "good"], "neutral": ["film", "good film", "bad", "film"], "negative": ["bad film"] * 5},
    {
        "positive": ["fun fun fun day", "fun day"],
        "neutral": ["day"],
        "negative": ["rain rain day", "rain", "day", "fun"],
    },
    {
        "positive": ["fun", "never dull"],
        "neutral": ["no rain", "dull rain"],
        "negative": ["not fun", "not", "no", "never"],
    },
    {"positive": ["good film", "good"], "neutral": [], "negative": ["bad film", "bad", "bad", "good"]},
]
RUNS: list[list[float]] = [
    [-1, 3, 2, -4],
    [2, 1, -5, 1],
    [-2, -1, 4],
    [-1, 3, -1, 2, -4, 1],
    [1, 4, -6, 2, -3, 1],
    [0.5],
    [-3, -1, -2],
    [0.25, 0.5, 0.25],
    [2, -3, 1, 1, 1],
]
# The span is in brackets. It is followed by the mistake that this case alone can show.
MARKED = [
    ("the film was [so good] today", ""),
    ("we all had a [really nice day] out", ""),
    ("back home and [very tired] now", ""),
    ("a day of [pure joy], at last", ""),
    ("my cat is ...[so ill]!", ""),
    ("it is now [too late]", ""),
    ("[so sad] today", ""),
    ("it was unb[elievably go]od", "inside-word"),
    ("well I am [not  at   all] well", ""),
    (" oh and I [Love it, 😍] ok", "split-character"),
    ("this is [bad] news", ""),
]
# Start and end scores for [CLS] prompt [SEP], four tokens of a tweet, [SEP] and [PAD].
SCORES: list[Scores] = [
    ([0, 0, 0, 1, 5, 2, 1, 0, 0], [0, 0, 0, 1, 2, 6, 3, 0, 0]),
    ([0, 0, 0, 4, 1, 2, 1, 0, 0], [0, 0, 0, 1, 2, 1, 5, 0, 0]),
    ([0, 0, 0, 6, 2, 1, 1, 0, 0], [0, 0, 0, 1, 4, 2, 1, 0, 0]),
    ([0, 0, 0, 1, 2, 7, 1, 0, 0], [0, 0, 0, 1, 1, 2, 5, 0, 0]),
    ([0, 0, 0, 2, 6, 1, 1, 0, 0], [0, 0, 0, 1, 1, 2, 4, 0, 0]),
    ([0, 0, 0, 1, 6, 2, 1, 0, 0], [0, 0, 0, 1, 5, 2, 1, 0, 0]),
    ([0, 0, 0, 4, 1, 1, 5, 0, 0], [0, 0, 0, 1, 6, 1, 2, 0, 0]),
    ([0, 0, 0, 1, 1, 7, 1, 0, 0], [0, 0, 0, 5, 1, 1, 4, 0, 0]),
    ([0, 9, 0, 1, 3, 2, 1, 0, 0], [0, 8, 0, 1, 1, 4, 2, 0, 0]),
    ([0, 0, 0, 1, 3, 2, 1, 0, 0], [0, 0, 0, 1, 1, 4, 2, 0, 9]),
    ([0, 0, 0, -5, -1, -4, -6, 0, 0], [0, 0, 0, -6, -4, -2, -7, 0, 0]),
]


@dataclass(kw_only=True)
class Inputs:
    corpora: list[TextsBySentiment]
    runs: list[list[float]]
    marked: list[tuple[str, str]]
    scores: list[Scores]


PUBLIC_INPUTS = Inputs(corpora=CORPORA, runs=RUNS, marked=MARKED, scores=SCORES)


def invented_words(rng: random.Random, count: int) -> list[str]:
    return ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 9))) for _ in range(count)]


def hidden_inputs(rng: random.Random) -> Inputs:
    def numbers(count: int) -> list[float]:
        return [rng.uniform(-5, 5) for _ in range(count)]

    sizes = [rng.randint(7, 60) for _ in range(HIDDEN_CASES)]
    return Inputs(
        scores=[(numbers(size), numbers(size)) for size in sizes],
        corpora=[_corpus(rng) for _ in sizes],
        runs=[numbers(size) for size in sizes],
        marked=[(_marked_text(rng), "") for _ in sizes],
    )


def _corpus(rng: random.Random) -> TextsBySentiment:
    vocabulary = [*invented_words(rng, 4), rng.choice(NEGATORS)]
    corpus = {}
    for sentiment in SENTIMENTS:
        corpus[sentiment] = [" ".join(rng.choices(vocabulary, k=3)) for _ in range(rng.randint(5, 9))]
    return corpus


def _marked_text(rng: random.Random) -> str:
    text = "".join(word + rng.choice([" ", " ", "  ", ", ", "!", " 😍 "]) for word in invented_words(rng, 6))
    not_spaces = [position for position, character in enumerate(text) if character != " "]
    first, last = sorted(rng.sample(not_spaces, 2))
    return f"{text[:first]}[{text[first : last + 1]}]{text[last + 1 :]}"
