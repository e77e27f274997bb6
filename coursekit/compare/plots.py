"""The figures of the `models` lab."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.ticker import MaxNLocator

from coursekit.experiments.plots import draw_intervals
from coursekit.metrics import Interval
from coursekit.plots import figure
from coursekit.training.settings import History

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_learning_curves(path: Path, histories: Mapping[str, Mapping[str, History]], title: str) -> None:
    """`histories` is by network, and then by input. Each network has a column, with its loss above its accuracy."""
    with figure(path, (max(3.2 * len(histories), 8), 6.4)) as canvas:
        panels = canvas.subplots(2, len(histories), sharex=True, sharey="row", squeeze=False)
        for (above, below), (network, by_input) in zip(panels.T, histories.items()):
            for number, (input_kind, history) in enumerate(by_input.items()):
                restored = int(np.argmin(history.dev_loss))
                _draw_run(above, history.train_loss, history.dev_loss, restored, input_kind, f"C{number}")
                _draw_run(below, history.train_accuracy, history.dev_accuracy, restored, input_kind, f"C{number}")
            above.set_title(network)
            below.set_xlabel("Epoch")
        panels[0, 0].set_ylabel("Loss")
        panels[1, 0].set_ylabel("Accuracy")
        canvas.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
        canvas.suptitle(f"{title}\nThe first run of each. A dot marks the epoch that is restored.", fontsize=10)


def _draw_run(axes: "Axes", training: list[float], dev: list[float], restored: int, name: str, colour: str) -> None:
    axes.plot(range(1, len(training) + 1), training, "--", color=colour, label=f"{name}: training")
    axes.plot(range(1, len(dev) + 1), dev, "o-", markevery=[restored], color=colour, label=f"{name}: development")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid(alpha=0.3)


def draw_gains(path: Path, gains: Mapping[str, Interval], title: str) -> None:
    """A row for each pair of models."""
    with figure(path, (10, 1.4 + 0.26 * len(gains))) as canvas:
        axes = canvas.subplots()
        draw_intervals(axes, list(gains), {"gain": list(gains.values())})
        axes.axvline(0, color="grey", linewidth=1)
        axes.set_xlabel("Gain in points of accuracy")
        canvas.suptitle(f"{title}\nBars are 95% intervals.", fontsize=10)
