"""Texts with a label each, and their split into training, development and test sets."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

TEST_SHARE = 0.15
DEV_SHARE = 0.05


@dataclass(frozen=True, kw_only=True)
class LabelledTexts:
    name: str  # of the data set or file
    texts: list[str]
    labels: list[int]  # for each text, a position in `classes`
    classes: list[str]

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: Sequence[int]) -> "LabelledTexts":
        """The texts at these positions, in this order."""
        texts = [self.texts[row] for row in rows]
        labels = [self.labels[row] for row in rows]
        return replace(self, texts=texts, labels=labels)

    def head(self, size: int | None) -> "LabelledTexts":
        """The first `size` texts, or all of them if `size` is None."""
        return replace(self, texts=self.texts[:size], labels=self.labels[:size])

    def rewrite(self, change: Callable[[str], str]) -> "LabelledTexts":
        """The same rows, with `change` applied to each text."""
        return replace(self, texts=[change(text) for text in self.texts])


@dataclass(frozen=True, kw_only=True)
class SplitLimits:
    """The most texts to keep in each set. None keeps them all."""

    train: int | None = None
    dev: int | None = None
    test: int | None = None


@dataclass(frozen=True, kw_only=True)
class Splits:
    train: LabelledTexts
    dev: LabelledTexts  # decides when training stops
    test: LabelledTexts

    def __iter__(self) -> Iterator[LabelledTexts]:
        return iter((self.train, self.dev, self.test))

    @property
    def texts(self) -> list[str]:
        return [text for part in self for text in part.texts]

    def head(self, limits: SplitLimits) -> "Splits":
        """The first texts of each set."""
        return Splits(
            train=self.train.head(limits.train),
            dev=self.dev.head(limits.dev),
            test=self.test.head(limits.test),
        )

    def rewrite(self, change: Callable[[str], str]) -> "Splits":
        """Apply `change` to each text. No row moves, so runs before and after can be compared text by text."""
        return Splits(train=self.train.rewrite(change), dev=self.dev.rewrite(change), test=self.test.rewrite(change))

    def describe_sizes(self) -> str:
        return f"{len(self.train):,} training, {len(self.dev):,} development and {len(self.test):,} test texts"


def split_corpus(corpus: LabelledTexts, seed: int) -> Splits:
    """A stratified random split: 80% of each class for training, 5% for development and 15% for testing.

    Each set is shuffled, so its first texts are a random sample of it.
    """
    rng = random.Random(seed)
    train_rows: list[int] = []
    dev_rows: list[int] = []
    test_rows: list[int] = []
    for class_number in range(len(corpus.classes)):
        rows = [row for row, label in enumerate(corpus.labels) if label == class_number]
        rng.shuffle(rows)
        test_size = max(1, round(TEST_SHARE * len(rows)))
        dev_size = max(1, round(DEV_SHARE * len(rows)))
        for _ in range(test_size):
            test_rows.append(rows.pop())
        for _ in range(dev_size):
            dev_rows.append(rows.pop())
        train_rows.extend(rows)

    def shuffled(rows: list[int]) -> LabelledTexts:
        return corpus.take(rng.sample(rows, len(rows)))

    return Splits(train=shuffled(train_rows), dev=shuffled(dev_rows), test=shuffled(test_rows))
