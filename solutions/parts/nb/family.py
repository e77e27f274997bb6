"""The family: every right and wrong model that the grader knows, with its answers to a suite's questions."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, pairwise, product
from typing import Any

import numpy as np

from autograder.parts.nb.key import LAPLACE, Behaviour, KnownModel

from .formula import BINARY, EVERY_TOKEN, UNKNOWN_WORDS, Counting, Model, Questions

RIGHT_COUNTINGS = (EVERY_TOKEN, BINARY)
COUNTINGS = {
    EVERY_TOKEN: "tokens",
    BINARY: "binary",
    Counting("documents", "documents", "tokens"): "clipped-in-training-only",
    Counting("documents", "tokens", "tokens"): "clipped-in-training-only",
    Counting("tokens", "tokens", "documents"): "clipped-in-testing-only",
    Counting("corpus", "corpus", "documents"): "clipped-over-corpus",
    Counting("corpus", "corpus", "tokens"): "clipped-over-corpus",
    Counting("corpus", "documents", "documents"): "clipped-over-corpus",  # capped at 1 when it is looked up
    Counting("corpus", "tokens", "documents"): "clipped-over-corpus",
    Counting("corpus", "tokens", "tokens"): "clipped-over-corpus",
    Counting("documents", "tokens", "documents"): "total-not-clipped",
}
# The mistakes that each slot of the formula can hold.
SLOTS = {
    "prior": [
        "prior-from-tokens",
        "prior-from-tokens:unclipped",
        "prior-not-logged",
        "prior-missing",
        "prior-swapped",
        "prior-per-word",
    ],
    "vocabulary": [
        "vocabulary-per-class",
        "vocabulary-summed",
        "vocabulary-missing",
        "vocabulary-missing:one",
        "vocabulary-is-tokens",
        "vocabulary-is-tokens:unclipped",
    ],
    "total": ["total-is-types", "total-is-documents", "total-of-both"],
    "smoothing": ["smoothing-unseen-only", "zero-count-skipped"],
    "decision": ["probabilities-added", "less-likely-class"],
}
SINGLE_MISTAKES: list[dict[str, Any]] = [{slot: mistake} for slot, mistakes in SLOTS.items() for mistake in mistakes]

COMMON_UNKNOWN_WORDS = range(4)  # wrong models are made only with the first of UNKNOWN_WORDS
COMMON_CONSTANTS = (1.0, 0.1, 0.5, 1.5, 2.0, 3.0, 5.0, 10.0)
INCONSISTENT_CONSTANTS = (0.01, 0.1, 0.5, 1.5, 2.0, 3.0, 5.0)
# Right models cover every constant: each stands for all the constants between two of these.
RANGE_ENDS = sorted(
    {*np.geomspace(1e-12, 0.1, 60), *np.geomspace(0.1, 10, 81)[1:-1].round(6), *np.geomspace(10, 1e4, 25)}
)
MIN_SURE = 0.85  # of the questions; some mixtures of mistakes tie so often that they would match models unlike them


def behaviour(margins: np.ndarray, doubt: np.ndarray | float) -> Behaviour:
    """A model is sure of a question where its margin is further from 0 than `doubt`."""
    positive = np.packbits(margins > 0, bitorder="little")
    sure = np.packbits(np.abs(margins) > doubt, bitorder="little")
    return Behaviour(positive.tobytes(), sure.tobytes())


def make_family(questions: Questions, max_mistakes: int) -> list[KnownModel]:
    """Those with the fewest mistakes come first, and among them those that add one."""
    family = []
    for counting in COUNTINGS:
        right = [Model(counting=counting, unknown_words=way) for way in range(len(UNKNOWN_WORDS))]
        wrong = [model for model in _wrong_models(counting) if len(model.mistakes) <= max_mistakes]
        if counting.in_counts == "corpus":  # with this mistake too no count would matter, which has many other causes
            wrong = [model for model in wrong if model.smoothing != "smoothing-unseen-only"]
        family += [_known(questions, model) for model in right + wrong]
        family += _with_other_constants(questions, counting)

    def is_telling(model: KnownModel) -> bool:
        return not model.mistakes or model.behaviour.sure.bit_count() > MIN_SURE * questions.size

    return sorted(filter(is_telling, family), key=lambda model: (len(model.mistakes), model.smoothing != LAPLACE))


def _known(questions: Questions, model: Model) -> KnownModel:
    return KnownModel(
        counting=COUNTINGS[model.counting],
        mistakes=model.mistakes,
        smoothing=(model.constant, model.constant),
        unknown_words=model.unknown_words,
        behaviour=behaviour(*questions.margins_and_rounding(model)),
    )


def _wrong_models(counting: Counting) -> Iterator[Model]:
    """Every mistake under the common constants, and every pair of mistakes under Laplace's."""
    for way in COMMON_UNKNOWN_WORDS:
        right = Model(counting=counting, unknown_words=way)
        for constant, mistake in product(COMMON_CONSTANTS, SINGLE_MISTAKES):
            yield replace(right, constant=constant, **mistake)
        for constant in INCONSISTENT_CONSTANTS:
            yield replace(right, constant=constant, smoothing="smoothing-inconsistent")
        for first, second in combinations(SINGLE_MISTAKES, 2):
            if first.keys() != second.keys():
                yield replace(right, **first, **second)
    if counting == BINARY:
        yield Model(counting=counting, decision="bernoulli")
        for way in (0, 1):
            yield Model(counting=counting, unknown_words=way, decision="bernoulli:present")


def _with_other_constants(questions: Questions, counting: Counting) -> Iterator[KnownModel]:
    """A model for each range of constants. A mistaken counting only skips or smooths unknown words."""
    margins_at = lru_cache(maxsize=2)(questions.margins)  # one range ends where the next begins
    for way, (low, high) in product(range(len(UNKNOWN_WORDS)), pairwise(RANGE_ENDS)):
        if counting not in RIGHT_COUNTINGS and way >= 2:
            continue
        model = Model(counting=counting, unknown_words=way)
        at_low = margins_at(replace(model, constant=low))
        at_middle, rounding = questions.margins_and_rounding(replace(model, constant=(low * high) ** 0.5))
        at_high = margins_at(replace(model, constant=high))
        # It is sure only where the margin stays clear of 0 over the whole range, allowing for its curve.
        spread = np.maximum(np.abs(at_low - at_middle), np.abs(at_high - at_middle))
        curve = np.abs(at_low + at_high - 2 * at_middle)
        yield KnownModel(
            counting=COUNTINGS[counting],
            mistakes=(),
            smoothing=(float(low), float(high)),
            unknown_words=way,
            behaviour=behaviour(at_middle, rounding + (spread + curve)),
        )
