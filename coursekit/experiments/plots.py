"""Drawing intervals, a row for each."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from coursekit.metrics import Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MARKERS = ("o", "s")
SERIES_GAP = 0.25  # of a row's height


def draw_intervals(axes: "Axes", rows: Sequence[str], series: Mapping[str, Sequence[Interval]]) -> None:
    """Each of one or two series has an interval for each row. The first row is at the top."""
    for number, (name, intervals) in enumerate(series.items()):
        colour = f"C{number}"
        heights = np.arange(len(rows)) + SERIES_GAP * (number - (len(series) - 1) / 2)
        values, lows, highs = zip(*intervals)
        axes.hlines(heights, lows, highs, colour)
        axes.plot(values, heights, color=colour, marker=MARKERS[number], linestyle="none", label=name)
    axes.set_yticks(range(len(rows)), rows)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(axis="x", alpha=0.3)
