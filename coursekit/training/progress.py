"""Telling the user how a training run is going."""

import time
from typing import Any

from transformers import TrainerCallback

from coursekit.console import progress, warn

TIMED_SECONDS = 15  # of training, from which the rest is estimated


def in_words(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 2:
        return "a minute or so"
    return f"about {minutes} minutes" if minutes < 120 else f"about {minutes / 60:.0f} hours"


class ProgressBar(TrainerCallback):
    """A bar on standard error with the latest losses, in place of the dictionaries that the Trainer prints."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.losses: dict[str, str] = {}

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.bar: Any = progress(range(state.global_step, state.max_steps), self.label)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.bar.update()

    def on_log(self, args: Any, state: Any, control: Any, **details: Any) -> None:
        for name, value in details["logs"].items():
            if name in ("loss", "eval_loss"):
                self.losses[name] = f"{value:.3f}"
        self.bar.set_postfix(self.losses, refresh=False)

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.bar.close()


class TimeEstimate(TrainerCallback):
    """Says once how long the run will take on this machine, as soon as that can be known."""

    def __init__(self) -> None:
        self.is_said = False

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.start = time.monotonic()
        self.first_step = state.global_step

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        seconds = time.monotonic() - self.start
        if self.is_said or seconds < TIMED_SECONDS:
            return
        self.is_said = True
        seconds_per_step = seconds / (state.global_step - self.first_step)
        time_left = in_words(seconds_per_step * (state.max_steps - state.global_step))
        warn(f"\nThis fine-tuning will take {time_left}. If you stop it, the same command carries on.")
