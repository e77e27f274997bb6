"""Loading labelled texts from Sentiment140, ISOT or the user's own CSV file."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

from coursekit.console import CourseError, warn
from coursekit.corpora.labelled import LabelledTexts
from coursekit.corpora.layout import Layout
from coursekit.corpora.reading import read_columns
from coursekit.datasets import fetch

MAX_CLASSES = 50
MIN_PER_CLASS = 10
ISOT_FILES = {"fake": "Fake.csv", "true": "True.csv"}  # by label
WHOLE_NUMBER_WITH_ZEROS = re.compile(r"^(-?\d+)\.0+$")

Row = tuple[str, str]  # a text and its label


def load_corpus(source: str, layout: Layout) -> LabelledTexts:
    """The texts of `source`: "sentiment140", "isot" or a path. Empty and repeated texts are left out."""
    if source == "isot":
        name = source
        rows = _read_isot(fetch(source))
    elif source == "sentiment140":
        name = source
        rows = _read_labelled(fetch(source), Layout())
    else:
        name = Path(source).name
        rows = _read_labelled(Path(source), layout)

    label_of = _distinct_texts(name, rows)
    classes = _checked_classes(name, Counter(label_of.values()))
    labels = [classes.index(label) for label in label_of.values()]
    return LabelledTexts(name=name, texts=list(label_of), labels=labels, classes=classes)


def _read_labelled(path: Path, layout: Layout) -> list[Row]:
    columns = layout.columns("text", "label")
    if len(columns) < 2:
        raise CourseError("the text and the label must be in different columns.")
    rows = []
    first_spelling: dict[str, str] = {}
    for line, (text, typed_label) in read_columns(path, columns, layout.encoding):
        # "Positive " and "positive" are one class, and so are "1.0" and "1".
        label = unicodedata.normalize("NFKC", typed_label).strip()
        label = WHOLE_NUMBER_WITH_ZEROS.sub(r"\1", label)
        label = first_spelling.setdefault(label.casefold(), label)
        if text.strip() and not label:
            raise CourseError(f"{path}, line {line}: the label is empty. Give it one, or delete the row.")
        rows.append((text, label))
    return rows


def _read_isot(location: Path) -> list[Row]:
    """`location` is the zip, or one of the two unpacked files."""
    rows = []
    for label, file_name in ISOT_FILES.items():
        path = location if location.suffix == ".zip" else location.with_name(file_name)
        # Only the article is read, because the columns `subject` and `date` give the label away.
        for _, (text,) in read_columns(path, {"text": ()}, member=file_name):
            rows.append((text, label))
    return rows


def _distinct_texts(name: str, rows: list[Row]) -> dict[str, str]:
    """The first label of each distinct text. A repeated text could otherwise be in both training and test sets."""
    label_of: dict[str, str] = {}
    empty = 0
    for text, label in rows:
        single_spaced = " ".join(text.split())
        if single_spaced:
            label_of.setdefault(single_spaced, label)
        else:
            empty += 1
    repeats = len(rows) - len(label_of) - empty
    if empty or repeats:
        warn(f"{name}: left out {empty:,} empty texts and {repeats:,} repeats, of {len(rows):,} rows.")
    return label_of


def _checked_classes(name: str, label_counts: Counter[str]) -> list[str]:
    """The labels in alphabetical order. Raises CourseError unless a classifier can be trained on them."""
    if not label_counts:
        raise CourseError(f"{name} has no row with a text.")
    if not 2 <= len(label_counts) <= MAX_CLASSES:
        raise CourseError(
            f"{name} needs 2 to {MAX_CLASSES} different labels, and has {len(label_counts):,}. Check --label-column."
        )
    rarest, count = label_counts.most_common()[-1]
    if count < MIN_PER_CLASS:
        raise CourseError(f"{name}: each label needs {MIN_PER_CLASS} different texts, and {rarest!r} has {count}.")
    return sorted(label_counts, key=str.casefold)
