"""The cases for `attend`. They are worked out here, since the reference of a course that skips it may lack it."""

import random

import numpy as np
from numpy.typing import NDArray

from autograder.checks.cases import Case, close
from autograder.parts.spans.protocol import Attend, Matrix

AttendCase = Case[Attend, list[Matrix]]

HIDDEN_CASES = 12
# The (tokens, key width, value width, tokens of padding) of each public case. Most have no padding, so that a mistake
# in the mask leaves evidence that the rest works. Those with padding are the largest, and so are judged last.
PUBLIC_SIZES = [(2, 4, 3, 0), (3, 2, 2, 0), (3, 4, 2, 0), (4, 3, 2, 0), (4, 3, 5, 1), (5, 2, 4, 2)]


def public_cases() -> list[AttendCase]:
    rng = np.random.default_rng(0)
    return [_case(rng, *sizes) for sizes in PUBLIC_SIZES]


def hidden_cases(secret: random.Random) -> list[AttendCase]:
    rng = np.random.default_rng(secret.getrandbits(64))
    cases = []
    for _ in range(HIDDEN_CASES):
        tokens, key_width, value_width = rng.integers(4, 10, size=3).tolist()
        cases.append(_case(rng, tokens, key_width, value_width, padding=secret.randrange(3)))
    return cases


def _case(rng: np.random.Generator, tokens: int, key_width: int, value_width: int, padding: int) -> AttendCase:
    def small_numbers(width: int) -> NDArray:
        return rng.choice([-1.0, -0.5, 0.5, 1.0, 2.0], size=(tokens, width))

    queries = small_numbers(key_width)
    keys = small_numbers(key_width)
    values = small_numbers(value_width)
    is_padding = np.arange(tokens) >= tokens - padding

    def attended(scores: NDArray, axis: int = 1) -> list[Matrix]:
        exponentials = np.exp(scores) * ~is_padding
        weights = exponentials / np.maximum(exponentials.sum(axis, keepdims=True), 1e-30)
        return [(weights @ values).tolist(), weights.tolist()]

    products = queries @ keys.T
    scaled = products / np.sqrt(key_width)
    expected = attended(scaled)
    mistaken = {
        "attention-unscaled": attended(products),
        "attention-wrong-scale": attended(products / key_width),
        "attention-wrong-axis": attended(scaled, axis=0),
        "attention-transposed": attended(scaled.T),
        "attention-swapped": expected[::-1],
    }
    call = Attend(queries.tolist(), keys.tolist(), values.tolist(), is_padding.tolist())
    different = {mistake_id: answer for mistake_id, answer in mistaken.items() if not close(answer, expected)}
    return Case(call, expected, different, rule="attention-padding" if padding else "")
