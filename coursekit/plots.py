"""Figures that are saved to a file and need no display."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from coursekit.files import replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@contextmanager
def figure(path: Path, size: tuple[float, float] = (6.4, 4.0)) -> Iterator["Figure"]:
    """Yield an empty figure, `size` inches large, and save it when the block ends."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    # Tweets hold dollar signs, which are not mathematics, and emoji, which the font may lack.
    with rc_context({"text.parse_math": False, "text.usetex": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        canvas = Figure(figsize=size, dpi=130, layout="constrained")
        yield canvas
        with replacing(path) as draft:
            canvas.savefig(draft)


def draw_curves(axes: "Axes", curves: Mapping[str, Sequence[float]], measure: str = "Loss") -> None:
    """One line for each named series, with a value for each epoch."""
    from matplotlib.ticker import MaxNLocator

    for name, values in curves.items():
        axes.plot(range(1, len(values) + 1), values, marker="o", markersize=4, label=name)
    axes.set(xlabel="Epoch", ylabel=measure)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid(alpha=0.3)
    axes.legend()


def draw_confusion(axes: "Axes", counts: NDArray[np.int64], labels: Sequence[str], title: str = "") -> None:
    """Counts, shaded by their share of the true class so that a rare class is as easy to read as a common one."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), count in np.ndenumerate(counts):
        share = shares[row, column]
        colour = "white" if share > 0.6 else "black"
        axes.text(column, row, f"{count:,}\n{share:.0%}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(labels)), labels)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel="Predicted", ylabel="True", title=title)
