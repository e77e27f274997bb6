"""The key of the `models` lab: cases for the ensemble."""

import numpy as np
from numpy.typing import NDArray

from autograder.checks.cases import reference_case
from autograder.checks.run import AnyRun
from autograder.course.course import Course
from autograder.parts.models.key import Key
from autograder.parts.models.protocol import Average, Matrix

HIDDEN_CASES = 8
SCORES = [  # (models, texts, classes)
    [[[0.0, 2.0], [1.0, 0.0]], [[1.0, 0.0], [3.0, 0.0]]],
    [[[9.0, 0.0]], [[0.0, 2.0]], [[0.0, 2.0]]],
    [[[1.0, 0.0, 2.0], [0.0, 3.0, 1.0]], [[4.0, 1.0, 0.0], [0.0, 1.0, 2.0]], [[0.0, 0.0, 1.0], [2.0, 0.0, 0.0]]],
]


def softmax(scores: NDArray, axis: int) -> NDArray:
    return np.exp(scores) / np.exp(scores).sum(axis, keepdims=True)


def mistaken(scores: NDArray) -> dict[str, Matrix]:
    outputs = {
        "mean-of-scores": softmax(scores.mean(0), 1),
        "no-softmax": scores.mean(0),
        "softmax-over-texts": softmax(scores, 1).mean(0),
        "sum": softmax(scores, 2).sum(0),
        "vote": (scores == scores.max(2, keepdims=True)).mean(0),
    }
    return {name: output.tolist() for name, output in outputs.items()}


def make_key(course: Course, reference: AnyRun) -> tuple[Key, Key]:
    public = [reference_case(reference, Average(scores)) for scores in SCORES]
    for case in public:
        case.mistaken = mistaken(np.array(case.call.scores))

    rng = np.random.default_rng(course.random("models").getrandbits(64))
    hidden = []
    for _ in range(HIDDEN_CASES):
        shape = rng.integers(2, 6, size=3).tolist()
        scores = rng.normal(0, 2, shape).round(2)
        hidden.append(reference_case(reference, Average(scores.tolist())))
    return Key(public), Key(hidden)
