"""course.toml, data sets and skeletons."""

import functools
import hashlib
import http.server
import os
import threading

import pytest
from support.commands import NB, ROOT, autograder, make_course, stub, write_files

from autograder.course.course import Course
from autograder.course.skeletons import split
from autograder.course.starter import load_starter
from coursekit import datasets
from coursekit.console import CourseError


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("titel = 'x'", "unknown key `titel`"),
        ("limits.memory_mb = 'lots'", "limits.memory_mb: Expected `int`"),
        ("limits.call_seconds = 0", "limits.call_seconds"),
        ("nb.points.binery = 1", "nb.points: unknown key `binery`"),
        ("nb.points.binary = -1", "nb.points.binary"),
        ("nb.points.binary = nan", "nb.points.binary"),
        ("nb.points.best = 30", "nb.points.best"),
        ("nb.thresholds.cv_accuracy = 83", "such as 0.83"),
        ("gradescope.visibility = 'never'", "gradescope.visibility"),
        ("competition.figure = 'speed'", "competition.figure"),
        ("due = 2027-03-01", "due: write a date, a time and an offset"),
        ("minor_miss = 80", "minor_miss"),
        ("nb.mistakes.slip = 'free'", "nb.mistakes.slip"),
        ("nb.ta_smoothing = 0", "nb.ta_smoothing"),
        ("title = x", "line 3"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, settings, cause):
    [line] = autograder("skeletons", cwd=make_course(tmp_path, settings), ok=False).stderr.splitlines()
    assert "course.toml" in line and cause in line


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "course.toml").write_text("format = 5")
    assert "later release" in autograder("skeletons", cwd=tmp_path, ok=False).stderr


def test_wrong_arguments_get_one_line(tmp_path):
    for arguments, cause in [
        (["grade", "nowhere", "--out", "out"], "nowhere does not exist"),
        (["grade", ".", "--out", "out", "--only", "nbb"], "no part named 'nbb'"),
        (["grade", ".", "--out", "out", "--fast"], "--fast"),
        (["grade", ".", "--out", "out"], "holds no submissions"),
        (["data", "imdb"], "no data set named 'imdb'"),
    ]:
        [line] = autograder(*arguments, cwd=tmp_path, ok=False).stderr.splitlines()
        assert cause in line


def test_real_grading_never_falls_back(tmp_path):
    write_files(tmp_path, {"course.toml": "", f"one/{NB}": stub()})
    error = autograder("grade", "one", "--out", "out", "--unconfined", cwd=tmp_path, ok=False).stderr
    assert "autograder data" in error and not (tmp_path / "out/grades.csv").exists()
    assert len(Course(tmp_path).secret) == len((tmp_path / ".course/secret").read_text().strip()) == 32
    assert (tmp_path / ".course/.gitignore").read_text() == "*\n"


def test_downloads_are_verified_and_kept(tmp_path, monkeypatch):
    write_files(tmp_path / "site", {"good.zip": "whole", "bad.zip": "who"})
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        gone, bad, good = (
            datasets.Download(f"http://127.0.0.1:{server.server_port}/{name}.zip", hashlib.sha256(b"whole").hexdigest())
            for name in ("gone", "bad", "good")
        )
        registry = {
            "broken": datasets.Dataset("a", "", (gone, bad)),
            "mirrored": datasets.Dataset("b", "", (bad, good)),
        }
        monkeypatch.setattr(datasets, "DATASETS", registry)
        monkeypatch.setenv("COURSE_CACHE", str(tmp_path / "cache"))
        with pytest.raises(CourseError, match="COURSE_OFFLINE"):
            datasets.fetch("mirrored")
        monkeypatch.delenv("COURSE_OFFLINE")
        with pytest.raises(CourseError, match=r"gone\.zip could not be downloaded.*bad\.zip is corrupt"):
            datasets.fetch("broken")
        assert datasets.find("broken") is None
        path = datasets.fetch("mirrored")
        server.shutdown()
    assert datasets.fetch("mirrored") == path and datasets.verify("mirrored", path)


def test_local_copies_are_found_and_a_corrupt_one_is_named(tmp_path):
    write_files(tmp_path, {"nltk/corpora/movie_reviews/README": "", "data/polarity/movie_reviews.zip": "PK"})
    assert str(tmp_path / "nltk") in autograder("data", env=os.environ | {"NLTK_DATA": str(tmp_path / "nltk")}).stdout
    assert (
        "is corrupt"
        in autograder("data", "polarity", env=os.environ | {"COURSE_DATA": str(tmp_path / "data")}, ok=False).stderr
    )


def test_skeletons_have_not_drifted():
    course = Course(ROOT)
    for part in course.parts.values():
        for name, text in load_starter(course, part).skeletons.items():
            assert (ROOT / name).read_text(encoding="utf-8") == text, "run `autograder skeletons`"


@pytest.mark.parametrize(
    "source",
    [
        "# BEGIN SOLUTION\nx = 1",
        "# END SOLUTION",
        "#BEGIN SOLUTION\n#END SOLUTION",
        "# BEGIN SOLUTION nb.no\n# END SOLUTION",
    ],
)
def test_a_wrong_marker_is_refused(source):
    with pytest.raises(CourseError, match=r"answer\.py"):
        split(source, "answer.py", ["nb.binary"])
