"""A cached result is not used under another Python, or with other versions of the packages that answers may import."""

import importlib
import os
import sys
from types import SimpleNamespace

import pytest
from support.commands import NB, grade, make_course, stub, write_files

from autograder.course.course import Course
from autograder.grading import runtime
from autograder.grading.cache import Cache
from autograder.grading.pipeline import Pipeline
from autograder.sandbox.sandbox import Sandbox
from autograder.staff_tests import scores
from autograder.staff_tests.job import Outcome

PACKAGES = 'nb.packages = ["numpy", "nltk", "example-distribution:example_module"]'


def install_package(directory, version, source="", name="example-distribution"):
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files = {f"{name.replace('-', '_')}.dist-info/METADATA": metadata, "example_module.py": source}
    write_files(directory, files)
    importlib.invalidate_caches()


def downgrade_python(monkeypatch, directory):
    monkeypatch.setattr(runtime, "sys", SimpleNamespace(version_info=(3, 11, 0), implementation=sys.implementation))


def upgrade_package(monkeypatch, directory):
    install_package(directory, "2.0")


def remove_package(monkeypatch, directory):
    (directory / "example_module.py").unlink()
    importlib.invalidate_caches()


def install_unrelated_package(monkeypatch, directory):
    install_package(directory, "1.0", name="unrelated")


@pytest.fixture
def package_course(course, tmp_path, monkeypatch):
    install_package(tmp_path / "packages", "1.0")
    monkeypatch.syspath_prepend(tmp_path / "packages")
    return Course(make_course(tmp_path / "course", PACKAGES, like=course))


@pytest.mark.parametrize(
    ("change_runtime", "expected"),
    [(downgrade_python, True), (upgrade_package, True), (install_unrelated_package, False)],
)
def test_a_part_is_run_again_only_in_another_runtime(package_course, tmp_path, monkeypatch, change_runtime, expected):
    def grade_stub():
        pipeline = Pipeline(package_course, package_course.select(["nb"]), Sandbox(), cache=Cache([tmp_path / "cache"]))
        _, was_run = pipeline.grade_files(pipeline.starters[0], {NB: stub().encode()})
        return was_run

    grade_stub()
    change_runtime(monkeypatch, tmp_path / "packages")
    assert grade_stub() == expected


@pytest.mark.parametrize(
    ("change_runtime", "expected_run_count"),
    [(downgrade_python, 2), (upgrade_package, 2), (remove_package, 2), (install_unrelated_package, 1)],
)
def test_instructor_tests_are_run_again_only_in_another_runtime(
    package_course, tmp_path, monkeypatch, change_runtime, expected_run_count
):
    runs = []
    monkeypatch.setattr(scores, "run_tests", lambda *arguments: runs.append(arguments) or Outcome(finished=True))
    write_files(package_course.root, {"gradescope_tests/test_nb.py": ""})
    arguments = (package_course, package_course.select(["nb"]), Sandbox(), {NB: b""}, tmp_path / "cache")
    scores.cached_outcome(*arguments)
    change_runtime(monkeypatch, tmp_path / "packages")
    scores.cached_outcome(*arguments)
    assert len(runs) == expected_run_count


def test_grade_runs_an_answer_again_after_a_package_upgrade(course, tmp_path):
    directory = make_course(tmp_path / "course", 'nb.packages = ["numpy", "nltk", "tqdm"]', like=course)
    submission = write_files(tmp_path / "one", {NB: stub()})
    grade(submission, tmp_path / "out", directory)
    cached_before = set((tmp_path / "out/.cache").rglob("nb-*.json"))
    install_package(tmp_path / "packages", "9999", name="tqdm")
    python_path = os.pathsep.join(filter(None, [str(tmp_path / "packages"), os.environ.get("PYTHONPATH")]))
    grade(submission, tmp_path / "out", directory, env=os.environ | {"PYTHONPATH": python_path})
    assert set((tmp_path / "out/.cache").rglob("nb-*.json")) - cached_before
