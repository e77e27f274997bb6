"""The handout describes free late days as the grader counts them."""

import pytest
from support.commands import autograder, make_course, pdf_text


@pytest.mark.parametrize(("free_days", "expected"), [(1, "1 free late day"), (3, "3 free late days")])
def test_free_late_days_are_for_this_assignment_alone(tmp_path, free_days, expected):
    make_course(tmp_path, f"late = {{ percent_per_day = 10, free_days = {free_days} }}")
    autograder("handout", "--out", "handout.pdf", cwd=tmp_path)
    assert f"You have {expected}, for this assignment alone." in pdf_text(tmp_path / "handout.pdf")
