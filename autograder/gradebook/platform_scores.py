"""Agreeing with the score that Gradescope gave, or saying that we do not."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.course.course import Course
from autograder.gradebook.inputs import Policy
from autograder.gradebook.row_sources import RowSources
from autograder.gradebook.upload_selection import find_latest
from autograder.grading.results import Adjustment, Result
from autograder.grading.scoring import late_penalty, points_by_part
from autograder.intake.submission import Receipt

ROUNDING = 0.02  # points
OVERRULING = {"total", "days_late", "due", "extension_days"}  # with these overrides, the two are meant to differ


@dataclass
class PlatformComparison:
    adjustments: list[Adjustment] = field(default_factory=list)  # for tests that were run only there
    differing_scores: tuple[float, float] | None = None  # ours, and the platform's
    parts_with_unknown_lateness: list[str] = field(default_factory=list)  # the student may have had an extension there


def compare_with_platform(
    policy: Policy, sources: RowSources, result: Result, days_late: Mapping[str, int | None]
) -> PlatformComparison:
    """Compare `result`, before staff's marks and the bonus, with the scores in the row's receipts."""
    course = policy.course
    comparison = PlatformComparison()
    points = points_by_part(result)
    ran_instructor_tests = bool(policy.instructor_tests) and sources.has_files
    for receipt, parts in _list_scored_assignments(sources):
        assert receipt.score is not None
        from_tests = 0 if ran_instructor_tests else _sum_other_tests(course, receipt)
        if from_tests:
            reason = "The course's other tests on Gradescope"
            comparison.adjustments.append(Adjustment("gradescope_tests", from_tests, reason))

        earned = sum(points[part] for part in parts) + from_tests
        days = max(days_late.get(part) or 0 for part in parts)
        penalty = late_penalty(course, earned, days, course.settings.late.free_days)
        local_score = round(earned + (penalty.points if penalty else 0), 2)
        can_compare = result.total is not None and OVERRULING.isdisjoint(sources.override.given)
        if can_compare and abs(local_score - receipt.score) > ROUNDING:
            comparison.differing_scores = (local_score, receipt.score)
            if penalty and receipt.score > local_score and receipt.days_late is None:
                comparison.parts_with_unknown_lateness += parts
    return comparison


def _list_scored_assignments(sources: RowSources) -> list[tuple[Receipt, list[str]]]:
    """Return, for each assignment on the platform, its latest receipt and the parts that came from it."""
    by_assignment = defaultdict(list)
    for part, selection in sources.selections.items():
        receipt = selection.index.upload.receipt
        if receipt.score is not None:
            by_assignment[receipt.assignment].append(part)
    return [
        (find_latest([sources.selections[part].index for part in parts])[0].upload.receipt, parts)
        for parts in by_assignment.values()
    ]


def _sum_other_tests(course: Course, receipt: Receipt) -> float:
    """Each of our tests there is named after its task."""
    ours = [task_id for part in course.parts.values() for task_id in part.all_task_ids]
    others = [points for name, points in receipt.test_scores.items() if name.partition(":")[0] not in ours]
    was_our_bundle = len(others) < len(receipt.test_scores)
    return round(sum(others), 2) if was_our_bundle else 0
