"""Training with the student's own loop, for no more epochs than the size of the network allows."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from autograder.parts.rnn.protocol import LEARNING_RATE, MAX_EPOCHS, WEIGHT_EPOCHS
from autograder.parts.rnn.worker.calling import CrossEntropy, OutOfEpochs, build_network, training_loop
from coursekit.emotions.corpus import EncodedTweets, Examples
from coursekit.emotions.loaders import BATCH_SIZE, Data, TweetLoader, scores_of, seed_everything


@dataclass
class Budget:
    """Counts epochs, and keeps the weights of the best one in case the loop has to be stopped."""

    network: nn.Module
    dev: Examples
    class_weights: Tensor
    epochs_allowed: int
    epochs_used: int = 0
    was_stopped: bool = False
    best_loss: float = 0.0
    best_weights: dict[str, Tensor] | None = None

    def end_epoch(self) -> None:
        self.epochs_used += 1
        scores = scores_of(self.network, self.dev.ids)
        loss = nn.functional.cross_entropy(scores, torch.tensor(self.dev.labels), self.class_weights).item()
        if self.best_weights is None or loss < self.best_loss:
            self.best_loss = loss
            self.best_weights = copy.deepcopy(self.network.state_dict())


class BudgetedLoader(TweetLoader):
    budget: Budget

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor]]:  # type: ignore[override]
        is_training = torch.is_grad_enabled()  # a pass that only measures is free
        if is_training and self.budget.epochs_used >= self.budget.epochs_allowed:
            raise OutOfEpochs
        yield from super().__iter__()
        if is_training:
            self.budget.end_epoch()


def train_within_budget(corpus: EncodedTweets, data: Data, seed: int) -> tuple[nn.Module, Budget]:
    train_model, extra_arguments = training_loop()
    seed_everything(seed)
    network = build_network(data.embeddings)
    scores_of(network, corpus.dev.ids[:BATCH_SIZE])  # a lazy layer has no size until it has run

    budget = Budget(network, corpus.dev, data.class_weights.clone(), _epochs_allowed(network, len(corpus.words)))
    batches = BudgetedLoader(corpus.train, BATCH_SIZE, seed=seed)
    batches.budget = budget
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    loss_fn = CrossEntropy(data.class_weights)
    try:
        returned = train_model(network, loss_fn, optimizer, batches, data.dev, **extra_arguments)
    except OutOfEpochs:
        assert budget.best_weights is not None
        budget.was_stopped = True
        network.load_state_dict(budget.best_weights)
        return network, budget
    return returned if isinstance(returned, nn.Module) else network, budget


def _epochs_allowed(network: nn.Module, vocabulary: int) -> int:
    outside_embedding = [weight for weight in network.parameters() if weight.shape[:1] != (vocabulary,)]
    size = sum(weight.numel() for weight in outside_embedding)
    return min(max(WEIGHT_EPOCHS // max(size, 1), 1), MAX_EPOCHS)
