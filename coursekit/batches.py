"""Minibatches of texts of similar length, so that little time is spent on padding."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.utils.data import Sampler

PADDING = 0


class SimilarLengths(Sampler[list[int]]):
    """The indices of each batch. It serves as a DataLoader's `batch_sampler`, or can be looped over.

    With a `seed`, each pass draws new batches in a new order. With none, they go from shortest to longest.
    """

    def __init__(self, lengths: Sequence[int], batch_size: int, seed: int | None = None) -> None:
        self.lengths = np.asarray(lengths)
        self.batch_size = batch_size
        self.random = None if seed is None else np.random.default_rng(seed)

    def __len__(self) -> int:
        return math.ceil(len(self.lengths) / self.batch_size)

    def __iter__(self) -> Iterator[list[int]]:
        lengths = self.lengths
        bounds = self._bounds()
        if self.random is not None:
            # A little noise reorders similar lengths, so that the batches differ from one epoch to the next.
            lengths = lengths * self.random.uniform(0.9, 1.1, len(lengths))
            self.random.shuffle(bounds)
        shortest_first = np.argsort(lengths, kind="stable")
        return (shortest_first[start:stop].tolist() for start, stop in bounds)

    def _bounds(self) -> list[tuple[int, int]]:
        """The (start, stop) of each batch, among the texts sorted by length."""
        count = len(self.lengths)
        starts = list(range(0, count, self.batch_size))
        # Batch normalisation cannot train on a batch of one, so such a last batch takes a text from the one before.
        if len(starts) > 1 and count - starts[-1] == 1 and self.batch_size > 2:
            starts[-1] -= 1
        stops = [*starts[1:], count]
        return list(zip(starts, stops))


def pad(sequences: Sequence[Sequence[int]], value: int = PADDING) -> torch.Tensor:
    """A (batch, longest) tensor of ids, filled on the right with `value`. It is at least one column wide."""
    longest = max(map(len, sequences), default=0)
    padded = np.full((len(sequences), max(longest, 1)), value, dtype=np.int64)
    for row, sequence in zip(padded, sequences):
        row[: len(sequence)] = sequence
    return torch.from_numpy(padded)


def best_device() -> torch.device:
    """CUDA or Apple's MPS when present, and otherwise the CPU."""
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
