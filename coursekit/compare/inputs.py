"""The kinds of input that a network with its own embeddings is trained on. Each differs from LEARNED in one thing."""

import re
import runpy
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from coursekit import datasets
from coursekit.compare.options import CompareOptions
from coursekit.console import is_written, warn
from coursekit.corpora.labelled import Splits
from coursekit.glove import DIMENSIONS, Vectors, read_vectors
from coursekit.text.tokens import tokenize

# As the report names them.
LEARNED = "learned"
ENCODER = "encoder"
CONTROL = "learned, other seeds"  # any gain that this shows is noise
CASED = "learned, case kept"
NO_HASHTAGS = "learned, hashtags deleted"
GLOVE = "GloVe"
LIGHT = "learned, light cleaning"
HEAVY = "learned, heavy cleaning"
HEAVY_WITH_NEGATORS = "learned, heavy cleaning, negators kept"

CLEANING_LAB = Path("../cleaning/cleaning.py")  # from this lab's answer file


@dataclass(frozen=True)
class Input:
    prepare: Callable[[str], str] = str.lower
    vectors: Vectors | None = None  # that the embeddings start from


def variations(options: CompareOptions, splits: Splits) -> dict[str, Input]:
    """All but LEARNED and ENCODER. Those that need GloVe or the cleaning lab are left out if it is not here."""
    inputs = {CONTROL: Input(), CASED: Input(str), NO_HASHTAGS: Input(_without_hashtags)}
    return inputs | _glove(options.glove, splits.train.texts) | _cleaned(options.cleaners, splits.texts)


def _without_hashtags(text: str) -> str:
    return re.sub(r"#\w+", " ", text.lower())


def _glove(named: Path | None, training_texts: list[str]) -> dict[str, Input]:
    path = named or datasets.find("glove")
    if not path:
        warn("GloVe is left out. `autograder data glove` fetches it (406 MB), or name your copy with --glove.")
        return {}
    words = {token for text in training_texts for token in tokenize(text.lower())}
    return {GLOVE: Input(vectors=read_vectors(path, words, DIMENSIONS))}


def _cleaned(named: Path | None, texts: list[str]) -> dict[str, Input]:
    path = named or Path(sys.argv[0]).resolve().parent / CLEANING_LAB
    if not named and not path.exists():
        return {}
    try:
        inputs = _inputs_from(runpy.run_path(str(path)), texts)
    except Exception as error:  # a fault in that lab must not stop this one
        warn(f"The cleaners are left out, since {path} fails: {type(error).__name__}: {error}")
        return {}
    if not inputs:
        warn(f"Write the cleaners in {path.name}, and their effect will be measured too.")
    return inputs


def _inputs_from(cleaning_lab: dict[str, Any], texts: list[str]) -> dict[str, Input]:
    """Each cleaner is run on every text now, so that it cannot fail after minutes of training."""
    clean_light = cleaning_lab["clean_light"]
    clean_heavy = cleaning_lab["clean_heavy"]
    cleaners = {LIGHT: clean_light, HEAVY: clean_heavy, HEAVY_WITH_NEGATORS: partial(clean_heavy, keep_negators=True)}
    inputs = {}
    for input_kind, clean in cleaners.items():
        if is_written(clean, "rain"):
            cleaned = {text: clean(text).lower() for text in texts}
            inputs[input_kind] = Input(cleaned.__getitem__)
    return inputs
