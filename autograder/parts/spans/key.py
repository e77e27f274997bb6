"""The shape of either half of the span lab's key."""

from msgspec import Struct

from autograder.checks.cases import Case
from autograder.checks.run import Run
from autograder.parts.spans.protocol import (
    Attend,
    BestRun,
    BestSpan,
    CharsToTokens,
    Matrix,
    Pair,
    TokensToText,
    Weights,
    WordWeights,
)
from coursekit.spans.data import Tweet


class Key(Struct, kw_only=True):
    word_weights: list[Case[WordWeights, Weights]]
    best_run: list[Case[BestRun, Pair]]
    chars_to_tokens: list[Case[CharsToTokens, Pair]]
    tokens_to_text: list[Case[TokensToText, str]]
    best_span: list[Case[BestSpan, Pair]]
    attend: list[Case[Attend, list[Matrix]]] = []  # a course's own key maker may be older than this task
    # The public tweets are the lab's own split. The hidden ones are synthetic, with words that the secret invents.
    training: list[Tweet]
    test: list[Tweet]


SpansRun = Run[Key, Key]
