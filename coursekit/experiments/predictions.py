"""The file of texts that --predict names, and the copy of it with labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from numpy.typing import NDArray

from coursekit.console import CourseError, info
from coursekit.corpora.layout import Layout
from coursekit.corpora.reading import open_texts
from coursekit.tables import write_table


@dataclass(frozen=True, kw_only=True)
class UnlabelledFile:
    header: list[str]
    rows: list[list[str]]  # every cell, as it was read
    texts: list[str]  # each row's text, with single spaces


def read_unlabelled(path: Path, layout: Layout) -> UnlabelledFile:
    with open_texts(path, layout.columns("text"), layout.encoding) as table:
        rows = [cells[: len(table.header)] for _, cells in table.rows]
    if not rows:
        raise CourseError(f"{path} has no rows to label.")
    [text_position] = table.position.values()
    texts = [" ".join(row[text_position].split()) for row in rows]
    return UnlabelledFile(header=table.header, rows=rows, texts=texts)


def write_predictions(
    path: Path, unlabelled: UnlabelledFile, probabilities: Mapping[str, NDArray], classes: list[str]
) -> None:
    """Write the file's rows and columns, then each model's label and its probability. A row with no text gets none.

    `probabilities` has an array of shape (rows, classes) under each model's name.
    """
    header = list(unlabelled.header)
    for model in probabilities:
        header += [f"{model}_label", f"{model}_probability"]

    rows = []
    for number, text in enumerate(unlabelled.texts):
        row = list(unlabelled.rows[number])
        for model_probabilities in probabilities.values():
            by_class = model_probabilities[number]
            if text:
                row += [classes[by_class.argmax()], f"{by_class.max():.4f}"]
            else:
                row += ["", ""]
        rows.append(row)
    write_table(path, header, rows)
    info(f"Wrote {len(rows):,} rows to {path}; {unlabelled.texts.count(''):,} have no text, and so no label")
