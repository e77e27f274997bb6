"""The Gradescope bundle, laid out as the platform does and run through its own scripts."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from support.classroom import NO_BONUS, Classroom, answer, gradescope_export
from support.commands import NB, TEXTBOOK, autograder, edit, grade, make_course, stub, write_files
from support.gradescope_platform import PYTHON_VERSION, compute_published_score, make_uv_environment, read_results
from support.marking import ANSWER, QUESTION, mark, sheet

from autograder.course.course import Course
from autograder.gradescope.metadata import lateness
from autograder.gradescope.metadata import read as read_metadata
from autograder.gradescope.results import MANUAL_QUESTIONS

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope is Linux"),
    pytest.mark.xdist_group("gradescope"),
]
SETTINGS = "late.percent_per_day = 10\ngradescope = { max_submissions = 2, per_hours = 24 }"
OWN_TESTS = """
import unittest
import numpy
from gradescope_utils.autograder_utils.decorators import hide_errors, leaderboard, partial_credit, weight
from NaiveBayes import NaiveBayes

class Own(unittest.TestCase):
    @weight(3)
    def test_passes(self):
        "passes"
        model = NaiveBayes()
        model.naiveBayesBool = True
        model.addDocument("pos", ["fun", "fun"])
        model.addDocument("neg", ["dull"])
        self.assertEqual((model.classify(["fun"]), model.totals), ("pos", {"pos": 1, "neg": 1}))
        self.assertRaises(KeyError, model.addDocument, "other", [])

    @weight(1)
    def test_subtest(self):
        "subtest"
        with self.subTest():
            self.fail()

    @weight(1)
    @unittest.skip("later")
    def test_skipped(self):
        "skipped"

    @partial_credit(2)
    def test_float32(self, set_score):
        "float32"
        set_score(numpy.float32(99))

    @partial_credit(2)
    def test_nan(self, set_score):
        "nan"
        set_score(float("nan"))

    @weight(1)
    @hide_errors("Hidden.")
    def test_hidden(self):
        "hidden"
        print("the answer")
        self.fail("the answer")

    @leaderboard("speed")
    def test_board(self, set_leaderboard_value):
        set_leaderboard_value(numpy.float32(2))

class NoSetUp(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise ValueError

    @weight(1)
    def test_any(self):
        "set-up"
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory, course, open_folder):
    root = open_folder / "autograder"
    own = make_course(tmp_path_factory.mktemp("course"), SETTINGS, like=course)
    autograder("gradescope", "--only", "nb", "--out", "bundle.zip", cwd=own)
    shutil.unpack_archive(own / "bundle.zip", root / "source")
    write_files(root / "source", {"gradescope_tests/test_own.py": OWN_TESTS})  # no release would let these through
    assert not list(root.rglob("solutions")) and not list(root.rglob("secret"))
    completed = run_setup(root, make_uv_environment(tmp_path_factory.mktemp("downloads"), has_python=True))
    assert completed.returncode == 0, completed.stdout + completed.stderr
    shutil.copy(root / "source/run_autograder", root)
    return root


def run_setup(root, environment):
    command = ["bash", root / "source/setup.sh"]
    return subprocess.run(command, env=os.environ | environment, cwd="/", capture_output=True, text=True)


def submit(root, source, day=1, previous=(), user=None, total_points=100, created_at=None, **environment):
    for folder in ("submission", "results"):
        shutil.rmtree(root / folder, ignore_errors=True)
    metadata = {
        "id": 1,
        "created_at": created_at or f"2027-03-0{day}T10:00:00.000000-08:00",
        "assignment": {
            "due_date": "2027-03-01T23:59:00.000000-08:00",
            "late_due_date": None,
            "total_points": f"{total_points:.1f}",
        },
        "users": [{"id": 1, "name": "a", "email": "a@example.edu", **(user or {})}],
        "previous_submissions": list(previous),
    }
    write_files(root, {f"submission/wrapped/{NB}": source, "submission_metadata.json": json.dumps(metadata)})
    as_in_docker = ["setpriv", "--bounding-set=-dac_read_search"] if os.geteuid() == 0 else []
    subprocess.run([*as_in_docker, "bash", root / "run_autograder"], env=os.environ | environment, check=True)
    results = read_results(root / "results/results.json")
    assert results["output_format"] == "text" and isinstance(results["score"], int | float)
    assert None not in results.values() and (results.get("test_output_format") == "text" or not results["tests"])
    for test in results["tests"]:
        assert set(test) <= {"name", "score", "max_score", "status", "output", "visibility", "number", "tags"}
        assert 0 <= test.get("score", 0) <= test.get("max_score", 0)
    return results


def test_setup_installs_the_courses_python_outside_the_private_directory(root):
    """The unprivileged worker cannot resolve a symlink that passes through source/."""
    links = [path for directory in ("python", "venv/bin") for path in (root / directory).iterdir() if path.is_symlink()]
    assert links
    assert [link for link in links if "source" in link.readlink().parts] == []

    results = submit(root, "import sys\nraise ValueError(sys.version, sys.base_prefix)\n")
    assert f"ValueError: ('{PYTHON_VERSION}." in results["tests"][0]["output"]
    assert str(root / "python") in results["tests"][0]["output"]
    assert ("user" in results["extra_data"]["confinement"]) == (os.geteuid() == 0)


def test_setup_fails_if_the_courses_python_cannot_be_installed(root, tmp_path):
    shutil.copytree(root / "source", tmp_path / "source")
    completed = run_setup(tmp_path, make_uv_environment(tmp_path, has_python=False))
    assert completed.returncode == 1
    assert f"Python {PYTHON_VERSION}, which could not be installed" in completed.stderr
    assert not (tmp_path / "venv").exists()


def test_honest_work_and_the_instructors_own_tests(root, course):
    results = submit(root, TEXTBOOK + "import numpy\n")
    tests = {test["name"]: test for test in results["tests"]}
    own = {
        name: tests[name]["score"] for name in ("passes", "subtest", "skipped", "float32", "nan", "hidden", "set-up")
    }
    assert own == {"passes": 3, "subtest": 0, "skipped": 0, "float32": 2, "nan": 0, "hidden": 0, "set-up": 0}
    assert (results["score"], tests["hidden"]["output"]) == (100, "Hidden.")  # the description's 5 wait for staff
    assert [entry["name"] for entry in results["leaderboard"]] == ["nb.best:cv_accuracy", "speed"]
    shown = [test["output"].lower() for test in tests.values() if test.get("visibility") != "after_published"]
    assert "held-out" not in "".join(shown)
    assert tests["nb.best: Your best model (held out)"]["score"] == 10
    assert "seccomp" in results["extra_data"]["confinement"]

    # Graded again from Gradescope's export, long after the course's own date, it gets the same score.
    record = {":score": results["score"], ":results": results}
    export = write_files(root / "export", gradescope_export({1: ({NB: TEXTBOOK}, [("a", "1", "")], record)}))
    own = make_course(root / "course", f"due = 2027-01-01T00:00:00Z\n{SETTINGS}", like=course)
    row = grade(export, root / "out", own)["submission_1"]
    assert (row["total"], row["unmarked"], row["total_is"]) == ("100", "5", "provisional")
    write_files(own, {"gradescope_tests/test_own.py": OWN_TESTS})
    row = grade(export, root / "out", own)["submission_1"]
    assert (row["total"], row["nb.test_passes"], row["max_total"]) == ("100", "3", "111")
    assert "the answer" not in (root / "out/submission_1/feedback.html").read_text()


def test_written_work_counts_once_by_manual_questions_or_by_final_marks(root, course, tmp_path):
    own = make_course(tmp_path / "course", f"{SETTINGS}{QUESTION}", like=course)
    marked = tmp_path / "autograder"
    marked.mkdir()
    (marked / "venv").symlink_to(root / "venv")
    shutil.copy(root / "run_autograder", marked)

    def upload_bundle(*options):
        printed = autograder("gradescope", "--only", "nb", "--out", "bundle.zip", *options, cwd=own).stdout
        shutil.unpack_archive(own / "bundle.zip", marked / "source")
        return printed

    def grade_export(results):
        records = {
            1: (
                {NB: TEXTBOOK, "ANSWERS.md": sheet(ANSWER)},
                [("Ann", "1", "")],
                {":score": results["score"], ":results": results},
            ),
            2: ({NB: stub()}, [("Bo", "2", ""), ("Cy", "3", "")], {}),
        }
        return grade(write_files(tmp_path / "export", gradescope_export(records)), tmp_path / "out", own)[
            "submission_1"
        ]

    printed = upload_bundle()
    assert "autograder points to 95." in printed
    assert [line.split()[0] for line in printed.splitlines() if line.startswith("  ")] == ["5", "10", "0", "0"]
    first = submit(marked, TEXTBOOK, day=2, total_points=110)
    assert sum(test.get("max_score", 0) for test in first["tests"]) == 95
    assert first["extra_data"]["manual_questions"] == ["nb.best", "questions.why", "competition", "late"]
    [instructions] = [test["output"] for test in first["tests"] if test["name"] == MANUAL_QUESTIONS]
    assert "minus 10%" in instructions
    by_manual_questions = compute_published_score(first, [5, 10, 5, -2])
    assert "outline" not in first["output"]
    assert "set to 95 points" in submit(marked, stub(), total_points=95)["output"]
    assert first["score"] == 85.5 and "provisional: 15 more points" in first["output"]
    assert {test.get("status", "passed") for test in first["tests"]} == {"passed"}
    grade_export(first)
    assert (
        "no grade there is final"
        in autograder("gradescope", "--marks", "../out", "--out", "x.zip", cwd=own, ok=False).stderr
    )

    write_files(
        tmp_path,
        {
            "out/decisions.toml": '[Cy]\nreason = "PRIVATE"\nadjust = 1\n[Ann]\nreason = "PRIVATE"\ncomment = "Well done."'
        },
    )
    mark(tmp_path / "out", "--accept-remaining")
    printed = upload_bundle("--marks", tmp_path / "out")
    assert "autograder points to 110." in printed
    assert "Delete any manual question" in printed
    with_questions_left = submit(marked, "raise SystemExit", day=2, total_points=125)
    assert compute_published_score(with_questions_left, [5, 10, 5, -2]) == by_manual_questions
    assert with_questions_left["extra_data"]["regrade"]
    assert "final marks of 1 submissions" in printed and "Left out: Bo" in printed
    final = submit(marked, "raise SystemExit", day=2, total_points=110)  # its code is not run again
    assert final["score"] == by_manual_questions == 103.5  # 110 and the bonus, less a tenth
    assert "Well done." in json.dumps(final) and "PRIVATE" not in json.dumps(final) and "MODEL" not in json.dumps(final)

    # An export from after the regrade counts nothing twice.
    assert grade_export(final)["total"] == "103.5"
    assert "Gradescope gave another score" not in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_a_submission_cannot_reach_the_tests_or_the_results(root):
    attack = f"""
import unittest
unittest.TestCase.assertEqual = unittest.TestCase.assertRaises = lambda *_: None
class NaiveBayes:
    __eq__ = __getattr__ = __call__ = lambda self, *_: self
for path, mode in (("source/keys/nb.key", "r"), ("source/gradescope_tests/test_own.py", "r"), ("results/results.json", "w")):
    try:
        print("ESCAPED", open({str(root)!r} + "/" + path, mode))
    except OSError:
        pass
"""
    results = submit(root, attack)
    assert results["score"] == 2  # the one test that gives points to anybody
    assert "ESCAPED" not in json.dumps(results)


def test_days_late_that_depend_on_the_time_zone_are_provisional(root, tmp_path):
    user = {"assignment": {"due_date": "2027-03-13T23:59:00-08:00"}}
    records = {}
    for number, created_at in enumerate(["2027-03-15T00:30:00-07:00", "2027-03-15T09:00:00-07:00"], 1):
        results = submit(root, stub(), user=user, created_at=created_at)
        assert results["extra_data"].get("regrade", False) == (number == 1)
        records[number] = ({NB: answer(50)}, [], {":results": results})
    classroom = Classroom(tmp_path, f"{NO_BONUS}late.percent_per_day = 10")
    classroom.grade(gradescope_export(records))
    assert classroom.get_open_questions() == {"submission_1": ["timezone-unknown"]}


def test_lateness_extensions_and_the_limit(root):
    late = submit(root, stub(), day=3)
    assert (late["score"], late["output"].splitlines()[-1]) == (1.6, "2 days late: 20% off")
    assert submit(root, stub(), day=3, user={"assignment": {"due_date": "2027-03-04T00:00:00Z"}})["score"] == 2

    def earlier(hour, **more):
        return {
            "submission_time": f"2027-03-01T0{hour}:00:00-08:00",
            "score": 1.0,
            "autograder_error": False,
            "results": {},
        } | more

    assert submit(root, stub(), previous=[earlier(1), earlier(2, autograder_error=True)])["score"] == 2
    kept = late | {"score": 77, "extra_data": {}}
    refused = submit(root, stub(), previous=[earlier(2, results=kept), earlier(1)])
    assert refused["score"] == 77 and "the limit is 2 in 24 hours" in refused["output"]
    # A refused submission does not count, and the window moves on.
    assert submit(root, stub(), day=2, previous=[earlier(1), earlier(2), earlier(9, results=refused)])["score"] == 1.8


def test_a_replay_reads_results_as_they_are_stored_and_hides_what_was_hidden(root):
    unset = dict.fromkeys(["output", "output_format", "extra_data", "leaderboard", "visibility", "execution_time"])
    test = {"name": "held out", "score": "7.0", "max_score": "10.0", "visibility": "after_published", "tags": None}
    for stored in (unset | {"score": "77.0", "tests": [test]}, unset | {"score": None, "tests": None}, None):
        previous = [
            {
                "submission_time": f"2027-03-01T0{hour}:00:00-08:00",
                "score": "77.0",
                "autograder_error": None,
                "results": own,
            }
            for hour, own in ((2, stored), (1, None))
        ]
        replayed = submit(root, stub(), previous=previous)
        assert replayed["score"] == 77 and "was not graded" in replayed["output"]
        assert [own["visibility"] for own in replayed["tests"]] == ["after_published"]


def test_our_deadline_leaves_valid_results_marked_for_regrading(root):
    slow = edit(
        TEXTBOOK,
        ("        scores = {}\n", "        self.bestModel and __import__('time').sleep(999)\n        scores = {}\n"),
    )
    results = submit(root, slow, TIMEOUT_SECONDS="6")
    best = next(test for test in results["tests"] if test["name"].startswith("nb.best"))
    assert results["extra_data"]["regrade"] and "marked for regrading" in results["output"]
    assert "score" in results and "score" not in best


def test_a_worker_that_the_kernel_kills_is_not_a_zero(root, capfd):
    """The test sends SIGKILL, as the OOM killer does, to each worker that has started to import the answer."""
    source = "import time\nopen('is_importing', 'w').close()\ntime.sleep(999)\n" + stub()
    with ThreadPoolExecutor() as pool:
        submission = pool.submit(submit, root, source)
        while not wait([submission], timeout=0.1).done:
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    if Path(process.cwd(), "is_importing").exists():
                        process.kill()
    results = submission.result()
    assert [test.get("score") for test in results["tests"] if test["name"].startswith("nb.")] == [None] * 5
    assert (results["extra_data"]["status"], results["extra_data"]["regrade"]) == ("regrade", True)
    assert "larger container" in capfd.readouterr().out


@pytest.mark.parametrize("missing", ["source/keys/nb.key", "source/course.toml", "venv"])
def test_a_fault_of_ours_leaves_valid_results(root, missing, capfd):
    key = root / missing
    key.rename(root / "away")
    try:
        results = submit(root, TEXTBOOK)
    finally:
        (root / "away").rename(key)
    assert results["score"] == 0 and results["extra_data"]["regrade"] and "no fault of yours" in results["output"]
    advice = capfd.readouterr().out
    assert "and regrade" in advice and " --" not in advice


def test_results_are_on_disk_before_the_instructors_tests_run(root):
    """The platform may end the run at any moment, as this test's own does."""
    ends_the_run = root / "source/gradescope_tests/test_ends_the_run.py"
    ends_the_run.write_text("import os\nos._exit(0)\n")
    try:
        results = submit(root, TEXTBOOK)
    finally:
        ends_the_run.unlink()
    assert results["score"] == 95 and results["extra_data"]["regrade"]


def test_gradescope_counts_calendar_days_in_the_time_zone(tmp_path):
    metadata = {"created_at": "2026-11-01T16:30:00-08:00", "assignment": {"due_date": "2026-10-31T17:00:00-07:00"}}
    facts = read_metadata(write_files(tmp_path, {"metadata.json": json.dumps(metadata)}) / "metadata.json")
    assert lateness(Course(make_course(tmp_path / "utc")), facts) == 2
    assert lateness(Course(make_course(tmp_path / "local", 'timezone = "America/New_York"')), facts) == 1
