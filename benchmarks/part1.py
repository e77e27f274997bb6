"""The reference against scikit-learn, and grading a class against the usual harness, on the real reviews."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import Row, seconds

from autograder.course.course import Course
from autograder.course.key_makers import student_files
from autograder.course.keys import load_key
from autograder.course.privacy import confine
from autograder.course.starter import load_starter
from autograder.sandbox.process import usable_cores
from coursekit.files import write_whole

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "benchmarks/peers"
CLASS_SIZE = 2


def accuracy(command: list[str | Path]) -> str:
    return re.findall(r"Accuracy: (0\.\d{4})", subprocess.run(command, capture_output=True, text=True).stdout)[-1]


def rows() -> Iterator[Row]:
    course = Course(ROOT)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        part = course.parts["nb"]
        for file, content in student_files(course, part).items():
            write_whole(folder / file, content)
        key = load_key(course, load_starter(course, part), confine(course))
        for index, review in enumerate(key.hidden.held_out):
            write_whole(folder / "held-out" / review.label / f"{index}.txt", review.text)
        reviews = folder / "NB/data/imdb"
        for flags, model, peer_name in (([], "plain", "MultinomialNB"), (["-m"], "nbsvm", "NBSVM")):
            ours: list[str | Path] = [sys.executable, ROOT / "solutions/NB/NaiveBayes.py", *flags, reviews]
            peer: list[str | Path] = [sys.executable, PEERS / "scikit.py", model, reviews]
            work = f"{' '.join(['NaiveBayes.py', *flags])} ({accuracy(ours)})"
            yield Row(work, f"scikit-learn {peer_name} ({accuracy(peer)})", seconds(peer, 5), seconds(ours, 5), 2)
        textbook = (ROOT / "solutions/parts/nb/textbook.py").read_text()
        usual = textbook.replace("from coursekit.reviews.classifier", "from usual_starter")
        for starter, source in (("the usual starter code", usual), ("our skeleton", textbook)):
            times = grade_class(folder, source, usable_cores(course.settings.limits))
            yield Row(f"Grading {CLASS_SIZE} answers on {starter}", "gradescope-utils", *times, 2)


def grade_class(folder: Path, source: str, jobs: int) -> tuple[float, float]:
    students = [folder / "class" / str(number) for number in range(CLASS_SIZE)]
    for student in students:  # each differs, so that none is taken from the cache
        write_whole(student / "NaiveBayes.py", f"import sys; sys.path.append('.')\n{source}# {student.name}\n")
        shutil.copy(PEERS / "usual_starter.py", student)
        shutil.copytree(ROOT / "NB/data", student / "data", dirs_exist_ok=True)
    harness: list[str | Path] = [
        sys.executable,
        PEERS / "usual_harness.py",
        folder / "NB/data/imdb",
        folder / "held-out",
    ]

    def usual() -> None:
        with ThreadPoolExecutor(jobs) as pool:
            list(
                pool.map(
                    lambda student: subprocess.run(harness, cwd=student, check=True, capture_output=True), students
                )
            )

    shutil.rmtree(folder / "out", ignore_errors=True)
    grade: list[str | Path] = [sys.executable, "-m", "autograder", "grade", folder / "class", "--out", folder / "out"]
    return seconds(usual, 1), seconds([*grade, "--only=nb", "--course", ROOT], 1)
