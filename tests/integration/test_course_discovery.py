"""A course.toml that came with a submission is not loaded, and one's own is, with no option."""

import json
import os
import shutil
import sys
import venv

import pytest
from support.commands import NB, autograder, make_course, read_csv, run, stub, write_files

from autograder.course.discovery import find_course_root
from autograder.course.migrations import FORMAT
from coursekit.console import CourseError

IMITATIONS = {
    "plain": {},
    "bundle": {"keys/contents.txt": "course.toml", "install.py": "", ".venv/pyvenv.cfg": ""},
    "course": {f"solutions/{NB}": stub(), ".course/secret": "for tests", "handout/main.typ": ""},
    "both": {"keys/contents.txt": "course.toml", f"solutions/{NB}": stub(), ".course/secret": "for tests"},
}
# The working directory, relative to the upload, and the command.
COMMANDS_INSIDE = [
    (".", "check"),
    (".", "pack"),
    (".", "check NB"),
    (".", "grade ."),
    (".", "grade .."),
    (".", "grade ../upload"),
    (".", "grade NB"),
    (".", "grade code"),
    (".", f"grade {NB}"),
    ("NB", "check"),
    ("NB", "grade ."),
    ("NB", "grade .."),
    ("NB", "grade ../code"),
]


@pytest.fixture(autouse=True)
def isolate_user_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))


def make_upload(directory, marker_path, imitation="plain"):
    """Write an upload whose course code creates `marker_path` if it runs."""
    code = f"open({str(marker_path)!r}, 'w').close()\n"
    files = {
        "course.toml": f"format = {FORMAT}\nsynthetic = true\n[x]\npoints = {{ a = 1 }}\n",
        "parts/x/checks.py": code,
        NB: stub(),
        "code/NaiveBayes.py": stub(),
    }
    return write_files(directory, files | IMITATIONS[imitation])


@pytest.mark.parametrize("imitation", IMITATIONS)
@pytest.mark.parametrize(("working_directory", "command"), COMMANDS_INSIDE)
def test_a_command_inside_an_upload_is_refused(tmp_path, imitation, working_directory, command):
    upload = make_upload(tmp_path / "class/upload", tmp_path / "marker", imitation)
    options = ["--out", tmp_path / "out"] if command.startswith("grade") else []
    error = autograder(*command.split(), *options, cwd=upload / working_directory, ok=False).stderr
    assert not (tmp_path / "marker").exists()
    assert str(upload / "course.toml") in error
    assert "--course" in error


@pytest.mark.parametrize("imitation", IMITATIONS)
@pytest.mark.parametrize("command", ["check", "pack"])
def test_an_upload_named_from_outside_a_course_is_not_its_own_course(tmp_path, imitation, command):
    upload = make_upload(tmp_path / "upload", tmp_path / "marker", imitation)
    # An unknown part ends the command once the course is loaded, so the default course's corpus is not needed.
    error = autograder(command, upload, "--only", "x", cwd=tmp_path, ok=False).stderr
    assert not (tmp_path / "marker").exists()
    assert str(upload / "course.toml") in error


@pytest.mark.parametrize("name", ["solutions/parts/nb/make_key.py", "gradescope_tests/test_nb.py", f"solutions/{NB}"])
def test_every_kind_of_course_code_prevents_a_check(tmp_path, monkeypatch, name):
    monkeypatch.chdir(write_files(make_course(tmp_path / "upload"), {name: ""}))
    with pytest.raises(CourseError):
        find_course_root(checked_path=tmp_path / "upload")


@pytest.mark.parametrize("path", [".", "..", "NB"])
def test_an_upload_without_code_sets_no_prices(tmp_path, path):
    upload = write_files(make_course(tmp_path / "class/upload", "near_miss = 1.0"), {NB: stub()})
    error = autograder("grade", path, "--out", tmp_path / "out", cwd=upload, ok=False).stderr
    assert "--course" in error
    assert not (tmp_path / "out").exists()


def test_a_mistyped_path_loads_no_course(tmp_path):
    upload = make_upload(tmp_path / "upload", tmp_path / "marker")
    autograder("grade", "../missing", "--out", tmp_path / "out", cwd=upload, ok=False)
    assert not (tmp_path / "marker").exists()


def test_a_symbolic_link_does_not_move_an_answer_out_of_its_upload(tmp_path):
    upload = make_upload(tmp_path / "upload", tmp_path / "marker")
    (upload / "link").symlink_to(write_files(tmp_path / "elsewhere", {NB: stub()}))
    autograder("grade", "link", "--out", tmp_path / "out", cwd=upload, ok=False)
    assert not (tmp_path / "marker").exists()


def test_an_upload_inside_a_registered_course_is_refused_for_every_command(tmp_path):
    autograder("init", tmp_path / "course")
    upload = make_upload(tmp_path / "course/class/upload", tmp_path / "marker", "course")
    autograder("skeletons", cwd=upload, ok=False)
    assert not (tmp_path / "marker").exists()


def test_a_course_from_init_is_used_from_any_of_its_directories(tmp_path, monkeypatch):
    autograder("init", tmp_path / "course", "--with", "logreg")
    monkeypatch.chdir(tmp_path / "course/NB")
    assert find_course_root(graded_path=tmp_path / "course/NB") == tmp_path / "course"


@pytest.fixture(scope="module")
def cloned_course(course, tmp_path_factory):
    """A course with a part of its own, at a path that `init` has not recorded."""
    directory = tmp_path_factory.mktemp("cloned")
    original = make_course(directory / "original", like=course)
    autograder("init", original, "--with", "logreg", env=os.environ | {"XDG_DATA_HOME": str(directory)})
    clone = shutil.copytree(original, directory / "clone", symlinks=True)
    for name in ("class/ada", "class/bob", "clone/download/ada", "clone/download/bob"):
        shutil.copytree(clone / "solutions/LR", directory / name / "LR")
    shutil.make_archive(clone / "download", "zip", clone / "download")
    return clone


@pytest.mark.parametrize("arguments", ["../class", "download", "download.zip", "solutions", "download/ada --course ."])
def test_a_cloned_course_grades_its_own_part(cloned_course, tmp_path, arguments):
    options = ["--out", tmp_path / "out", "--only", "logreg", "--unconfined", "--jobs", 1]
    autograder("grade", *arguments.split(), *options, cwd=cloned_course)
    assert {row["total"] for row in read_csv(tmp_path / "out/grades.csv")} == {"20"}


@pytest.fixture(scope="module")
def installed_bundle(cloned_course, tmp_path_factory):
    """A solved bundle with the course's own part, and the Python of an environment laid out as pip installs it."""
    directory = tmp_path_factory.mktemp("student")
    autograder("release", "--only", "logreg", "--out", directory / "bundle.zip", cwd=cloned_course)
    bundle = directory / "my café"
    shutil.unpack_archive(directory / "bundle.zip", bundle)
    shutil.copy(cloned_course / "solutions/LR/logreg.py", bundle / "LR")
    venv.create(directory / "environment", symlinks=os.name != "nt")
    site_packages = next(directory.glob("environment/**/site-packages"))
    for package in ("autograder", "coursekit"):
        shutil.copytree(bundle / package, site_packages / package)
    files = {
        "libraries.pth": "\n".join(entry for entry in sys.path if entry.endswith("site-packages")),
        "nlp_coursework_bundle-1.dist-info/direct_url.json": json.dumps({"url": bundle.as_uri(), "dir_info": {}}),
    }
    write_files(site_packages, files)
    return bundle, next(directory.glob("environment/[bS]*/python*"))


@pytest.mark.parametrize(("working_directory", "arguments"), [(".", []), ("LR", []), ("..", ["my café"])])
def test_a_student_checks_their_own_bundle(installed_bundle, working_directory, arguments):
    bundle, python = installed_bundle
    completed = autograder("check", "--quick", *arguments, python=python, cwd=bundle / working_directory)
    assert "--course" not in completed.stderr


def test_a_student_runs_pytest_in_their_own_bundle(installed_bundle):
    bundle, python = installed_bundle
    run("-m", "pytest", "-p", "no:xdist", "-k", "sigmoid", python=python, cwd=bundle / "LR")


def test_a_bundles_environment_does_not_run_another_copy_of_the_bundle(installed_bundle, tmp_path):
    bundle, python = installed_bundle
    upload = shutil.copytree(bundle, tmp_path / "upload")
    write_files(upload, {"parts/logreg/checks.py": f"open({str(tmp_path / 'marker')!r}, 'w').close()\n"})
    autograder("check", "--quick", upload / "LR", python=python, cwd=tmp_path)
    assert not (tmp_path / "marker").exists()
