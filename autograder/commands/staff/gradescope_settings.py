"""What to enter in an assignment's settings on Gradescope."""

from autograder.checks.part import Part
from autograder.grading.outline import Outline, QuestionKind

QUESTION_NOTES: dict[QuestionKind, str] = {
    "written": "",
    "bonus": " (extra credit, up to {max_score:g})",
    "doubtful": " (up to {max_score:g}, only where the autograder has not scored it)",
    "competition": " ({max_score:g} for each winner: see `competition` in grades.csv, from `autograder grade EXPORT`)",
    "late": " (a deduction; each submission's results give the percentage)",
}


def print_container(parts: list[Part]) -> None:
    """benchmarks/gradescope_container.py measures the usage on which this advice rests."""
    names = [part.name for part in parts if "torch" in part.requires]
    if names:
        print(
            f"Choose the container with 1.0 CPU and 1.5GB RAM. With PyTorch ({', '.join(names)}), "
            "a correct answer can need more memory or time than the default one allows."
        )


def print_outline(outline: Outline) -> None:
    print(f"Set the assignment's autograder points to {outline.autograder_points:g}.")
    if not outline.questions:
        print("Delete any manual question for written work or the competition from its outline, or it counts twice.")
        return
    print(f"Enable manual grading, and add these questions under Edit Outline, for {outline.total_points:g} in all:")
    for question in outline.questions:
        note = QUESTION_NOTES[question.kind].format(max_score=question.max_score)
        print(f"  {question.outline_points:>4g}  {question.title}{note}")
    if not all(question.outline_points for question in outline.questions):
        print("In the rubric settings of each question of 0 points, disable the ceiling and the floor.")
    print("Grade every question before you publish. To use `autograder mark` instead, see --marks.")
