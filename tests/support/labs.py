"""What the labs' tests share. Commands run in this process, so that torch is imported once."""

import csv
import random
import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from coursekit.console import CourseError

LABS = Path(__file__).parents[2] / "solutions/labs"


def run_lab(file, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", [str(LABS / file), *map(str, arguments)])
        runpy.run_path(str(LABS / file), run_name="__main__")


def refusal(file, *arguments):
    """The one line with which a command stops."""
    with pytest.raises(SystemExit) as stop:
        run_lab(file, *arguments)
    assert str(stop.value).startswith("error: ")
    assert "\n" not in str(stop.value)
    return str(stop.value)


def usage_error(capsys, file, *arguments):
    """The one line with which a command refuses its arguments."""
    with pytest.raises(SystemExit) as stop:
        run_lab(file, *arguments)
    assert stop.value.code == 2
    [line] = capsys.readouterr().err.splitlines()
    return line


def modules_imported_by(file):
    """The modules that importing an answer file loads, as a grading worker does."""
    code = f"import runpy, sys; runpy.run_path({str(LABS / file)!r}); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return set(done.stdout.split())


@cache
def smallest_model():
    from coursekit.training.pretrained import load_pretrained

    name = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        load_pretrained(name)
    except CourseError as error:
        pytest.skip(f"needs a pretrained model: {error}")
    return name


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def synthetic_reviews(count, good=("great", "lovely"), bad=("awful", "horrible")):
    """Rows of text and label, in which one word decides."""
    rng = random.Random(0)
    things = ["train", "film", "soup", "day", "song", "phone", "shop", "game", "book", "park", "café", "show"]
    labels = ["good", "bad"] * (count // 2)
    return [[" ".join([*rng.sample(things, 3), rng.choice(good if each == "good" else bad)]), each] for each in labels]
