"""What each tool spends on a submission that itself does next to nothing, and how soon our commands start."""

import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterator
from pathlib import Path

from timing import Row, seconds

from coursekit.files import write_whole

ROOT = Path(__file__).resolve().parent.parent
OTTER = ROOT / ".venv-otter"  # it pins many packages, so it is kept apart
CLASS_SIZE = 20
ANSWER = (
    "class NaiveBayes:\n    def addDocument(self, label, words): pass\n    def classify(self, words): return 'pos'\n"
)
TEST = """
from otter.test_files import test_case
OK_FORMAT = False
name = "nb"
@test_case(points=1)
def test_answers(NaiveBayes):
    assert NaiveBayes().classify(["fun"]) == "pos"
"""


def rows() -> Iterator[Row]:
    if not (otter := OTTER / "bin/otter").exists():
        venv.create(OTTER, with_pip=True)
        subprocess.run([OTTER / "bin/pip", "install", "--quiet", "otter-grader", "ipykernel"], check=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(CLASS_SIZE):
            write_whole(folder / f"class/{number}/NaiveBayes.py", f"{ANSWER}# {number}\n")
            write_whole(
                folder / f"stubs/{number}/NaiveBayes.py", f"{(ROOT / 'NB/NaiveBayes.py').read_text()}# {number}\n"
            )
        write_whole(folder / "tests/nb.py", TEST)
        subprocess.run([otter, "generate"], cwd=folder, check=True, capture_output=True)
        peer = seconds([otter, "run", "-a", folder / "autograder.zip", "-o", folder, folder / "class/0/NaiveBayes.py"])
        grade: list[str | Path] = [
            sys.executable,
            "-m",
            "autograder",
            "grade",
            "--course",
            ROOT,
            "--only=nb",
            "--jobs=1",
        ]
        seconds([*grade, folder / "class/0", "--out", folder / "first"], 1)  # makes the key
        for answers, work in (
            ("stubs", "an answer of stubs"),
            ("class", "a constant answer, with its run on the corpus"),
        ):
            ours = seconds([*grade, folder / answers, "--out", folder / f"{answers}-out"], 1) / CLASS_SIZE
            yield Row(f"Each of {CLASS_SIZE}, on one core: {work}", "otter run, one test, no container", peer, ours, 10)
    yield Row("autograder --help", "the target", 0.3, seconds([sys.executable, "-m", "autograder", "--help"]), 1)
    yield Row(
        "NaiveBayes.py -h", "the target", 0.3, seconds([sys.executable, ROOT / "solutions/NB/NaiveBayes.py", "-h"]), 1
    )
