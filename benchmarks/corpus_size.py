"""Time and memory on a course's own corpus, at the usual size and at ten times that. It needs the real data.

The reviews are aclImdb's. A long one is three of one class, which gives the polarity set's length.
"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from coursekit import datasets
from coursekit.files import write_whole
from coursekit.reviews.corpus import LABELS, corpus_files
from coursekit.tables import write_table

ROOT = Path(__file__).resolve().parents[1]
SETTINGS = 'format = 2\nnb.corpus = "corpus.csv"\nnb.held_out = "held_out.csv"\n'
ANSWERS = {"key": ROOT / "NB/NaiveBayes.py", "textbook": ROOT / "solutions/parts/nb/textbook.py"}
HELD_OUT = 1000  # of each class


def texts_by_label() -> dict[str, list[str]]:
    """Without repeats, or near ones."""
    found = {}
    for match, content in corpus_files(datasets.fetch("aclimdb"), r"(?:aclImdb/)?test/(pos|neg)/.*"):
        text = content.decode()
        found["".join(filter(str.isalpha, text.lower()))[:100]] = (text, match[1])
    reviews = sorted(found.values())
    random.Random(0).shuffle(reviews)
    return {label: [text for text, own in reviews if own == label] for label in LABELS}


def write_course(folder: Path, texts: dict[str, list[str]], size: int, joined: int) -> None:
    rng = random.Random(0)
    corpus = []
    for label in LABELS:
        given = texts[label][HELD_OUT:]
        corpus += [(" ".join([text, *rng.sample(given, joined)]), label) for text in given[: size // 2]]
    held_out = [(text, label) for label in LABELS for text in texts[label][:HELD_OUT]]
    write_table(folder / "corpus.csv", ["text", "label"], corpus, guard=False)
    write_table(folder / "held_out.csv", ["text", "label"], held_out, guard=False)
    write_whole(folder / "course.toml", SETTINGS)


def measured(course: Path, name: str) -> str:
    """The seconds, and the most memory that the grader and its workers held together. A skeleton only makes the key."""
    write_whole(course / name / "NaiveBayes.py", ANSWERS[name].read_bytes())
    command = [sys.executable, "-m", "autograder", "grade", name, "--out", f"{name}-out", "--only", "nb"]
    start = time.perf_counter()
    grader = psutil.Popen(command, cwd=course, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    most = 0
    while grader.poll() is None:
        with suppress(psutil.Error):
            most = max(most, sum(process.memory_full_info().pss for process in [grader, *grader.children(True)]))
        time.sleep(0.5)
    _, row = (course / f"{name}-out/grades.csv").read_text().splitlines()
    return f"{name}: {time.perf_counter() - start:.0f} s, {most >> 20} MB, {row.split(',')[2]} points"


def main() -> None:
    texts = texts_by_label()
    for joined, length in ((0, "short"), (2, "long")):
        for size in (2000, 20_000):
            with tempfile.TemporaryDirectory() as folder:
                write_course(Path(folder), texts, size, joined)
                print(
                    f"{size:,} {length} reviews.",
                    *(measured(Path(folder), name) for name in ANSWERS),
                    sep="  ",
                    flush=True,
                )


if __name__ == "__main__":
    main()
