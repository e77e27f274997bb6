"""Setting a text classifier a toy task, and working out how it behaves from its scores."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from autograder.checks.networks.protocol import (
    CLASSES,
    MIDPOINT,
    TOKENS,
    Batch,
    Exam,
    Gap,
    Labelled,
    Layers,
    Outputs,
    Scores,
)
from autograder.checks.run import AnyRun
from autograder.sandbox.errors import ERRORS
from autograder.sandbox.protocol import Request
from coursekit.files import digest

MAX_STEPS = 200
TEXTS = [[4, 5, 6, 7, 8, 9], [1, 4, 4, 4, 4, 4], [9, 9, 8, 7, 6, 2]]
LONG_TEXT = [4, 5, 6, 7, 8, 9, 1, 4, 5, 6, 7, 8]  # beside it, any other text is padded
SHORT_TEXT = [4, 5, 6]
FILLER = 4
FAR = 36  # tokens: further than a convolution reaches, or than a forgetful state remembers
# In a text of fillers. A state at either end knows the token beside it only if it has read towards that end.
PLACES = {"start": 1, "middle": FAR, "end": 2 * FAR - 1}
MORE_FILLERS = 24  # any usual stride divides it, and no text is longer than those of the labs


@dataclass(kw_only=True)
class BetweenDenseLayers:
    dropout: bool
    batch_norm: bool
    linear: bool


@dataclass(kw_only=True)
class Observed:
    layers: Layers
    accuracy: float
    dropout: bool
    squashed: bool  # the scores look like a softmax's, a sigmoid's or a ReLU's
    random_in_eval: bool
    depends_on_padding: bool
    depends_on_batch: bool
    depends_on_order: bool
    reads_every_token: bool
    takes_one_token: bool
    linear: bool
    takes_the_mean: bool
    takes_the_largest: bool
    reads_states_at: set[str]  # of PLACES
    gaps: list[BetweenDenseLayers]


def observe(run: AnyRun, request: Callable[[Exam], Request[Outputs]], with_gaps: bool = False) -> Observed:
    """The test texts are drawn by the code itself, so that it cannot hold their labels."""
    development, training = _toy_task()
    test = _toy_batch(random.Random(digest(*run.workspace.files.values())), 200)
    batches = {"development": development.texts, "again": development.texts, **_small_batches()}
    forgetful_batch = _forgetful_batch()
    exam = Exam(training, development, test.texts, list(batches.values()), with_gaps, forgetful_batch)
    with run.loaded_worker(reuse=True) as worker:
        outputs = worker.call(request(exam))
    scores = _Scores(batches, outputs.scores)

    first_pass, second_pass = (_matrix(matrix, development.texts) for matrix in outputs.in_training_mode)
    all_scores = scores.of("development")
    return Observed(
        layers=outputs.layers,
        accuracy=max((_accuracy(labels, test) for labels in outputs.predictions), default=0),
        dropout=_differ(first_pass, second_pass),
        squashed=bool(all_scores.min() == 0 or (all_scores.min() > 0 and all_scores.max() <= 1)),
        random_in_eval=_differ(all_scores, scores.of("again")),
        depends_on_padding=any(scores.differ(f"text {index}", f"padded {index}") for index in range(len(TEXTS))),
        depends_on_order=any(scores.differ(f"text {index}", f"reversed {index}", 1e-5) for index in range(len(TEXTS))),
        depends_on_batch=_differ(scores.of("between 1")[1], scores.of("between 2")[1]),
        reads_every_token=all(_reads(scores, position) for position in range(len(SHORT_TEXT))),
        takes_one_token=scores.has("one"),
        linear=scores.has("one", "two", "midpoint") and _is_linear(scores),
        takes_the_mean=not scores.has("midpoint", "both") or not scores.differ("midpoint", "both"),
        takes_the_largest=_takes_the_largest(scores),
        reads_states_at=_places_read(_matrix(outputs.forgetful_scores, forgetful_batch)),
        gaps=[_between(gap) for gap in outputs.gaps],
    )


@cache
def _toy_task() -> tuple[Labelled, list[Labelled]]:
    """The development texts, and a training batch for each step."""
    rng = random.Random(0)
    development = _toy_batch(rng, 60)
    return development, [_toy_batch(rng, 24) for _ in range(MAX_STEPS)]


def _toy_batch(rng: random.Random, size: int) -> Labelled:
    labels = rng.choices(range(CLASSES), k=size)
    texts = [[label + 1, *rng.choices(range(CLASSES + 1, TOKENS), k=rng.randint(1, 6))] for label in labels]
    return Labelled([rng.sample(text, len(text)) for text in texts], labels)


def _small_batches() -> dict[str, Batch]:
    """Unless its name says otherwise, a batch is about its first text."""
    batches = {"one": [[1]], "two": [[2]], "midpoint": [[MIDPOINT]], "both": [[1, 2]], "short": [SHORT_TEXT, LONG_TEXT]}
    for index, text in enumerate(TEXTS):
        batches[f"text {index}"] = [text, text]
        batches[f"padded {index}"] = [text, LONG_TEXT]
        batches[f"reversed {index}"] = [text[::-1], text]
    for token in range(1, CLASSES + 1):
        neighbour = [token] * len(LONG_TEXT)
        batches[f"between {token}"] = [neighbour, LONG_TEXT, neighbour]
        for position in range(len(SHORT_TEXT)):
            changed = [*SHORT_TEXT[:position], token, *SHORT_TEXT[position + 1 :]]
            batches[f"{token} at {position}"] = [changed, LONG_TEXT]
    for name, fillers in (("among fillers", FAR), ("among more fillers", FAR + MORE_FILLERS)):
        text = [FILLER] * fillers + [1, 5, 2] + [FILLER] * fillers
        batches[name] = [text, text]
    batches["fillers"] = [[FILLER] * 2 * FAR] * 2
    return batches


def _forgetful_batch() -> Batch:
    """A text of fillers, and then that text with each telling token in each of PLACES."""
    fillers = [FILLER] * (2 * FAR + 1)
    batch = [fillers]
    for position in PLACES.values():
        for token in range(1, CLASSES + 1):
            batch.append([*fillers[:position], token, *fillers[position + 1 :]])
    return batch


def _places_read(forgetful_scores: np.ndarray) -> set[str]:
    """A forgetful state knows only the tokens near it. So a token that changes the scores lies near a state in use."""
    of_fillers, *others = forgetful_scores
    by_place = np.split(np.array(others), len(PLACES))
    return {place for place, scores in zip(PLACES, by_place) if _differ(scores, of_fillers, by=2e-5)}


def _between(gap: Gap) -> BetweenDenseLayers:
    rows = [gap.in_training, gap.in_training_again, gap.beside_other_texts, *gap.in_evaluation]
    if len(set(map(len, rows))) > 1:
        raise ERRORS.failure("bad-reply", "A dense layer's input changes its size.")
    in_training, again, beside_other_texts, one, other, mean = np.array(rows)
    return BetweenDenseLayers(
        dropout=_differ(in_training, again),
        batch_norm=_differ(in_training, beside_other_texts),
        linear=not _differ(mean, (one + other) / 2, by=1e-3),
    )


class _Scores:
    """Those of each batch, by its name."""

    def __init__(self, batches: dict[str, Batch], returned: list[Scores | None]) -> None:
        self.batches = batches
        self.returned = dict(zip(batches, returned))

    def has(self, *names: str) -> bool:
        return all(self.returned.get(name) is not None for name in names)

    def of(self, name: str) -> np.ndarray:
        return _matrix(self.returned.get(name) or [], self.batches[name])

    def differ(self, name: str, other: str, by: float = 1e-4) -> bool:
        return _differ(self.of(name)[0], self.of(other)[0], by)


def _matrix(scores: Scores, texts: Batch) -> np.ndarray:
    if [len(row) for row in scores] != [CLASSES] * len(texts):
        raise ERRORS.failure("bad-reply", f"The network did not give {CLASSES} scores for each of {len(texts)} texts.")
    return np.array(scores)


def _accuracy(predictions: list[int], test: Labelled) -> float:
    return sum(given == right for given, right in zip(predictions, test.labels)) / len(test.labels)


def _reads(scores: _Scores, position: int) -> bool:
    return any(scores.differ("short", f"{token} at {position}", 1e-6) for token in range(1, CLASSES + 1))


def _takes_the_largest(scores: _Scores) -> bool:
    """A token counts wherever it is, and more of those that are there already change nothing."""
    return scores.differ("among fillers", "fillers") and not scores.differ("among fillers", "among more fillers")


def _is_linear(scores: _Scores) -> bool:
    return not _differ(scores.of("midpoint"), (scores.of("one") + scores.of("two")) / 2)


def _differ(first: np.ndarray, second: np.ndarray, by: float = 1e-4) -> bool:
    return not np.allclose(first, second, rtol=by, atol=by)
