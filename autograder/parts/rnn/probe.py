"""A few tiny batches, each of which differs from the first in one way, and the scores that a network gives them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from autograder.parts.rnn.mistakes import MISTAKES
from autograder.parts.rnn.protocol import Forward, Output, ReadLayers
from autograder.sandbox.client import Worker
from coursekit.emotions.glove import DIMENSIONS
from coursekit.emotions.tweets import LABELS

VOCABULARY = 5003  # more rows than any layer has, so that the embedding is known by its size
LENGTHS = np.array([3, 5, 4, 5, 3, 5])  # of the tweets; unsorted, as in a real batch
ALL_ROWS = np.arange(len(LENGTHS))
SHORT_ROW = 0
FULL_ROW = 3  # a tweet with no padding

Ids = NDArray[np.int64]
Scores = NDArray[np.float64]


class Probe:
    def __init__(self, worker: Worker, seed: int, seconds: float) -> None:
        self._worker = worker
        self._seconds = seconds
        rng = np.random.default_rng(seed)
        embeddings = rng.normal(0, 0.5, (VOCABULARY, DIMENSIONS)).astype(np.float32)
        embeddings[0] = 0
        # Only even ids are used, so that a matrix which is off by one row counts as not loaded.
        words, other_words = rng.permutation(np.arange(2, 122, 2)).reshape(2, len(LENGTHS), -1)
        self.batches = _batches(words, other_words)
        base = self.batches["base"]

        self._forward(embeddings, ["base"])  # a wrong shape is the clearer message, when other batches would also raise
        self.scores = self._forward(embeddings, list(self.batches))
        self.layers = worker.call(ReadLayers(embeddings, base.tolist()), seconds)

        swapped_embeddings = embeddings.copy()
        swapped_embeddings[words] = embeddings[other_words]
        swapped_embeddings[other_words] = embeddings[words]
        self.batches["other vectors"] = base
        self.scores |= self._forward(swapped_embeddings, ["other vectors"])

        # Put back in order, so that each row can be compared with the same row of the base.
        self.batches["reversed"] = base
        self.scores["reversed"] = self.scores["reversed"][::-1]

    def change(self, name: str, rows: ArrayLike = ALL_ROWS) -> float:
        """How far the scores of these rows are from the base's, as a share of their size."""
        base = self.scores["base"]
        distances = np.broadcast_to(np.abs(self.scores[name] - base), base.shape)
        return float(distances[np.asarray(rows)].max() / max(np.abs(base).max(), 1e-30))

    def example(self, name: str, row: int, how: str = "") -> str:
        return f"{self._line('base', row)}\n{self._line(name, row)} {how}".rstrip()

    def _line(self, name: str, row: int) -> str:
        row = min(row, len(self.batches[name]) - 1)  # the batch "alone" has one row
        scores = ", ".join(f"{score:.5f}" for score in self.scores[name][row])
        return f"tweet {self.batches[name][row].tolist()} scores [{scores}]"

    def _forward(self, embeddings: NDArray[np.float32], names: list[str]) -> dict[str, Scores]:
        batches = [self.batches[name].tolist() for name in names]
        seeds = [1 if name == "reseeded" else 0 for name in names]
        outputs = self._worker.call(Forward(embeddings, batches, seeds), self._seconds)
        outputs += [Output("nothing")] * (len(names) - len(outputs))
        return {name: _as_scores(output, self.batches[name]) for name, output in zip(names, outputs)}


def _batches(words: Ids, other_words: Ids) -> dict[str, Ids]:
    position = np.arange(words.shape[1])
    is_word = position < LENGTHS[:, None]
    base = words * is_word
    other = other_words * is_word
    return {
        "base": base,
        "again": base,
        "reseeded": base,
        "other neighbours": np.where(ALL_ROWS[:, None] == FULL_ROW, base, other),
        "reversed": base[::-1],
        "alone": base[FULL_ROW : FULL_ROW + 1],
        "other words": other,
        "other first word": np.where(position == 0, other, base),
        "other last word": np.where(position == LENGTHS[:, None] - 1, other, base),
        "two words swapped": base[:, [0, 2, 1, 3, 4]],
        "more padding": np.pad(base, ((0, 0), (0, 2))),
    }


def _as_scores(output: Output, batch: Ids) -> Scores:
    shape = [len(batch), len(LABELS)]
    is_squeezed = len(batch) == 1 and output.shape == shape[1:]
    if output.shape != shape and not is_squeezed:
        given = f"shape {tuple(output.shape[:8])}" if output.type_name == "Tensor" else f"a {output.type_name[:40]!r}"
        example = f"input: shape {batch.shape}\nexpected: shape {tuple(shape)}\ngiven: {given}"
        raise MISTAKES.failure("wrong-shape", example)
    if output.values is None or len(output.values) != np.prod(shape):
        raise MISTAKES.failure("not-scores")
    return np.reshape(output.values, shape)
