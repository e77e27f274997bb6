"""A case that never ran is not a passed case, and one crash does not fail the cases after it."""

import pytest
from support.commands import autograder, findings, grade, make_course, write_files

CHECKS = """
from autograder.authoring import judge_cases, own_part

part = own_part("square", "Squares", ["square/answer.py"])

@part.check("square.value")
def check_value(run):
    "The square"
    return judge_cases(run, "square")
"""
KEY_GENERATOR = """
from autograder.authoring import Call, Key, make_cases

def make_key(course, reference):
    def make_half(numbers):
        return Key(cases={"square": make_cases(reference, [Call("square", [number]) for number in numbers])})
    return make_half([2, 3]), make_half(range(10, 30))
"""
REFERENCE = "def square(number):\n    # BEGIN SOLUTION square.value\n    return number * number\n    # END SOLUTION\n"
ANSWER = "import os\n\ndef square(number):\n    if {condition}:\n        os._exit(0)\n    return {value}\n"
PUBLIC_ONLY = "{2: 4, 3: 9}.get(number, 0)"


@pytest.fixture(scope="module")
def square_course(tmp_path_factory):
    directory = make_course(tmp_path_factory.mktemp("square"), "[square]\npoints = { value = 6 }")
    files = {
        "parts/square/checks.py": CHECKS,
        "solutions/parts/square/make_key.py": KEY_GENERATOR,
        "solutions/square/answer.py": REFERENCE,
    }
    write_files(directory, files)
    autograder("skeletons", "--only", "square", cwd=directory)
    return directory


@pytest.mark.parametrize(
    ("condition", "value", "expected_points"),
    [
        ("number == 11", PUBLIC_ONLY, "0"),
        ("number >= 11", PUBLIC_ONLY, "0"),
        ("number >= 11", "number * number", "0"),
        ("number == 10", "number * number", "3"),
        ("number == 11", "number * number", "3"),
        ("number == 29", "number * number", "3"),
    ],
)
def test_an_exit_among_the_hidden_cases(square_course, tmp_path, condition, value, expected_points):
    submission = write_files(tmp_path / "one", {"square/answer.py": ANSWER.format(condition=condition, value=value)})
    row = grade(submission, tmp_path / "out", square_course, only="square")["one"]
    assert row["square.value"] == expected_points
    assert findings(row, "square.value", kinds=("staff",)) >= {"fails-hidden-tests"}
