"""Training a model, and resuming after an interruption."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from torch import nn
from transformers import PrinterCallback, TrainerState

from coursekit.batches import PADDING
from coursekit.console import CourseError, warn
from coursekit.training.checkpoints import latest_checkpoint, run_id
from coursekit.training.examples import Example
from coursekit.training.progress import ProgressBar, TimeEstimate
from coursekit.training.settings import History, Settings
from coursekit.training.trainer import LabTrainer


def train(
    model: nn.Module,
    examples: Sequence[Example],
    settings: Settings,
    dev: Sequence[Example] = (),
    checkpoints: Path | None = None,
    pad_id: int = PADDING,
    label: str = "Training",
) -> History:
    """Train `model` in place with cross-entropy loss, and return the losses. `label` names the progress bar.

    An interrupted run leaves a folder under `checkpoints`, and the same call resumes from it. A call with other
    examples, settings or layers starts afresh. A run that finishes removes its checkpoints.

    For the same initial weights each time, seed torch before building the model.
    """
    if len(examples) < 2:
        raise CourseError(f"training needs at least 2 examples, but there are {len(examples)}.")
    if settings.patience and not dev:
        raise CourseError("early stopping needs development examples, but there are none.")

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if checkpoints is not None:
            folder = checkpoints / run_id(model, settings, examples, dev)
        trainer = LabTrainer(
            model, settings, examples=examples, dev=dev, pad_id=pad_id, folder=folder, resumable=checkpoints is not None
        )
        trainer.remove_callback(PrinterCallback)
        trainer.add_callback(ProgressBar(label))
        if settings.pretrained:
            trainer.add_callback(TimeEstimate())
        checkpoint = latest_checkpoint(folder)
        if checkpoint:
            warn(f"Resuming from {checkpoint}")
        trainer.train(resume_from_checkpoint=checkpoint)
        shutil.rmtree(folder)
    model.eval()
    return _history(trainer.state)


def _history(state: TrainerState) -> History:
    def logged(name: str) -> list[float]:
        return [entry[name] for entry in state.log_history if name in entry]

    return History(
        train_loss=logged("loss"),
        train_accuracy=logged("accuracy"),
        dev_loss=logged("eval_loss"),
        dev_accuracy=logged("eval_accuracy"),
        steps=state.global_step,
    )
