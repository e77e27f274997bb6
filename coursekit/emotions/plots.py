"""The two plots that main.py saves."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from coursekit.emotions.tweets import LABELS
from coursekit.metrics import confusion_matrix
from coursekit.plots import draw_confusion, draw_curves, figure


def save_confusion_matrix(path: Path, gold: Sequence[int], predicted: Sequence[int], title: str) -> None:
    """Draw how often each emotion of the tweets was given each label."""
    counts = confusion_matrix(gold, predicted, len(LABELS))
    with figure(path, (5.2, 4.6)) as canvas:
        draw_confusion(canvas.subplots(), counts, LABELS, title)


def save_loss_curves(path: Path, curves: Mapping[str, Sequence[float]]) -> None:
    """Draw a line for each named set, through its mean loss in each epoch."""
    with figure(path) as canvas:
        draw_curves(canvas.subplots(), curves, "Mean loss of a batch")
