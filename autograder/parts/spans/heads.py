"""Judging a head by its scores alone, so that any layers may be used to build it."""

import numpy as np

from autograder.parts.spans.protocol import HeadName, HeadScores, RunHead
from autograder.sandbox.client import Worker
from autograder.sandbox.errors import ERRORS

TOKENS = 41
MIDDLE = TOKENS // 2
SHIFT = 3


def diagnose_head(worker: Worker, head: HeadName, hidden_size: int) -> str | None:
    """The first rule that it breaks, since a head that breaks one often breaks the later ones too."""
    rng = np.random.default_rng(0)
    states = rng.standard_normal((2, TOKENS, hidden_size), dtype=np.float32)
    one_token_changed = states.copy()
    one_token_changed[0, MIDDLE] = 3 * rng.standard_normal(hidden_size)
    batches = [states, states, one_token_changed, np.roll(states, SHIFT, axis=1)]

    outputs = worker.call(RunHead(head, batches))
    untrained, scores, again, changed, shifted = _as_arrays([outputs.untrained, *outputs.trained], len(batches) + 1)
    moved = ~_same(changed, scores)  # (2, tokens)
    same_when_shifted = _same(np.roll(shifted, -SHIFT, axis=1), scores)
    reads_neighbours = moved[0, :MIDDLE].any() or moved[0, MIDDLE + 1 :].any()
    rules = {
        "head-not-repeatable": _same(again, scores).all(),
        "head-does-not-learn": not np.array_equal(untrained, scores),
        "head-one-score": not np.allclose(scores[..., 0], scores[..., 1]),
        "head-squashed": scores.min() < 0 < scores.max() and np.abs(scores).max() > 1,
        "head-mixes-tweets": not moved[1].any(),
        "head-scrambles-tokens": same_when_shifted[:, MIDDLE - 2 : MIDDLE + 3].all(),
        "head-wrong-reach": moved[0, MIDDLE] and reads_neighbours == (head == "ConvHead"),
    }
    return next((mistake_id for mistake_id, holds in rules.items() if not holds), None)


def _as_arrays(returned: list[HeadScores], count: int) -> np.ndarray:
    if [[len(tweet) for tweet in scores] for scores in returned] != [[TOKENS, TOKENS]] * count:
        raise ERRORS.failure("bad-reply", "The head did not give two scores for each token.")
    return np.array(returned)


def _same(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each token, whether both its scores are the same."""
    return np.isclose(first, second, atol=1e-4).all(axis=-1)
