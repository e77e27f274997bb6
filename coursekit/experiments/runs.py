"""Runs: training a learner and testing it. Each run is saved, so that the same command does not repeat it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import nn

from coursekit.console import warn
from coursekit.corpora.labelled import LabelledTexts, Splits
from coursekit.experiments.learners import Learner
from coursekit.files import digest, digest_of_texts, replacing, write_whole
from coursekit.training.examples import collate
from coursekit.training.loop import train
from coursekit.training.progress import in_words
from coursekit.training.settings import History

# A small data set gets smaller batches, or an epoch would be only a step or two.
MIN_STEPS_PER_EPOCH = 40
MIN_BATCH_SIZE = 8


@dataclass(kw_only=True)
class Outcome:
    history: History
    probabilities: list[list[float]]  # for each test text, the probability of each class
    cpu_seconds: float


def correctness(probabilities: Sequence[ArrayLike], test: LabelledTexts) -> NDArray:
    """From each seed's probabilities to an array (seeds, texts), with 1.0 where the likeliest class is the label."""
    predicted = np.argmax(np.asarray(probabilities), axis=2)
    return (predicted == test.labels).astype(float)


class Runs:
    """A series of `total` runs, which are saved in `out`/runs. It says how long the rest will take."""

    def __init__(self, out: Path, total: int) -> None:
        self.folder = out / "runs"
        self.total = total
        self.begun = 0
        self.durations: list[float] = []  # in seconds, of those that were not saved already

    def train_and_test(self, learner: Learner, splits: Splits, name: str, keep_weights: bool = False) -> Outcome:
        """With `keep_weights` the weights are saved and read too, so that the model is trained when this returns."""
        self.begun += 1
        label = f"Run {self.begun} of {self.total} ({name})"
        run_path = self.folder / _run_id(learner, splits)
        outcome_file = run_path.with_suffix(".json")
        weights_file = run_path.with_suffix(".pt")
        if outcome_file.exists() and (weights_file.exists() or not keep_weights):
            warn(f"{label}: already done")
            if keep_weights:
                learner.model.load_state_dict(torch.load(weights_file, map_location="cpu", weights_only=True))
            return msgspec.json.decode(outcome_file.read_bytes(), type=Outcome)

        start = time.monotonic()
        cpu_start = time.process_time()
        history = _train(learner, splits, checkpoints=run_path, label=label)
        probabilities = learner.probabilities(splits.test.texts).tolist()
        outcome = Outcome(history=history, probabilities=probabilities, cpu_seconds=time.process_time() - cpu_start)

        if keep_weights:
            with replacing(weights_file) as draft:
                torch.save(learner.model.state_dict(), draft)
        write_whole(outcome_file, msgspec.json.encode(outcome))
        self.durations.append(time.monotonic() - start)
        warn(f"{label}: {history.steps:,} steps in {self.durations[-1]:.0f} s.{self._time_left()}")
        return outcome

    def _time_left(self) -> str:
        runs_left = self.total - self.begun
        return f" The rest will take {in_words(runs_left * fmean(self.durations))}." if runs_left else ""


def _train(learner: Learner, splits: Splits, *, checkpoints: Path, label: str) -> History:
    largest_batch = max(MIN_BATCH_SIZE, len(splits.train) // MIN_STEPS_PER_EPOCH)
    settings = replace(learner.settings, batch_size=min(learner.settings.batch_size, largest_batch))
    dev = learner.labelled_examples(splits.dev) if settings.patience else []
    examples = learner.labelled_examples(splits.train)
    history = train(
        learner.model, examples, settings, dev=dev, checkpoints=checkpoints, pad_id=learner.pad_id, label=label
    )
    checkpoints.rmdir()  # `train` has emptied it
    return history


def _run_id(learner: Learner, splits: Splits) -> str:
    """A hash of all that decides a run's outcome."""
    data = [(digest_of_texts(*part.texts), part.labels) for part in splits]
    behaviour = None if learner.settings.pretrained else _behaviour(learner, splits.train.head(MIN_BATCH_SIZE))
    return digest(learner.depends_on, learner.model, learner.settings, behaviour, data)


def _behaviour(learner: Learner, sample: LabelledTexts) -> list[str]:
    """What a student's untrained network computes. Its source would not do: a notebook has no file to read."""
    batch = collate(learner.labelled_examples(sample))
    model = learner.model.train()
    loss = nn.functional.cross_entropy(model(input_ids=batch["input_ids"]), batch["labels"])
    loss.backward()
    gradients = [weights.grad.norm().item() for weights in model.parameters() if weights.grad is not None]
    model.zero_grad()
    with torch.no_grad():
        in_evaluation = model.eval()(input_ids=batch["input_ids"]).norm().item()
    # These are rounded, since the last digits depend on the processor.
    return [f"{loss.item():.4f}", f"{sum(gradients):.3g}", f"{in_evaluation:.4g}"]
