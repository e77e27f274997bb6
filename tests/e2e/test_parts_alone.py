"""Each part can be released, checked and graded on Gradescope with nothing of the others."""

import json
import re
import shutil
import sys
import zipfile
from functools import cache

import pytest
from support.commands import NB, PARTS, ROOT, TEXTBOOK, autograder, edit, reference_files, run, write_files
from support.labs import synthetic_reviews, write_csv
from support.marking import ANSWER
from support.notebooks import filled_in, run_all

from autograder.course import keys
from autograder.course.course import Course
from autograder.course.starter import load_starter
from autograder.intake.answer_sheet import BLANK
from autograder.intake.answers import find_work
from autograder.intake.submission import read_submission

METADATA = {
    "created_at": "2027-03-01T10:00:00-08:00",
    "assignment": {"due_date": "2027-03-01T23:59:00-08:00"},
    "users": [],
    "previous_submissions": [],
}


def unpacked_bundle(command, course, name, folder):
    autograder(command, "--course", course, "--only", name, "--out", folder.with_suffix(".zip"))
    shutil.unpack_archive(folder.with_suffix(".zip"), folder)
    assert [path.name for path in folder.glob("autograder/parts/*/") if path.is_dir()] == [name]
    assert not list(folder.glob("autograder/gradebook")) and not list(folder.glob("autograder/intake/platforms"))
    return folder


@pytest.fixture(scope="session")
def copy_release(course, tmp_path_factory):
    """A function that copies a part's student bundle to a directory. Each part is released once."""

    @cache
    def release_part(name):
        return unpacked_bundle("release", course, name, tmp_path_factory.mktemp("release") / name)

    return lambda name, directory: shutil.copytree(release_part(name), directory, dirs_exist_ok=True)


def group_by_part(name, *arguments):
    """Return test parameters that run in one process for each part `name`, and so share its release."""
    return pytest.param(name, *arguments, marks=pytest.mark.xdist_group(f"{name}-release"))


@pytest.mark.parametrize(
    ("name", "arguments", "result"),
    [
        group_by_part("cleaning", ["--look"], "2020-03"),
        group_by_part("models", ["../../mine.csv"], "logistic regression"),
        group_by_part("ablation", ["look", "../../mine.csv"], "The start and the end"),
    ],
)
def test_a_labs_first_command_works_from_its_bundle(copy_release, python, tmp_path, name, arguments, result):
    copy_release(name, tmp_path)
    write_csv(tmp_path / "mine.csv", [["text", "label"], *synthetic_reviews(80)])
    skeleton = tmp_path / PARTS[name].files[0]
    as_installed = (
        f"import runpy, sys; sys.path.append({str(tmp_path)!r}); runpy.run_path({skeleton.name!r}, None, '__main__')"
    )
    assert result in run("-c", as_installed, *arguments, python=python, cwd=skeleton.parent).stdout


@pytest.mark.parametrize("name", [group_by_part(name) for name in PARTS])
def test_a_student_works_in_the_notebook(copy_release, judge, python, tmp_path, name):
    bundle = copy_release(name, tmp_path / "bundle")
    answers = {NB: TEXTBOOK} if name == "nb" else reference_files(name)
    path = filled_in(bundle, name, answers)
    sheet_names = [] if name in ("nb", "rnn") else ["ANSWERS.md"]  # each lab has a written question
    for sheet_name in sheet_names:
        write_files(bundle, {sheet_name: edit((bundle / sheet_name).read_text(encoding="utf-8"), (BLANK, ANSWER))})
    options = {"nb": "-b", "rnn": "--test"}.get(name, "-h")  # the labs' own tests run their experiments
    *_, ran, checked, packed = run_all(path, python, options)
    assert {"nb": "binary counts", "rnn": "Test macro F1"}.get(name, "Usage") in ran
    [(earned, possible)] = re.findall(r"Total: (\S+) of the (\S+)", checked)
    assert earned == possible != "0" and "warning" not in packed and "Left out" not in checked

    with zipfile.ZipFile(path.with_name("submission.zip")) as upload:
        assert sorted(upload.namelist()) == sorted([*PARTS[name].files, *sheet_names])
        assert all(ANSWER in upload.read(sheet_name).decode() for sheet_name in sheet_names)
        files = {file: upload.read(file) for file in PARTS[name].files}
    graded = judge(files, *(task.id for task in PARTS[name].tasks))
    assert all(task.verdict.works and not task.verdict.faults for task in graded.values())

    # Handing in the whole folder, with its skeletons and the saved notebook, gives the same code.
    own = Course(bundle)
    work = find_work(own, [load_starter(own, own.parts[name])], read_submission(path.parent).entries)
    assert not work.guesses and not work.written.documents
    for file, packed_code in files.items():
        assert work.files(name)[file].partition(b"#! from")[0] == packed_code.partition(b"#! from")[0]


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope is Linux")
# test_gradescope.py has Part 1, and the other labs are alike. A lab's other 4 points are for its written question.
@pytest.mark.parametrize(("name", "expected_score"), [("rnn", 20), ("cleaning", 16)])
def test_gradescope_grades_one_part(course, python, tmp_path, name, expected_score):
    source = unpacked_bundle("gradescope", course, name, tmp_path / "source")
    write_files(tmp_path / "submission", keys.reference_files(Course(ROOT), PARTS[name]))
    write_files(tmp_path, {"submission_metadata.json": json.dumps(METADATA)})
    # Installed, as setup.sh would: the code lies outside source/, which a worker may not read.
    for package in ("autograder", "coursekit"):
        shutil.copytree(source / package, tmp_path / "installed" / package)
    run("-m", "autograder.gradescope", tmp_path, python=python, cwd=tmp_path / "installed")
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert results["score"] == expected_score
