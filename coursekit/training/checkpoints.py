"""Finding the checkpoints that an interrupted run left behind."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from torch import nn

from coursekit.files import digest
from coursekit.training.examples import Example, token_counts
from coursekit.training.settings import Settings

FINGERPRINT_SAMPLE = 2000  # examples


def run_id(model: nn.Module, settings: Settings, examples: Sequence[Example], dev: Sequence[Example]) -> str:
    """A name for a run's folder. It changes with the model's layers, the settings or the examples."""
    return digest(settings, model, _fingerprint(examples), _fingerprint(dev))


def latest_checkpoint(folder: Path) -> str | None:
    """The path of the last complete checkpoint in a run's folder, or None if there is none."""
    by_step = {}
    for state_file in folder.glob("checkpoint-*/trainer_state.json"):
        # The Trainer writes this file last, so it is missing or empty if saving was interrupted.
        if state_file.stat().st_size:
            step = int(state_file.parent.name.removeprefix("checkpoint-"))
            by_step[step] = state_file.parent
    if not by_step:
        return None
    return str(by_step[max(by_step)])


def _fingerprint(examples: Sequence[Example]) -> str:
    """A hash of every example's length and of an evenly spaced sample, since millions would take too long."""
    stride = len(examples) // FINGERPRINT_SAMPLE + 1
    sampled_values = []
    for row in range(0, len(examples), stride):
        for value in examples[row].values():
            sampled_values.append(np.asarray(value).tobytes())
    return digest(token_counts(examples), *sampled_values)
