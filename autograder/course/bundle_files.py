"""The files that a students' bundle has beside the answers, by which other code knows them."""

from pathlib import PurePosixPath

from autograder.checks.part import Part

CONTENTS = "keys/contents.txt"  # lists the course's files; install.py knows it too
PYTHON_VERSION_FILE = "keys/python-version.txt"  # the MAJOR.MINOR that grading runs; setup.sh reads it too
TESTS_MODULE = "autograder.as_tests"


def folder_of(part: Part) -> PurePosixPath:
    return PurePosixPath(part.files[0]).parent


def notebook_file(part: Part) -> str:
    return str(folder_of(part) / f"{part.name}.ipynb")


def tests_file(part: Part) -> str:
    return str(folder_of(part) / f"test_{part.name}.py")
