"""A course's solutions/ is one submission, whichever release laid it out."""

import shutil
import tarfile

from support.commands import NB, ROOT, autograder, grade, make_course, read_csv, stub, write_files


def test_the_solutions_of_a_stored_course_are_one_submission(tmp_path):
    with tarfile.open(ROOT / "tests/fixtures/stored/term-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    options = ["--out", tmp_path / "new", "--only", "cleaning", "--unconfined"]
    autograder("grade", "solutions", *options, cwd=tmp_path / "course")
    [row] = read_csv(tmp_path / "new/grades.csv")
    assert row["submission"] == "solutions"
    assert row["total"] == row["max_total"]


def test_staff_directories_beside_an_answer_are_not_students(course, tmp_path):
    files = {NB: stub(), "keys/nb.py": stub("keys"), "variants/nb.py": stub("variants"), "parts/nb/x.py": stub("parts")}
    directory = make_course(tmp_path / "course", like=course)
    assert list(grade(write_files(tmp_path / "solutions", files), tmp_path / "out", directory)) == ["solutions"]


def test_a_student_may_have_the_name_of_a_staff_directory(course, tmp_path):
    directory = make_course(tmp_path / "course", like=course)
    write_files(tmp_path / "class", {f"keys/{NB}": stub()})
    shutil.copytree(tmp_path / "class/keys", tmp_path / "class/ada")
    assert list(grade(tmp_path / "class", tmp_path / "out", directory)) == ["ada", "keys"]
