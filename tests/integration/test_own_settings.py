"""Skipped tasks, bonus parts, packages, assignments and the proof before a release."""

import json
import re
import shutil
import zipfile

import pytest
from support.classroom import answer, network
from support.commands import (
    NB,
    PARTS,
    ROOT,
    TEXTBOOK,
    autograder,
    edit,
    finding_ids,
    grade,
    judge_in,
    make_course,
    pdf_text,
    write_files,
)

from autograder.bundles.handout import build_handout
from autograder.course.course import Course
from autograder.course.packages import Package, read_package
from autograder.course.starter import load_starter
from coursekit.console import CourseError

# The tests of the added part make keys, and must not push each other's out of the shared course.
pytestmark = pytest.mark.xdist_group("own settings")
TWO = """
due = 2027-01-01T00:00:00Z
assignments.hw1 = { title = "First", parts = ["nb"], due = 2027-02-01T00:00:00Z, late.percent_per_day = 5 }
assignments.hw2 = { title = "Second", parts = ["rnn"] }
"""


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('nb.skip = ["signal"]', "there is no task 'signal'"),
        ('nb.skip = "binary"', "nb.skip: Expected `array`"),
        ('nb.skip = ["multinomial"]', "nb.stopwords runs the code of nb.multinomial"),
        ('rnn.skip = ["model", "training", "score"]', "no task is left"),
        ('nb.packages = ["numpy, nltk"]', "is not one package"),
        ('nb.packages = ["--index-url=x"]', "is not one package"),
        ('nb.packages = ["math"]', "standard library"),
        ('assignments.a = { title = "A", parts = ["bn"] }', "no part 'bn'"),
        ('assignments.a = { parts = ["nb"] }', "assignments.a: missing required field `title`"),
        (TWO.replace("Second", "First"), "another has this title"),
        ('competition.figure = "nb.best:acuracy"', "there is no figure 'acuracy'"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, settings, cause):
    with pytest.raises(CourseError, match=cause):
        Course(make_course(tmp_path, settings))


def test_a_skipped_task_leaves_the_handout_and_the_total(tmp_path):
    make_course(tmp_path, 'nb.skip = ["nb.best", "Binary"]\nnb.packages = ["sklearn"]')
    autograder("handout", "--out", "x.pdf", cwd=tmp_path)
    text = pdf_text(tmp_path / "x.pdf")
    assert "Total, before a bonus of up to 20 50" in text and "Naive Bayes: scikit-learn" in text
    assert "nb.signal_words" in text and "Jurafsky" in text
    assert not [words for words in ("nb.best", "nb.binary", "TA model", "naiveBayesBool", " -m ") if words in text]


def test_without_the_binary_task_the_best_model_need_only_beat_the_plain(course, tmp_path):
    own = make_course(tmp_path, 'nb.skip = ["binary"]', like=course)
    tasks = judge_in(own, {NB: TEXTBOOK}, "nb.multinomial", "nb.best")
    assert tasks["nb.best"].verdict.goals["beats_own"].bar == tasks["nb.multinomial"].verdict.figures["cv_accuracy"]


def test_a_task_skipped_in_mid_term_leaves_the_gradebook_and_its_decisions_wait(room):
    room.grade({f"ann/{NB}": answer(100), f"bo/{NB}": answer(0)})
    room.decide('[bo]\nreason = "x"\npoints.nb.binary = 7')
    room.configure('competition.points = 0\nnb.skip = ["binary"]')
    assert room.grade() == {"ann": "80", "bo": "0"} and "nb.binary" not in room.table()[0]
    room.configure("competition.points = 0")
    assert room.grade() == {"ann": "100", "bo": "7"}


@pytest.mark.parametrize(
    ("settings", "only", "most"), [("", "nb,rnn", "100"), ("rnn.bonus = false", "nb,rnn", "120"), ("", "rnn", "20")]
)
def test_a_bonus_is_not_in_the_maximum(room, settings, only, most):
    room.configure(settings)
    room.grade(room.save("ann", {NB: answer(90), **network(20)}), only=only)
    [row] = room.table()
    assert row["max_total"] == most
    assert f"Total: {row['total']} of {most}" in (room.out / "ann/feedback.html").read_text()


def test_each_assignment_has_its_own_title_dates_and_gradebook(room):
    room.configure(TWO)
    first = Course(room.course, assignment="hw1")
    assert (first.settings.due.month, first.settings.late.percent_per_day, first.enabled) == (2, 5, ["nb"])
    work = room.save("ann", {NB: answer(90), **network(15)})
    with pytest.raises(SystemExit, match="--assignment"):
        room.grade(work, only="")
    assert room.grade(work, "--assignment", "hw2", only="") == {"ann": "15"}
    assert room.grade(work, only="") == {"ann": "15"}  # the folder remembers
    with pytest.raises(SystemExit, match="the gradebook of 'Second'"):
        room.grade(work, "--assignment", "hw1", only="")
    with pytest.raises(SystemExit, match="nb is not a part of the assignment hw2"):
        room.grade(work, only="nb")
    assert "--assignment" in autograder("release", "--out", "all.zip", cwd=room.course, ok=False).stderr


def test_a_package_has_one_meaning_under_either_name():
    assert read_package("sklearn", "") == read_package("Scikit_Learn", "") == Package("scikit-learn", "", "sklearn")
    assert read_package("some-thing >= 2.1:Thing", "") == Package("some-thing", ">=2.1", "Thing")


# msgspec is even loaded in the worker. The last is installed nowhere.
@pytest.mark.parametrize("package", ["msgspec", "jinja2", "nowhere"])
@pytest.mark.parametrize(
    "use",
    [
        "import {0}.x; {0}.y",
        "from {0} import y; y()",
        "import helper",
        "__import__('{0}')",
        "import importlib; importlib.import_module('{0}')",
    ],
)
def test_an_unlisted_package_is_named_alike_whatever_is_installed(judge, package, use):
    files = {NB: f"{use.format(package)}\n{TEXTBOOK}", "NB/helper.py": f"import {package}\n{package}.y"}
    [finding] = judge(files, "nb.signal_words")["nb.signal_words"].verdict.findings
    assert finding.title == f"The code imports {package}, which this part does not allow"
    assert finding.help.startswith("It allows the standard library, numpy and nltk.") and finding.line


def test_listed_packages_own_modules_and_fallbacks_work(course, tmp_path):
    opening = """
import importlib.util, sys, jinja2, tools.words
sys.path.append("lib")
import deeper
assert jinja2.Template("x").render() and tools.words.N == deeper.N
assert importlib.util.find_spec("yaml") is None
try:
    import yaml
    raise ValueError
except ImportError:
    pass
"""
    own = make_course(tmp_path, 'nb.packages = ["jinja2"]', like=course)
    files = {NB: opening + TEXTBOOK, "NB/tools/words.py": "N = 1", "NB/lib/deeper.py": "N = 1"}
    assert not finding_ids(judge_in(own, files, "nb.signal_words")["nb.signal_words"])
    write_files(tmp_path / "work", files)
    [warning] = autograder("pack", "work", "--only", "nb", cwd=tmp_path).stderr.splitlines()
    assert "line 8: The code imports yaml, which this part does not allow" in warning


def test_a_listed_package_that_is_not_installed_costs_nobody_a_point(course, tmp_path):
    own = write_files(make_course(tmp_path, 'nb.packages = ["nowhere"]', like=course), {f"one/{NB}": TEXTBOOK})
    refusal = autograder("grade", "one", "--out", "out", "--only", "nb", "--unconfined", cwd=own, ok=False).stderr
    assert "pip install nowhere" in refusal and not (own / "out/grades.csv").exists()


@pytest.fixture(scope="module")
def logreg(course, tmp_path_factory):
    """A course with the added part. Its keys are the shared course's."""
    folder = make_course(tmp_path_factory.mktemp("logreg"), like=course)
    autograder("init", folder, "--with", "logreg")
    return folder


@pytest.mark.parametrize("command", ["release", "gradescope"])
def test_a_release_names_each_task_that_fails_its_proof(logreg, tmp_path, command):
    own = shutil.copytree(logreg, tmp_path / "own", symlinks=True)
    reference = own / "solutions/LR/logreg.py"
    given_away = (
        "    # BEGIN SOLUTION logreg.sigmoid\n",
        "    return 1 / (1 + np.exp(-z))\n    # BEGIN SOLUTION logreg.sigmoid\n",
    )
    source = edit(reference.read_text(), ("EPOCHS = 20", "EPOCHS = 0"), given_away)
    reference.write_text(source.replace("1 / (1 + np.exp(-z))", "0.5 + np.tanh(z / 2) / 2", 1))
    key_maker = own / "solutions/parts/logreg/make_key.py"
    key_maker.write_text(key_maker.read_text() + '\nMISTAKES["sigmoid"] = {}\n')
    autograder("skeletons", "--only", "logreg", cwd=own)
    refusal = autograder(command, "--only", "logreg", "--out", "x.zip", cwd=own, ok=False).stderr
    assert "the reference earns 0 of 5 in logreg.training (Does as well as plain Naive Bayes" in refusal
    assert "the skeleton earns 3 of 3 in logreg.sigmoid" in refusal and not (own / "x.zip").exists()


def test_each_named_mistake_of_the_added_part_is_named_alone(logreg):
    reference = (logreg / "solutions/LR/logreg.py").read_text()
    namespace = {}
    exec((logreg / "solutions/parts/logreg/make_key.py").read_text(), namespace)
    for name, mistakes in namespace["MISTAKES"].items():
        for mistake_id, change in mistakes.items():
            task = judge_in(logreg, {"LR/logreg.py": edit(reference, change)}, f"logreg.{name}")[f"logreg.{name}"]
            assert finding_ids(task) == {mistake_id} and task.points >= task.max_points / 2


LOOPS = """
import math
def sigmoid(z):
    return [1 / (1 + math.exp(-x)) if x > 0 else math.exp(x) / (1 + math.exp(x)) for x in z]
def loss(p, y, w, l2):
    return sum(-math.log(a if label else 1 - a) for a, label in zip(p, y)) / len(y) + l2 * w.dot(w) / 2
def gradient(X, y, p, w, l2):
    return [((p - y)[:, None] * X).mean(0) + l2 * w, (p - y).mean()]
def train(X, y):
    return "weights"
"""


def test_the_added_part_takes_answers_in_another_style(logreg, tmp_path):
    row = grade(write_files(tmp_path / "one", {"logreg.py": LOOPS}), tmp_path / "out", logreg, only="logreg")["one"]
    assert (row["total"], row["logreg.training"], row["max_total"]) == ("15", "0", "20")
    assert "does not return w and b" in (tmp_path / "out/one/feedback.html").read_text()


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("parts/logreg/checks.py", "import random", "import random, nowhere", "checks.py, line 3: ModuleNotFoundError"),
        ("parts/logreg/checks.py", '"logreg",\n', '"other",\n', "with the name 'logreg'"),
        ("solutions/parts/logreg/make_key.py", "course.random(", "course.randm(", "make_key.py, line"),
        (
            "solutions/parts/logreg/make_key.py",
            '"np.exp(-z)", ',
            '"exp(-x)", ',
            "must be in the reference exactly once",
        ),
        (
            "solutions/parts/logreg/make_key.py",
            '"-np.sum"',
            '"-1 * np.mean"',
            "no case shows the mistake 'loss-summed'",
        ),
        ("course.toml", "sigmoid = 3, ", "", "missing key `sigmoid`"),
        ("course.toml", "[logreg]", "[other]", "needs a table [logreg]"),
        ("parts/logreg/checks.py", "LR/logreg.py", "LR/main.py", "another part has an answer named main.py"),
        ("parts/logreg/checks.py", "LR/logreg.py", "LR/lr.py", "own/solutions/LR/lr.py: No such file"),
    ],
)
def test_a_slip_in_a_courses_own_part_gets_one_line(logreg, tmp_path, file, old, new, cause):
    own = shutil.copytree(logreg, tmp_path / "own", symlinks=True)
    (own / file).write_text(edit((own / file).read_text(), (old, new)))
    assert cause in autograder("baselines", "--only", "logreg", cwd=own, ok=False).stderr.splitlines()[-1]


def test_a_course_that_comes_with_a_submission_is_never_run(course, tmp_path):
    write_files(tmp_path, {"course.toml": "[mine]", "parts/mine/checks.py": "raise SystemExit('RAN')"})
    assert "Total: 0" in autograder("check", tmp_path, "--only", "nb", cwd=course, ok=False).stdout


def test_an_added_part_goes_to_gradescope_with_its_checks_and_no_answer(logreg, tmp_path):
    autograder("gradescope", "--only", "logreg", "--out", tmp_path / "x.zip", cwd=logreg)
    names = zipfile.ZipFile(tmp_path / "x.zip").namelist()
    assert {"parts/logreg/checks.py", "autograder/authoring/worker/driver.py", "LR/compare.py"} <= set(names)
    assert not [name for name in names if "make_key" in name or name.startswith(("solutions", "autograder/parts"))]
    skeletons = json.loads(zipfile.ZipFile(tmp_path / "x.zip").read("keys/logreg.skeletons.json"))
    assert skeletons == {"LR/logreg.py": (ROOT / "extras/logreg/LR/logreg.py").read_text()}


@pytest.mark.parametrize("task", [task for part in PARTS.values() for task in part.tasks], ids=lambda task: task.id)
def test_any_task_can_be_skipped_with_those_that_build_on_it(tmp_path, task):
    name = task.id.partition(".")[0]
    skipped = [other.id for other in PARTS[name].tasks if other.id == task.id or task.id in other.builds_on]
    if len(skipped) == len(PARTS[name].tasks):
        with pytest.raises(CourseError, match="no task is left"):
            Course(make_course(tmp_path, f"{name}.skip = {skipped}"))
        return
    own = Course(make_course(tmp_path, f"{name}.skip = {skipped}"))
    (tmp_path / "x.pdf").write_bytes(build_handout(own, own.select([name])))
    given = pdf_text(tmp_path / "x.pdf")
    for skeleton in load_starter(own, own.parts[name]).skeletons.values():
        compile(skeleton, "skeleton", "exec")
        given += skeleton
    assert not [task_id for task_id in skipped if re.search(rf"\b{task_id}\b", given)]


def test_own_tests_that_never_end_leave_a_blank_and_no_zero(room):
    tests = "import time, unittest\nfrom gradescope_utils.autograder_utils.decorators import weight\n"
    tests += "class Slow(unittest.TestCase):\n    @weight(1)\n    def test_wait(self): time.sleep(99)\n"
    room.configure("gradescope.timeout_seconds = 3")
    write_files(room.course, {"gradescope_tests/test_slow.py": tests})
    with pytest.raises(SystemExit, match="no submission could be graded"):
        room.grade({f"ann/{NB}": answer(90), "bo/notes.txt": "none"})
    assert room.column("total") == {"ann": "", "bo": "0"}
    assert "ann" in room.attention("Ungraded: cut short")
