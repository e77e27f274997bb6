"""Reading GloVe vectors in each of their usual file formats."""

import gzip
import io
import pickle
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from coursekit.console import CourseError, progress

DIMENSIONS = 100  # of the table that the course uses
Vectors = dict[str, NDArray[np.float32]]


def read_vectors(path: Path, words: Collection[str], dimensions: int) -> Vectors:
    """The vectors of those `words` that the file has: Stanford's text or zip, gensim's gzip, or torchtext's .pt."""
    try:
        if path.suffix.lower() == ".pt":
            vectors = _from_torchtext(path, words, dimensions)
        else:
            vectors = _from_text(path, words, dimensions)
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is not a GloVe table: it is not UTF-8 text.") from error
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise CourseError(f"{path} is damaged or incomplete ({error}). Download it again.") from error
    if not vectors:
        raise CourseError(f"{path} has no vector for any word of the tweets.")
    return vectors


def _from_text(path: Path, words: Collection[str], dimensions: int) -> Vectors:
    """Read one line at a time, since the whole table is 1 GB. A line is a word and then its numbers."""
    vectors: Vectors = {}
    # Only a space ends a word and only a line feed ends a line: some of GloVe's words are other white space.
    with _open_table(path, dimensions) as stream, io.TextIOWrapper(stream, "utf-8-sig", newline="\n") as lines:
        for line_number, line in enumerate(progress(lines, "Reading GloVe"), start=1):
            word, _, rest = line.partition(" ")
            # The first line is always parsed, so that a table of the wrong size is refused at once.
            if line_number > 1 and word not in words:
                continue
            if line.isspace():
                continue
            values = rest.split()
            if line_number == 1 and word.isdigit() and len(values) == 1:  # gensim's header: the count and the size
                continue
            vector = _parse_vector(f"{path}, line {line_number}", word, values, dimensions)
            if word in words and word not in vectors:
                vectors[word] = vector
    return vectors


def _parse_vector(place: str, word: str, values: list[str], dimensions: int) -> NDArray[np.float32]:
    _check_size(place, len(values), dimensions)
    try:
        return np.asarray_chkfinite(values, dtype=np.float32)
    except ValueError as error:
        raise CourseError(f"{place}: {word[:40]!r} has a value that is not a number.") from error


@contextmanager
def _open_table(path: Path, dimensions: int) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """The bytes of a text table, whether or not it is compressed."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            name = _table_name(path, archive, dimensions)
            with archive.open(name) as member:
                yield member
    elif suffix == ".gz":
        with gzip.open(path) as stream:
            yield stream
    else:
        with path.open("rb") as file:
            yield file


def _table_name(path: Path, archive: zipfile.ZipFile, dimensions: int) -> str:
    """Stanford's zip holds a table for each size. Return the name of the one that is needed."""
    visible_names = [name for name in archive.namelist() if not Path(name).name.startswith(".")]
    for name in visible_names:
        if name.endswith(f".{dimensions}d.txt"):
            return name
    raise CourseError(f"{path} has no {dimensions}-dimensional table. It holds: {', '.join(visible_names)[:200]}")


def _from_torchtext(path: Path, words: Collection[str], dimensions: int) -> Vectors:
    import torch  # slow to import, and no other form needs it

    try:
        table_words, _, matrix, size = torch.load(path, weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, ValueError, TypeError) as error:
        raise CourseError(f"{path} is not a table of vectors that torchtext saved.") from error
    _check_size(str(path), size, dimensions)

    vectors: Vectors = {}
    for row, word in enumerate(table_words):
        if word in words:
            vectors[word] = matrix[row].numpy().copy()  # a view would keep the whole table in memory
    return vectors


def _check_size(place: str, size: int, dimensions: int) -> None:
    if size != dimensions:
        raise CourseError(f"{place}: the vectors have {size} dimensions, but {dimensions} are needed.")
