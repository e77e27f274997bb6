"""From verdicts to points, by course.toml."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from autograder.checks.part import Part, Task
from autograder.checks.verdict import WRITEUP_GOAL, Goal, Verdict
from autograder.course.course import Course
from autograder.course.grade_items import GradeItem
from autograder.findings import Finding
from autograder.grading.results import Adjustment, GoalScore, PartResult, Result, Status, TaskScore

WORST_FIRST: tuple[Status, ...] = ("error", "regrade", "not_run", "choose", "unopened", "no_files", "incomplete", "ok")
NONE_FOUND = "none was found"


def score(
    course: Course,
    parts: list[Part],
    items: list[GradeItem],
    submission: str,
    results: Mapping[str, PartResult],
    test_scores: Iterable[TaskScore] = (),
    written_for: Collection[str] = (),
) -> Result:
    """Return the result of `submission`, with a score for each of `items` and no marks from staff.

    `results` is by part, and `test_scores` has those of the instructor tests among `items`. `written_for` has the ids
    of the items for which there is an answer or a document to read.
    """
    tests = {test.id: test for test in test_scores}
    tasks = []
    for item in items:
        if item.kind == "task":
            verdict = results[item.part].verdicts.get(item.id)
            tasks.append(score_task(course, item, verdict, has_document=item.id in written_for))
        elif item.kind == "question":
            tasks.append(_score_unmarked_question(item, is_answered=item.id in written_for))
        else:
            tasks.append(tests[item.id])
    status = min((result.status for result in results.values()), key=WORST_FIRST.index)
    result = Result(submission=submission, status=status, synthetic=course.synthetic, tasks=tasks, parts=dict(results))
    result.bonus_parts = course.bonus_parts(parts)
    result.bonus_parts += [item.id for item in items if item.kind == "question" and item.part in result.bonus_parts]
    result.max_total = round(sum(task.max_points for task in tasks if task.part not in result.bonus_parts), 2)
    add_up(result)
    return result


def _score_unmarked_question(item: GradeItem, is_answered: bool) -> TaskScore:
    measured = "" if is_answered else NONE_FOUND
    goal = GoalScore("A written answer", None, 0, item.max_points, measured, hidden=False, waits=True)
    return TaskScore(item.id, item.title, 0, item.max_points, Verdict(works=True), [goal])


def score_task(
    course: Course, task: Task | GradeItem, verdict: Verdict | None, has_document: bool = False
) -> TaskScore:
    """A task with no verdict is ungraded, and has no points."""
    prices = course.points[task.id]
    max_points = sum(prices.values())
    if verdict is None:
        return TaskScore(task.id, task.title, points=None, max_points=max_points, verdict=Verdict())

    part_name = task.id.partition(".")[0]
    share_kept = _share_kept(course, part_name, verdict)
    goals = []
    for name, goal in verdict.goals.items():
        price = prices.get(name, max_points / len(verdict.goals))
        if name == WRITEUP_GOAL and _waits_for_staff(course, verdict, has_document):
            measured = "" if verdict.writeup or has_document else f"{NONE_FOUND} in the code"
            goals.append(GoalScore(goal.text, None, 0, price, measured, hidden=goal.hidden, waits=True))
        else:
            goals.append(_score_goal(goal, price, share_kept, course.thresholds[part_name]))
    earned = sum(goal.points for goal in goals) if goals or "" not in prices else max_points * share_kept
    return TaskScore(task.id, task.title, points=round(earned, 2), max_points=max_points, verdict=verdict, goals=goals)


def _waits_for_staff(course: Course, verdict: Verdict, has_document: bool) -> bool:
    """Whether the description does."""
    settings = course.settings
    in_doubt = verdict.goals[WRITEUP_GOAL].in_doubt or (has_document and not verdict.writeup)
    return verdict.works and (settings.writeups == "wait" or (in_doubt and settings.doubtful_writeups == "wait"))


def distinct_faults(verdict: Verdict) -> list[Finding]:
    """Findings with the same id and title are one fault."""
    return list({(finding.id, finding.title): finding for finding in verdict.findings if finding.is_fault}.values())


def _share_kept(course: Course, part_name: str, verdict: Verdict) -> float:
    """Each fault keeps a share of what is left."""
    if not verdict.works:
        return 0
    share = math.prod(course.share_kept(part_name, fault) for fault in distinct_faults(verdict))
    return min(share, course.settings.near_miss) if verdict.at_chance else share


def _score_goal(goal: Goal, price: float, share_kept: float, thresholds: Mapping[str, float]) -> GoalScore:
    scored = GoalScore(goal.text, met=None, points=0, max_points=price, measured="", hidden=goal.hidden)
    if goal.value is None:
        return scored
    bar = goal.bar * thresholds[goal.threshold] if goal.threshold else goal.bar
    margin = round(goal.value - bar, 9)  # a mean of folds that is exactly on the bar has reached it
    scored.met = margin > 0 if goal.strict else margin >= 0
    if scored.met:
        scored.points = round(price * share_kept, 2)
    if bar != 1:  # a plain yes or no has no figure
        needs = "needs more than" if goal.strict else "needs"
        scored.measured = f"{goal.value:.4f}, {needs} {bar:.4f}"
    return scored


def add_up(result: Result) -> None:
    """Set the total. There is none while a task is ungraded, since a fault of ours is never a zero."""
    amounts = [task.points for task in result.tasks] + [adjustment.points for adjustment in result.adjustments]
    known = [amount for amount in amounts if amount is not None]
    is_ungraded = len(known) < len(amounts)
    result.total = None if is_ungraded else round(max(sum(known), 0), 2)
    result.provisional = result.total is not None and result.unmarked() > 0


def points_by_part(result: Result) -> dict[str, float]:
    points: dict[str, float] = defaultdict(float)
    for task in result.tasks:
        points[task.part] += task.points or 0
    return points


def get_late_percent(course: Course, days: int, free_days: int) -> float:
    return min(max(days - free_days, 0) * course.settings.late.percent_per_day, 100)


def late_penalty(course: Course, earned: float, days: int, free_days: int) -> Adjustment | None:
    percent = get_late_percent(course, days, free_days)
    if not percent:
        return None
    unit = "day" if days == 1 else "days"
    free = f", {free_days} free" if free_days else ""
    return Adjustment("late", -round(earned * percent / 100, 2), f"{days} {unit} late{free}: {percent:g}% off")
