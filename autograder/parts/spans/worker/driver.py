"""Calling the span lab's functions. PyTorch is imported late, since the count model has no use for it."""

import operator
from typing import Any

from autograder.parts.spans.protocol import (
    COUNTS,
    TRANSFORMER,
    Attend,
    BestRun,
    BestSpan,
    CharsToTokens,
    CountSpans,
    HeadOutputs,
    Matrix,
    Pair,
    RunHead,
    TokensToText,
    Weights,
    WordWeights,
)
from autograder.sandbox.inside import student
from autograder.sandbox.inside.handlers import handles
from autograder.sandbox.inside.student import InterfaceError
from autograder.sandbox.protocol import Load
from coursekit.spans.data import Tweet, locate_all, words
from coursekit.spans.runs import count_locator


@handles(Load)
def load(request: Load) -> None:
    """Only the slow import: an answer file that is missing or broken must not cost the other file's task."""
    from autograder.checks.networks.worker.warm_up import warm_up

    warm_up()


@handles(WordWeights)
def word_weights(call: WordWeights) -> Weights:
    tweets = [Tweet(text, sentiment, text) for text, sentiment in call.tweets]
    table = student.load(COUNTS).word_weights(tweets)

    def weight(sentiment: str, word: str) -> float | None:
        try:
            return round(float(table[sentiment][word]), 5)
        except KeyError:
            return None

    vocabulary = sorted({word for text, _ in call.tweets for word in words(text)})
    return {sentiment: {word: weight(sentiment, word) for word in vocabulary} for sentiment in ("positive", "negative")}


@handles(BestRun)
def best_run(call: BestRun) -> Pair:
    return _pair(call.function, student.load(COUNTS).best_run(call.weights))


@handles(CountSpans)
def count_spans(request: CountSpans) -> list[Pair]:
    module = student.load(COUNTS)
    return locate_all(count_locator(module.CountModel(request.training), module.best_run), request.tweets)


@handles(Attend)
def attend(call: Attend) -> list[Matrix]:
    import torch

    arguments = map(torch.tensor, (call.queries, call.keys, call.values, call.is_padding))
    returned = student.load(TRANSFORMER).attend(*arguments)
    is_pair = isinstance(returned, tuple | list) and len(returned) == 2
    if not is_pair or not all(isinstance(matrix, torch.Tensor) and matrix.dim() == 2 for matrix in returned):
        raise InterfaceError("not-two-matrices")
    if not all(matrix.isfinite().all() for matrix in returned):
        raise InterfaceError("attention-not-a-number")
    return [matrix.double().round(decimals=5).tolist() for matrix in returned]


@handles(CharsToTokens)
def chars_to_tokens(call: CharsToTokens) -> Pair:
    module = student.load(TRANSFORMER)
    return _pair(call.function, module.chars_to_tokens(call.offsets, call.in_tweet, call.start, call.end))


@handles(TokensToText)
def tokens_to_text(call: TokensToText) -> str:
    text = student.load(TRANSFORMER).tokens_to_text(call.text, call.offsets, call.first, call.last)
    if not isinstance(text, str):
        raise InterfaceError("not-text", given=repr(text))
    return text.strip()


@handles(BestSpan)
def best_span(call: BestSpan) -> Pair:
    module = student.load(TRANSFORMER)
    return _pair(call.function, module.best_span(call.start_scores, call.end_scores, call.in_tweet))


@handles(RunHead)
def run_head(request: RunHead) -> HeadOutputs:
    from autograder.parts.spans.worker.heads import score_batches

    return score_batches(getattr(student.load(TRANSFORMER), request.head), request.batches)


def _pair(function: str, answer: Any) -> Pair:
    try:
        first, second = answer
        return operator.index(first), operator.index(second)
    except (TypeError, ValueError):
        raise InterfaceError("not-a-pair", function=function, given=repr(answer)) from None
