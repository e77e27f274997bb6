"""Tweets as word ids, with the embedding matrix that the ids index."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from coursekit.emotions.glove import Vectors
from coursekit.emotions.tweets import Tweet, split
from coursekit.text.vocabulary import SPECIAL, encode

PADDING = 0  # the id of <pad>
SHARES = (0.8, 0.1, 0.1)  # of the training, development and test sets
MIN_COUNT = 3  # a word that GloVe lacks is in the vocabulary if the training set has it this often
STORED_FLOAT = "<f4"  # little-endian float32, so that the bytes mean the same on every machine


class Examples(Struct):
    """One set of tweets: the word ids of each, and its label."""

    ids: list[list[int]]
    labels: list[int]


class EncodedTweets(Struct):
    """The preprocessed data, in types that can be saved to a file or sent to a grading worker."""

    words: list[str]  # the word that each id stands for
    matrix: bytes  # the embedding matrix, as STORED_FLOAT
    train: Examples
    dev: Examples
    test: Examples
    coverage: float  # the share of all tokens that have a pretrained vector

    def embeddings(self) -> NDArray[np.float32]:
        """A new copy of the embedding matrix, of shape (vocabulary, dimensions)."""
        numbers = np.frombuffer(self.matrix, STORED_FLOAT)
        return numbers.reshape(len(self.words), -1).astype(np.float32)


def build_corpus(tweets: Sequence[Tweet], vectors: Vectors, dimensions: int) -> EncodedTweets:
    """Split the tweets 80/10/10, take the vocabulary from the training set alone, and encode all three sets."""
    train, dev, test = split(tweets, SHARES)
    words = build_vocabulary(train, vectors)
    matrix = embedding_matrix(words, vectors, dimensions)
    return EncodedTweets(
        words=words,
        matrix=matrix.astype(STORED_FLOAT).tobytes(),
        train=examples(train, words),
        dev=examples(dev, words),
        test=examples(test, words),
        coverage=vector_coverage(tweets, vectors),
    )


def words_of(tweets: Iterable[Tweet]) -> Counter[str]:
    """How often each token occurs in the tweets."""
    counts: Counter[str] = Counter()
    for tweet in tweets:
        counts.update(tweet.tokens)
    return counts


def build_vocabulary(tweets: Iterable[Tweet], vectors: Vectors) -> list[str]:
    """The special words, and then the tweets' words that have a vector or are common, the most frequent first."""
    words = list(SPECIAL)
    for word, count in words_of(tweets).most_common():
        if word in SPECIAL:
            continue
        if word in vectors or count >= MIN_COUNT:
            words.append(word)
    return words


def examples(tweets: Sequence[Tweet], words: Sequence[str]) -> Examples:
    """The tweets as ids in the vocabulary `words`, with their labels."""
    texts = [tweet.tokens for tweet in tweets]
    labels = [tweet.label for tweet in tweets]
    return Examples(ids=encode(texts, words), labels=labels)


def embedding_matrix(words: Sequence[str], vectors: Vectors, dimensions: int) -> NDArray[np.float32]:
    """A row for each word: its pretrained vector, or else a random one near their mean. The padding's row is zero."""
    pretrained = [vectors[word] for word in words if word in vectors]
    mean_vector = np.mean(pretrained, axis=0) if pretrained else np.zeros(dimensions)

    rng = np.random.default_rng(0)
    matrix = rng.normal(mean_vector, 0.1, (len(words), dimensions)).astype(np.float32)
    for index, word in enumerate(words):
        if word in vectors:
            matrix[index] = vectors[word]
    matrix[PADDING] = 0
    return matrix


def vector_coverage(tweets: Iterable[Tweet], vectors: Vectors) -> float:
    """The share of the tweets' tokens that have a pretrained vector."""
    counts = words_of(tweets)
    covered = sum(counts[word] for word in vectors)
    return covered / max(counts.total(), 1)
