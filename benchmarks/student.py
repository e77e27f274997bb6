"""A student's loop on the real reviews: `check`, `pack`, `pytest` and the page about a model."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from timing import Row, seconds

ROOT = Path(__file__).resolve().parent.parent
AUTOGRADER = [sys.executable, "-m", "autograder"]
NO_FORK = 'import os; vars(os).pop("fork", None)\n'  # the answer is imported before the worker looks for it


def rows() -> Iterator[Row]:
    textbook = (ROOT / "solutions/parts/nb/textbook.py").read_text()
    with tempfile.TemporaryDirectory() as folder:
        bundle = Path(folder, "bundle.zip")
        seconds([*AUTOGRADER, "release", "--only", "nb", "--course", ROOT, "--out", bundle], 1)
        shutil.unpack_archive(bundle, folder)
        with chdir(Path(folder, "NB")):
            yield from _in_the_bundle(textbook)


def _in_the_bundle(textbook: str) -> Iterator[Row]:
    answer = Path("NaiveBayes.py")

    def afresh(*command: str, source: str = textbook, repeats: int = 2) -> float:
        times = []
        for _ in range(repeats):
            answer.write_text(source)
            shutil.rmtree("../.course/checks", ignore_errors=True)
            times.append(seconds(command, 1))
        return min(times)

    usual = afresh(sys.executable, str(ROOT / "benchmarks/peers/usual_harness.py"), "data/imdb")
    peer = "the usual harness's 10-fold runs"
    yield Row("A full `check` of Part 1", peer, usual, afresh(*AUTOGRADER, "check"), 3)
    yield Row("The same again, unchanged", "the target", 1, seconds([*AUTOGRADER, "check"]), 1)
    yield Row(
        "A full `check` with no `fork`", peer, usual, afresh(*AUTOGRADER, "check", source=textbook + NO_FORK), 1.8
    )
    quick = afresh(*AUTOGRADER, "check", "--quick", "--only", "nb.binary", repeats=5)
    yield Row("`check --quick` of one task", "the target", 1, quick, 1)
    yield Row("`pack`, with its quick checks", "the target", 2, afresh(*AUTOGRADER, "pack"), 1)
    one_test = afresh(sys.executable, "-m", "pytest", "-k", "small and binary")
    yield Row("`pytest` of one task on small examples", "the target", 2, one_test, 1)
    for flags in ([], ["-m"]):
        command = [sys.executable, answer.name, *flags]
        work = f"`{' '.join([answer.name, *flags])} --report`"
        yield Row(work, "three 10-fold runs", 3 * seconds(command), seconds([*command, "--report"]), 1)
