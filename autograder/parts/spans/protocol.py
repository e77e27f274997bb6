"""What the span lab's checks ask of a worker."""

from typing import ClassVar, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from autograder.sandbox.protocol import FunctionCall, Request
from coursekit.spans.data import Tweet

COUNTS = "labs/spans/span_counts.py"
TRANSFORMER = "labs/spans/span_transformer.py"

Pair = tuple[int, int]
Matrix = list[list[float]]
Weights = dict[str, dict[str, float | None]]  # by sentiment, then by word; None for a word that has none
HeadName = Literal["DenseHead", "ConvHead"]


class WordWeights(FunctionCall[Weights]):
    function: ClassVar[str] = "word_weights"
    tweets: list[tuple[str, str]]  # the text and the sentiment of each


class BestRun(FunctionCall[Pair]):
    function: ClassVar[str] = "best_run"
    weights: list[float]


class CharsToTokens(FunctionCall[Pair]):
    function: ClassVar[str] = "chars_to_tokens"
    offsets: list[Pair]
    in_tweet: list[bool]
    start: int
    end: int


class TokensToText(FunctionCall[str]):
    function: ClassVar[str] = "tokens_to_text"
    text: str
    offsets: list[Pair]
    first: int
    last: int


class BestSpan(FunctionCall[Pair]):
    function: ClassVar[str] = "best_span"
    start_scores: list[float]
    end_scores: list[float]
    in_tweet: list[bool]


class Attend(FunctionCall[list[Matrix]]):
    """It returns the outputs and the weights."""

    function: ClassVar[str] = "attend"
    queries: Matrix
    keys: Matrix
    values: Matrix
    is_padding: list[bool]


class CountSpans(Request[list[Pair]]):
    """Train the count model, and give the characters at which each tweet's span starts and ends."""

    training: list[Tweet]
    tweets: list[Tweet]


HeadScores = list[list[tuple[float, float]]]  # (tweets, tokens, 2)


class HeadOutputs(Struct):
    untrained: HeadScores  # of the first batch
    trained: list[HeadScores]  # of each batch


class RunHead(Request[HeadOutputs]):
    """Build a head, train it a little on the first batch of states, and score each batch."""

    head: HeadName
    batches: list[NDArray[np.float32]]  # each (tweets, tokens, hidden size)
