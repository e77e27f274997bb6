"""The encoded tweets as PyTorch needs them: DataLoaders, an embedding matrix and class weights."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from coursekit.batches import SimilarLengths, pad
from coursekit.console import CourseError, progress
from coursekit.emotions.corpus import EncodedTweets, Examples
from coursekit.emotions.tweets import LABELS

BATCH_SIZE = 128
CLASS_WEIGHT_POWER = 0.5  # at 1 every emotion has the same total weight, and the rare ones are over-predicted
CPU = torch.device("cpu")


class TweetLoader(DataLoader):
    """Yields `(tweets, labels)`: ids of shape (batch, longest), padded with 0, and labels of shape (batch,).

    With a `seed`, each pass has new batches in a new order. With none, every pass is the same.
    """

    def __init__(
        self, examples: Examples, batch_size: int, device: torch.device = CPU, seed: int | None = None
    ) -> None:
        lengths = [len(ids) for ids in examples.ids]
        sampler = SimilarLengths(lengths, batch_size, seed)
        pairs = list(zip(examples.ids, examples.labels))
        super().__init__(pairs, batch_sampler=sampler, collate_fn=self._make_batch)  # type: ignore[arg-type]
        # Students' loops read `batch_size`. With a batch sampler, DataLoader sets it to None and refuses assignment.
        object.__setattr__(self, "batch_size", batch_size)
        self.examples = examples
        self.device = device
        # These two tell `watch_losses` which epoch and which set a loss belongs to.
        self.passes = 0
        self.running = False

    def _make_batch(self, pairs: Sequence[tuple[list[int], int]]) -> tuple[Tensor, Tensor]:
        ids, labels = zip(*pairs)
        return pad(ids).to(self.device), torch.tensor(labels, device=self.device)

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor]]:  # type: ignore[override]
        self.passes += 1
        self.running = True
        try:
            yield from progress(super().__iter__(), "Batches", len(self))
        finally:
            self.running = False


@dataclass(kw_only=True)
class Data:
    """Everything that main.py needs to train and test a model."""

    train: TweetLoader
    dev: TweetLoader
    test: TweetLoader
    embeddings: Tensor  # (vocabulary, dimensions); row 0 is the padding's, and row 1 the unknown word's
    class_weights: Tensor  # (4,)
    words: list[str]  # the word that each id stands for
    device: torch.device


def prepare(corpus: EncodedTweets, seed: int, batch_size: int = BATCH_SIZE, device: torch.device = CPU) -> Data:
    """Build the loaders, and seed every random generator that training may use."""
    seed_everything(seed)
    return Data(
        train=TweetLoader(corpus.train, batch_size, device, seed),
        dev=TweetLoader(corpus.dev, batch_size, device),
        test=TweetLoader(corpus.test, batch_size, device),
        embeddings=torch.from_numpy(corpus.embeddings()),
        class_weights=class_weights(corpus.train.labels).to(device),
        words=corpus.words,
        device=device,
    )


def class_weights(labels: Sequence[int]) -> Tensor:
    """A weight in the loss for each emotion. Rarer ones weigh more, because macro F1 counts all four equally."""
    counts = np.bincount(labels, minlength=len(LABELS))
    rarity = counts.mean() / counts.clip(min=1)
    return torch.tensor(rarity**CLASS_WEIGHT_POWER, dtype=torch.float32)


def seed_everything(seed: int) -> None:
    """Seed the global random generators of Python, NumPy and PyTorch."""
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)


def scores_of(model: nn.Module, ids: Sequence[Sequence[int]], device: torch.device = CPU) -> Tensor:
    """The model's (tweets, 4) scores, in the order of `ids`. Each layer is left in the mode that it was in."""
    modes_before = [(module, module.training) for module in model.modules()]
    model.eval()

    scores = torch.zeros(len(ids), len(LABELS))
    lengths = [len(tweet) for tweet in ids]
    with torch.no_grad():
        for rows in SimilarLengths(lengths, BATCH_SIZE):
            batch = pad([ids[row] for row in rows])
            output = model(batch.to(device))
            if not isinstance(output, Tensor) or output.numel() != len(rows) * len(LABELS):
                raise CourseError(f"forward must return one tensor of shape (batch, {len(LABELS)}).")
            scores[rows] = output.reshape(len(rows), -1).float().cpu()

    for module, was_training in modes_before:
        module.training = was_training
    return scores
