"""Telling a right answer from a wrong one, for functions that may be right in several ways."""

import math

from autograder.checks.cases import WRONG, Case, compare
from autograder.parts.spans.protocol import (
    BestRun,
    BestSpan,
    CharsToTokens,
    Pair,
    TokensToText,
    Weights,
    WordWeights,
)
from coursekit.text.words import NEGATORS


def diagnose_weights(case: Case[WordWeights, Weights], weights: Weights) -> str | None:
    """Stop word lists differ in the negators that they hold, so the loss of any one is named."""
    mistake_id = compare(case, weights)
    missing = {word for word, weight in weights.get("negative", {}).items() if weight is None}
    if mistake_id == WRONG and missing and missing <= NEGATORS:
        return "negator-dropped"
    return mistake_id


def diagnose_run(case: Case[BestRun, Pair], run: Pair) -> str | None:
    """Any run with the best sum is right. If no sum is above 0, so is an empty run: the whole tweet wins anyway."""
    weights = case.call.weights
    start, stop = run
    best_start, best_stop = case.expected
    is_a_run = 0 <= start <= stop <= len(weights)
    if is_a_run and math.fsum(weights[start:stop]) >= math.fsum(weights[best_start:best_stop]) - 1e-9:
        return None
    return compare(case, run)


def diagnose_tokens[TokenCall: (CharsToTokens, BestSpan)](case: Case[TokenCall, Pair], tokens: Pair) -> str | None:
    """For a function that returns a span's first and last token. Each case has one right answer, and no tie."""
    in_tweet = case.call.in_tweet
    first, last = tokens
    is_known = tokens == case.expected or tokens in case.mistaken.values()
    if not is_known and 0 <= first < len(in_tweet) and 0 <= last < len(in_tweet):
        if not in_tweet[first] or not in_tweet[last]:
            return "prompt-or-padding"
        if first > last:
            return "end-before-start"
    return compare(case, tokens)


def diagnose_text(case: Case[TokensToText, str], text: str) -> str | None:
    if text and text != case.expected:
        if "".join(text.split()) == "".join(case.expected.split()):
            return "lost-white-space"
        if text == case.expected[:-1] or text[:-1] == case.expected:
            return "text-end-off-by-one"
    return compare(case, text)
