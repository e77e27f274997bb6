"""Running the real commands, and building the submissions that tests give them."""

import csv
import io
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import pytest

from autograder.course.course import Course
from autograder.course.keys import load_key
from autograder.course.migrations import FORMAT
from autograder.course.privacy import confine_if_possible
from autograder.course.starter import load_starter
from autograder.grading.pipeline import Pipeline
from autograder.intake.submission import read_submission
from autograder.sandbox import process
from autograder.sandbox.sandbox import Sandbox
from coursekit.files import write_whole
from support.forked_workers import launch_quickly

ROOT = Path(__file__).resolve().parents[2]
NB = "NB/NaiveBayes.py"
TEXTBOOK = (ROOT / "solutions/parts/nb/textbook.py").read_text()
PARTS = Course(ROOT).parts


def run(*arguments, ok=True, python=sys.executable, **options):
    """Run Python. A command that should fail must say why in a line or so, with no traceback."""
    if python != sys.executable:  # another installation must stand on its own
        options["env"] = {name: value for name, value in options.get("env", os.environ).items() if name != "PYTHONPATH"}
    done = subprocess.run([python, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def autograder(*arguments, **options):
    return run("-m", "autograder", *arguments, **options)


def make_course(folder, settings="", synthetic=True, like=None, format=FORMAT):
    write_whole(folder / "course.toml", f"format = {format}\nsynthetic = {str(synthetic).lower()}\n{settings}")
    if like:
        (folder / ".course").exists() or (folder / ".course").symlink_to(like / ".course")
    else:
        write_whole(folder / ".course/secret", "for tests")
    return folder


def load(course, part="nb"):
    """A course's key."""
    course = Course(course)
    return load_key(course, load_starter(course, course.parts[part]), confine_if_possible(course))


def copy_key(course, other):
    """Spare `other`, which has the same secret, the ten seconds that Part 1's key takes."""
    name = f".course/keys/nb-{load(course).id}.key"
    write_whole(other / name, (course / name).read_bytes())
    return other


def write_files(folder, files):
    for name, content in files.items():
        write_whole(folder / name, content)
    return folder


def zipped(files, method=zipfile.ZIP_DEFLATED, modified_at=None):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name, modified_at.timetuple()[:6]) if modified_at else name
            archive.writestr(member, data, method)
    return content.getvalue()


def with_header(archive, method=8, flags=0):
    """A zip of one short file, relabelled. With no long repeats, Deflate's bytes are Deflate64's too."""
    content = bytearray(archive)
    for start in (6, content.rindex(b"PK\x01\x02") + 8):
        content[start : start + 4] = struct.pack("<HH", flags, method)
    return bytes(content)


def reviews_csv(reviews):
    """Synthetic reviews as an instructor's file has them: with capitals, and with punctuation against the words."""
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["text", "label"])
    for review in reviews:
        writer.writerow([" ".join(review.words).replace(" ,", ",").replace(" .", ".").capitalize(), review.classifier])
    return table.getvalue()


def pdf_text(path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext, from poppler-utils")
    return " ".join(
        subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, encoding="utf-8").stdout.split()
    )


def stub(mark=""):
    """A submission that is graded in a moment. `mark` makes it distinct, and shows in its feedback."""
    return f"class NaiveBayes:\n    raise ValueError({mark!r})\n"


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def grade(path, out, course, *options, only="nb", **process):
    """Run `autograder grade`. Returns the rows of grades.csv by submission, each with its result.json as "result"."""
    autograder("grade", path, "--out", out, "--course", course, "--only", only, "--unconfined", *options, **process)
    rows = {row["submission"].removeprefix("'"): row for row in read_csv(out / "grades.csv")}
    return {name: row | {"result": json.loads((out / name / "result.json").read_bytes())} for name, row in rows.items()}


@cache
def _pipeline(course, part_name, public_only):
    own = Course(course)
    return Pipeline(own, [own.parts[part_name]], Sandbox(), public_only=public_only)


def judge_in(course, files, *task_ids, public_only=False):
    """Grade some tasks of one part, in this process. Returns the scored tasks by id."""
    pipeline = _pipeline(course, task_ids[0].partition(".")[0], public_only)
    [part] = pipeline.parts
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(part, "tasks", [task for task in part.tasks if task.id in task_ids])
        if sys.platform == "linux":
            patch.setattr(process, "launch", launch_quickly)
        result = pipeline.grade(read_submission(write_files(Path(folder), files))).result
    assert not result.parts[part.name].fault, result.parts[part.name].fault
    return {task.id: task for task in result.tasks if task.id in task_ids}


def findings(row, task, kinds=("mistake", "error")):
    """The ids of one task's findings."""
    verdict = next(own["verdict"] for own in row["result"]["tasks"] if own["id"] == task)
    return {found["id"] for found in verdict.get("findings", []) if found.get("kind", "mistake") in kinds}


def edit(source, *edits):
    for old, new in edits:
        assert old in source, f"no longer in the source: {old!r}"
        source = source.replace(old, new)
    return source


def reference_files(part_name):
    """The reference's answer files, by path, in the part's own order."""
    return {name: (ROOT / "solutions" / name).read_text(encoding="utf-8") for name in PARTS[part_name].files}


def begun_skeletons(part_name):
    """The skeletons, changed just enough to be graded."""
    return {name: (ROOT / name).read_text(encoding="utf-8") + "\n# begun\n" for name in PARTS[part_name].files}


def finding_ids(task, kinds=("mistake", "error")):
    """As `findings`, for a task that the `judge` fixture scored."""
    return {found.id for found in task.verdict.findings if found.kind in kinds}
