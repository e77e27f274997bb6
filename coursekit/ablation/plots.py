"""The figures of the `ablation` lab."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coursekit.ablation.labels import GIVEAWAYS_PER_LABEL, LabelSummary
from coursekit.experiments.plots import draw_intervals
from coursekit.metrics import Interval
from coursekit.plots import figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_TICK_LENGTH = 30  # characters


@dataclass(frozen=True, kw_only=True)
class StudyRow:
    """What the study's figure shows of one data set. Each model has an interval for each treatment."""

    title: str
    accuracies: Mapping[str, list[Interval]]
    gains: Mapping[str, list[Interval]]


def draw_overview(path: Path, summaries_by_dataset: Mapping[str, list[LabelSummary]]) -> None:
    """A row for each data set, with its label counts, lengths and giveaways. Each label has one colour."""
    row_count = len(summaries_by_dataset)
    with figure(path, (12, 3.8 * row_count)) as canvas:
        rows = canvas.subplots(row_count, 3, squeeze=False)
        for (left, middle, right), (name, summaries) in zip(rows, summaries_by_dataset.items()):
            _draw_label_counts(left, name, summaries)
            _draw_lengths(middle, summaries)
            _draw_giveaways(right, summaries)


def _draw_label_counts(axes: "Axes", name: str, summaries: list[LabelSummary]) -> None:
    for number, summary in enumerate(summaries):
        axes.barh(summary.name[:MAX_TICK_LENGTH], len(summary.lengths), color=f"C{number}")
    axes.set(title=f"{name}: labels", xlabel="Training texts")
    axes.invert_yaxis()


def _draw_lengths(axes: "Axes", summaries: list[LabelSummary]) -> None:
    all_lengths = np.concatenate([summary.lengths for summary in summaries])
    longest = max(1, int(np.percentile(all_lengths, 99)))  # a few very long texts would squash the rest
    bin_width = longest // 40 + 1
    bins = range(0, longest + 2, bin_width)
    for number, summary in enumerate(summaries):
        axes.hist(summary.lengths, bins, histtype="step", color=f"C{number}")
    axes.set(title="Lengths", xlabel="Words", ylabel="Texts")


def _draw_giveaways(axes: "Axes", summaries: list[LabelSummary]) -> None:
    # The panel has room for the giveaways of two labels. More labels share that room.
    bars_per_label = max(1, 2 * GIVEAWAYS_PER_LABEL // len(summaries))
    tokens: list[str] = []
    for number, summary in enumerate(summaries):
        for giveaway in summary.giveaways[:bars_per_label]:
            axes.barh(len(tokens), giveaway.share_inside - giveaway.share_outside, color=f"C{number}")
            tokens.append(giveaway.token[:MAX_TICK_LENGTH])
    title = "Giveaways" if tokens else "Giveaways: not written yet"
    axes.set(title=title, xlabel="Share of its texts less share of others", xlim=(0, 1))
    axes.set_yticks(range(len(tokens)), tokens)
    axes.invert_yaxis()


def draw_study(path: Path, rows: Sequence[StudyRow], treatments: Sequence[str], title: str) -> None:
    """A row for each data set: its accuracies, and its gains. The panels of a column share their axis."""
    with figure(path, (11, 1.2 + 2.5 * len(rows))) as canvas:
        panels = canvas.subplots(len(rows), 2, sharex="col", sharey=True, squeeze=False)
        for row, (left, right) in zip(rows, panels):
            draw_intervals(left, treatments, row.accuracies)
            draw_intervals(right, treatments, row.gains)
            left.set_title(row.title, loc="left")
            right.axvline(0, color="grey", linewidth=1)
        panels[-1, 0].set_xlabel("Accuracy")
        panels[-1, 1].set_xlabel("Gain over none, in points")
        canvas.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
        canvas.suptitle(f"{title}\nBars are 95% intervals.", fontsize=10)


def draw_swap(path: Path, accuracies: Mapping[str, Mapping[str, Interval]]) -> None:
    """`accuracies` is by test set, and then by model."""
    models = list(next(iter(accuracies.values())))
    series = {test_set: list(by_model.values()) for test_set, by_model in accuracies.items()}
    with figure(path, (8, 1.8 + 0.6 * len(models))) as canvas:
        axes = canvas.subplots()
        draw_intervals(axes, models, series)
        axes.axvline(0.5, color="grey", linewidth=1)
        axes.set(xlim=(-0.02, 1.02), xlabel="Accuracy with no treatment", title="When the cues are swapped")
        canvas.legend(loc="outside lower center", ncols=2)
