"""A stand-in network whose development loss the grader chooses, and which records what a loop does to it."""

import io
import logging
import math
import re
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.optim.optimizer import register_optimizer_step_pre_hook

from autograder.parts.rnn.protocol import DEV_BATCHES, ENDLESS, LEARNING_RATE, TRAIN_BATCHES, LoopRecord, RecordLoop
from autograder.parts.rnn.worker.calling import CrossEntropy, OutOfEpochs, build_network, training_loop
from coursekit.emotions.corpus import Examples
from coursekit.emotions.glove import DIMENSIONS
from coursekit.emotions.loaders import BATCH_SIZE, TweetLoader, seed_everything
from coursekit.emotions.tweets import LABELS

# A batch has one tweet of each emotion. Each tweet repeats a word of its own, which tells its batch and its label.
EMOTIONS = len(LABELS)
BATCHES = TRAIN_BATCHES + DEV_BATCHES
TWEETS_IN_AN_EPOCH = TRAIN_BATCHES * EMOTIONS
FIRST_WORD = 2
VOCABULARY = FIRST_WORD + BATCHES * EMOTIONS
FULL_SIZE = 500  # times the stand-in's training set; about that of the real one
MAX_PRINTED = 2000  # numbers


def _count_for_each_batch() -> Tensor:
    return torch.zeros(BATCHES, dtype=torch.long)


@dataclass
class Log:
    dev_losses: list[list[float]]  # of each development batch: before training, and after each round
    forward_calls: int = 0
    tweets_trained_on: int = 0
    rounds: int = 0  # of training, each of which ends when the loop turns to the development set
    in_a_round: bool = False
    dev_batches_seen: set[int] = field(default_factory=set)
    backward_passes: int = 0
    steps: int = 0
    times_backpropagated: Tensor = field(default_factory=_count_for_each_batch)
    times_in_a_step: Tensor = field(default_factory=_count_for_each_batch)
    trained_in_eval_mode: bool = False
    measured_in_train_mode: bool = False
    restored_live_weights: bool = False

    @property
    def epochs(self) -> float:
        return self.tweets_trained_on / TWEETS_IN_AN_EPOCH

    def training_losses(self, tweets: int) -> list[float]:
        """They fall for ever, so that they give no reason to stop."""
        if torch.is_grad_enabled():
            self.tweets_trained_on += tweets
            if not self.in_a_round:
                self.rounds += 1
            self.in_a_round = True
        return [3 * 0.98**self.epochs] * tweets

    def development_losses(self, batches: list[int], in_train_mode: bool) -> list[float]:
        self.in_a_round = False
        self.dev_batches_seen.update(batches)
        if in_train_mode and self.rounds:
            self.measured_in_train_mode = True
        losses = self.dev_losses[min(self.rounds, len(self.dev_losses) - 1)]
        return [losses[(batch - TRAIN_BATCHES) % DEV_BATCHES] for batch in batches]

    def note_backward(self, batches: Tensor, in_train_mode: bool) -> None:
        self.backward_passes += 1
        self.times_backpropagated[batches.unique()] += 1
        if not in_train_mode:
            self.trained_in_eval_mode = True

    def note_step(self, optimizer: torch.optim.Optimizer, *_: object) -> None:
        self.steps += 1
        for group in optimizer.param_groups:
            for weight in group["params"]:
                if weight.shape == (BATCHES,) and weight.grad is not None:
                    self.times_in_a_step += weight.grad != 0


class StandIn(nn.Module):
    """Each batch has a weight of its own, so a gradient shows which batches it came from."""

    # These are on the class so that a loop may copy or pickle the model, and still be recorded.
    log: ClassVar[Log]
    students_network: ClassVar[nn.Module | None] = None

    def __init__(self) -> None:
        super().__init__()
        self.confidence = nn.Parameter(torch.zeros(BATCHES))

    def __getattr__(self, name: str) -> Any:
        try:
            return super().__getattr__(name)
        except AttributeError:  # a loop may reach into the network that it was written for
            if name.startswith("_") or not hasattr(StandIn.students_network, name):
                raise
            return getattr(StandIn.students_network, name)

    def load_state_dict(self, state_dict: Mapping[str, Any], *arguments: Any, **options: Any) -> Any:
        saved = state_dict.get("confidence") if isinstance(state_dict, Mapping) else None
        if isinstance(saved, Tensor) and saved.data_ptr() == self.confidence.data_ptr():
            self.log.restored_live_weights = True
        return super().load_state_dict(state_dict, *arguments, **options)

    def forward(self, tweets: Tensor, *_: object, **__: object) -> Tensor:
        log = self.log
        log.forward_calls += 1
        if log.forward_calls > 2 * ENDLESS * BATCHES or log.epochs > ENDLESS:
            raise OutOfEpochs
        tweet_numbers = tweets.max(dim=1).values.long() - FIRST_WORD
        batches = tweet_numbers // EMOTIONS
        labels = tweet_numbers % EMOTIONS
        in_train_mode = self.training
        if (batches < TRAIN_BATCHES).all():
            losses = log.training_losses(len(tweets))
        else:
            losses = log.development_losses(batches.tolist(), in_train_mode)

        # The score of the right class that gives each cross-entropy loss, when the other three scores are 0.
        scores = torch.tensor([math.log((EMOTIONS - 1) / math.expm1(loss)) for loss in losses])
        weights = self.confidence[batches]
        scores = scores + (weights - weights.detach())  # adds a gradient, and nothing to the value
        if scores.requires_grad:
            scores.register_hook(lambda gradient: log.note_backward(batches, in_train_mode))
        return scores[:, None] * nn.functional.one_hot(labels, EMOTIONS)


class _ClaimsFullSize(TweetLoader):
    """Yields the stand-in's few batches, and gives the lengths of real data."""

    def __init__(self, examples: Examples, batch_size: int) -> None:
        super().__init__(examples, batch_size)
        vars(self)["dataset"] = list(zip(examples.ids, examples.labels)) * FULL_SIZE

    def __len__(self) -> int:
        return TWEETS_IN_AN_EPOCH * FULL_SIZE // BATCH_SIZE


def _loader(batches: range, kind: type[TweetLoader] = TweetLoader) -> TweetLoader:
    tweet_numbers = range(batches.start * EMOTIONS, batches.stop * EMOTIONS)
    ids = [[FIRST_WORD + number] * 3 for number in tweet_numbers]
    labels = [number % EMOTIONS for number in tweet_numbers]
    return kind(Examples(ids, labels), EMOTIONS)


def record_loop(request: RecordLoop) -> LoopRecord:
    seed_everything(0)
    train_model, extra_arguments = training_loop()
    with suppress(Exception):
        StandIn.students_network = build_network(torch.randn(VOCABULARY, DIMENSIONS))
    log = Log(request.dev_losses)
    StandIn.log = log
    model = StandIn()
    loss_fn = CrossEntropy(torch.ones(EMOTIONS))
    loss_fn.register_forward_hook(lambda module, inputs, loss: loss + request.offset)
    optimizer = torch.optim.Adam(model.parameters(), LEARNING_RATE)
    train = _loader(range(TRAIN_BATCHES), _ClaimsFullSize if request.claims_full_size else TweetLoader)
    dev = _loader(range(TRAIN_BATCHES, BATCHES))

    output = io.BytesIO()
    printed = io.TextIOWrapper(output, "utf-8", write_through=True)
    with register_optimizer_step_pre_hook(log.note_step), redirect_stdout(printed), redirect_stderr(printed):
        try:
            returned = train_model(model, loss_fn, optimizer, train, dev, **extra_arguments)
            finished = True
        except OutOfEpochs:
            returned = model
            finished = False
    trained = returned if isinstance(returned, StandIn) else model
    return LoopRecord(
        epochs=log.epochs,
        finished=finished,
        returned="model" if _holds_the_model(returned) else type(returned).__name__,
        extra_arguments=list(extra_arguments),
        dev_batches_seen=len(log.dev_batches_seen),
        backward_passes=log.backward_passes,
        steps=log.steps,
        times_backpropagated=log.times_backpropagated.tolist(),
        times_in_a_step=log.times_in_a_step.tolist(),
        progress=trained.confidence.nan_to_num().tolist(),
        trained_in_eval_mode=log.trained_in_eval_mode,
        measured_in_train_mode=log.measured_in_train_mode,
        restored_live_weights=log.restored_live_weights,
        printed=None if logging.root.hasHandlers() else _numbers_in(output.getvalue()),
    )


def _holds_the_model(returned: object) -> bool:
    """It may be wrapped, or be a new network of the student's own. The loss is a module too, but has no weights."""
    return isinstance(returned, nn.Module) and bool(list(returned.parameters()))


def _numbers_in(output: bytes) -> list[float]:
    numbers = re.findall(rb"\d{1,9}(?:\.\d+)?(?:e[-+]\d\d)?", output)
    return [float(number) for number in numbers[:MAX_PRINTED]]
