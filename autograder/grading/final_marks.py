"""A submission's final result, as a bundle carries it to a regrade on Gradescope."""

from msgspec import Struct

from autograder.grading.results import Result


class FinalMarks(Struct):
    result: Result  # with nothing that is for staff
    # What Gradescope had before. An export that is made after the regrade gives these back.
    days_late: int | None
    score: float | None
    test_scores: dict[str, float]
    manual_question_ids: list[str]


def final_marks_file(submission: str) -> str:
    """`submission` is its folder's name in Gradescope's export. No worker can read `keys`."""
    return f"keys/final/{submission}.json"
