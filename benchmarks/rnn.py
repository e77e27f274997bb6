"""Part 2: an epoch with batches of similar length, against one with every tweet padded to the longest."""

import runpy
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import torch
from timing import Row, seconds
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from coursekit import datasets
from coursekit.batches import pad
from coursekit.emotions.glove import DIMENSIONS
from coursekit.emotions.loaders import BATCH_SIZE, prepare
from coursekit.emotions.sources import load_corpus

MODELS = Path(__file__).resolve().parents[1] / "solutions" / "RNN" / "models.py"


def train_one_epoch(network: nn.Module, batches: DataLoader) -> None:
    optimizer = torch.optim.Adam(network.parameters(), fused=True)  # as in main.py
    for tweets, labels in batches:
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(network(tweets), labels)
        loss.backward()
        optimizer.step()


def rows() -> Iterable[Row]:
    tweet_file = datasets.fetch("crowdflower")
    glove_file = datasets.fetch("glove")
    with tempfile.TemporaryDirectory() as folder:
        corpus = load_corpus(tweet_file, glove_file, DIMENSIONS, Path(folder, "cache"), fresh_start=True)
    data = prepare(corpus, seed=0)
    network_class = runpy.run_path(str(MODELS))["RecurrentNetwork"]
    network = network_class(data.embeddings)

    padded_tweets = TensorDataset(pad(corpus.train.ids), torch.tensor(corpus.train.labels))
    padded_batches = DataLoader(padded_tweets, BATCH_SIZE, shuffle=True)
    our_seconds = seconds(partial(train_one_epoch, network, data.train))
    peer_seconds = seconds(partial(train_one_epoch, network, padded_batches))
    yield Row(
        work="One epoch of Part 2's network",
        peer="every tweet padded to the longest",
        peer_seconds=peer_seconds,
        our_seconds=our_seconds,
        target=4,
    )
