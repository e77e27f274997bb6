"""One row's points: from the grader's verdicts, staff's marks and their overrides to the total."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import structs

from autograder.checks.part import Part
from autograder.checks.verdict import WRITEUP_GOAL
from autograder.course.grade_items import GradeItem
from autograder.course.layout import STAFF_TESTS
from autograder.gradebook.inputs import Policy, StoredWork
from autograder.gradebook.lateness import compute_penalties
from autograder.gradebook.marks.answers import Answer, get_answer_registers, list_earlier_changes
from autograder.gradebook.marks.line_comments import find_line_comments
from autograder.gradebook.marks.log import Change, Mark, Marks
from autograder.gradebook.marks.rubric import FULL, NONE, Rubric
from autograder.gradebook.platform_scores import PlatformComparison, compare_with_platform
from autograder.gradebook.row_sources import RowSources
from autograder.grading.results import Adjustment, PartResult, Result, TaskScore
from autograder.grading.scoring import add_up, points_by_part, score
from autograder.grading.tasks import Watcher, not_begun
from autograder.staff_tests.job import Outcome
from autograder.staff_tests.scores import score_test

NOT_RUN = "Staff have chosen other work, which has not been run."
FILES_LOST = "The stored copy of this upload is missing or damaged. Grade its download again."


@dataclass(frozen=True, eq=False)
class ItemScores:
    """A row with the points of each item, before the bonus, lateness and any override of the total."""

    sources: RowSources
    result: Result
    answers: Mapping[str, Answer]  # by item id
    days_late: Mapping[str, int | None]  # by part, and by question id; None if nothing says how late
    platform: PlatformComparison
    stale_line_comments: list[Change]  # on code that no longer counts


def score_items(
    stored: StoredWork, marks: Marks, policy: Policy, rubrics: Mapping[str, Rubric], sources: RowSources
) -> ItemScores:
    result = _score_verdicts(stored, policy, sources)
    days_late = {name: lateness.days for name, lateness in sources.member_sources[0].lateness.items()}
    platform = compare_with_platform(policy, sources, result, days_late)
    result.adjustments += platform.adjustments
    days_late |= dict.fromkeys(platform.parts_with_unknown_lateness)

    override = sources.override
    answers = {}
    for item, task in zip(policy.items, result.tasks):
        has_writing = item.kind == "question" or WRITEUP_GOAL in task.verdict.goals
        if item.written and has_writing and sources.selections and task.verdict.works:
            answers[item.id] = _apply_mark(marks, rubrics[item.id], sources, item, task)
        if override.writeup is not None and item.kind == "task" and item.written:
            _set_written_points(task, min(override.writeup, item.written.points))
            task.rubric, task.mark_adjustment = [], 0
        if item.id in override.points:
            task.replaced_points = task.points if task.has_points else None
            task.points = min(float(override.points[item.id]), task.max_points)
            task.by_staff = True
        if item.id in override.points or override.total is not None or override.excused:
            for goal in task.goals:
                goal.waits = False
    result.reason = override.reason
    result.comment = override.comment
    result.line_comments, stale = find_line_comments(
        marks, sources.subjects, sources.all_indexes, sources.module_hashes
    )
    return ItemScores(sources, result, answers, days_late, platform, stale)


def compute_total(policy: Policy, scores: ItemScores, bonus: Adjustment | None) -> Result:
    """Return a copy of `scores.result` with its total: `bonus`, then the late penalty, then `adjust` or `total`."""
    override = scores.sources.override
    result = structs.replace(scores.result, adjustments=[*scores.result.adjustments, *filter(None, [bonus])])
    if override.total is None:
        _apply_lateness(policy, scores, result)
    if override.adjust:
        result.adjustments.append(Adjustment("adjust", override.adjust, "Adjusted by staff"))
    add_up(result)
    if override.total is not None:
        unadjusted = sum(task.points or 0 for task in result.tasks) + sum(item.points for item in result.adjustments)
        result.adjustments.append(Adjustment("override", round(override.total - unadjusted, 2), "Set by staff"))
        result.total = override.total
    if scores.sources.members[0].doubt:
        result.status = "whose"
    if override.excused:
        result.status = "excused"
    if result.status in ("how_late", "whose", "excused"):
        result.total = None
    return result


def _score_verdicts(stored: StoredWork, policy: Policy, sources: RowSources) -> Result:
    results = {part.name: _get_part_result(stored, sources, part) for part in policy.parts}
    outcome = Outcome(finished=True)
    if policy.instructor_tests and sources.code:
        outcome = stored.state.test_outcomes.get(sources.work.hash_choices(), Outcome(finished=False, fault=NOT_RUN))
    if not outcome.finished and not any(result.status == "not_run" for result in results.values()):
        results[STAFF_TESTS] = PartResult("regrade", fault=outcome.fault)
    test_scores = [score_test(test, outcome) for test in policy.instructor_tests]
    for test in test_scores:
        if not results[test.part].verdicts:  # its part is ungraded
            test.points = None
    written_for = [item_id for item_id, source in sources.work.answer_sources.items() if source.indexes]
    result = score(policy.course, policy.parts, policy.items, sources.name, results, test_scores, written_for)
    result.course = policy.course.id
    result.students = sources.students
    result.notes = list(dict.fromkeys(note for index in sources.indexes for note in index.notes))
    if not sources.selections:
        result.status = "missing"
        result.parts = {}
        for item, task in zip(policy.items, result.tasks):
            if item.kind == "question":  # there is nothing to mark
                task.points = 0 if sources.override.points or sources.override.adjust else None
                task.goals = []
    elif result.status == "ok" and not any(selection.index.answer_files for selection in sources.selections.values()):
        result.status = "no_files"
    return result


def _get_part_result(stored: StoredWork, sources: RowSources, part: Part) -> PartResult:
    selection = sources.selections.get(part.name)
    if not selection:
        has_points = sources.override.points or sources.override.adjust
        return not_begun(part, {}, Watcher()) if has_points else PartResult("ok")  # with no verdicts, and no points
    index = selection.index
    result = index.upload.results.get(part.name)
    if selection.ambiguity_reason:
        return PartResult("choose", fault=selection.ambiguity_reason)
    if not index.has_files:
        is_offered = part.name in index.upload.parts
        return result or (PartResult("error", fault=FILES_LOST) if is_offered else not_begun(part, {}, Watcher()))
    if not result or index.hash_choice(part.name) not in stored.state.graded_choices:
        return PartResult("not_run", fault=NOT_RUN)
    return result


def _apply_mark(marks: Marks, rubric: Rubric, sources: RowSources, item: GradeItem, task: TaskScore) -> Answer:
    source = sources.work.answer_sources[item.id]
    is_question = item.kind == "question"
    text = source.text if is_question else task.verdict.writeup
    mark, comment = get_answer_registers(item.id, text, source, sources.subjects, marks)
    points = rubric.points(mark.value) if mark.value else None
    earlier_marks, earlier_comments = list_earlier_changes(mark, marks), list_earlier_changes(comment, marks)
    task.comment = "\n".join(comment.values)
    if points is not None:
        _set_written_points(task, points)
        task.rubric = rubric.get_applied_items(mark.value)
        if task.rubric and {FULL, NONE}.isdisjoint(mark.value.items):
            task.mark_adjustment = round(points - rubric.sum_items(mark.value), 2)
    elif mark.is_conflict or mark.value or any(change.value != Mark((FULL,)) for change in earlier_marks):
        # It waits even where a description has full marks until it is marked.
        _set_written_points(task, None)

    override = sources.override
    has_writeup_points = override.writeup is not None and not is_question
    is_overruled = has_writeup_points or item.id in override.points or override.total is not None or override.excused
    selection = sources.selections.get(item.part)
    code_index = selection.index if selection else sources.indexes[0]
    subject = (source.indexes[0] if source.indexes and is_question else code_index).upload.subject
    return Answer(text, source, subject, mark, comment, points, earlier_marks, earlier_comments, is_overruled)


def _set_written_points(task: TaskScore, points: float | None) -> None:
    """Replace what the grader gave for the question or the description. With `points` None, it waits."""
    if task.points is None:
        return
    names = [WRITEUP_GOAL] if task.is_question else task.verdict.goals
    for name, goal in zip(names, task.goals):
        if name == WRITEUP_GOAL:
            task.points -= goal.points
            goal.points = points or 0
            goal.met = None if points is None else points > 0
            goal.waits = points is None
            goal.measured = ""
    task.points = round(task.points + (points or 0), 2)
    task.by_staff = points is not None


def _apply_lateness(policy: Policy, scores: ItemScores, result: Result) -> None:
    earned = points_by_part(result)
    for adjustment in result.adjustments:
        part = policy.competition_part if adjustment.id == "competition" else next(iter(scores.days_late))
        earned[part] += adjustment.points
    days = {part: day_count for part, day_count in scores.days_late.items() if earned[part]}
    known = {part: day_count for part, day_count in days.items() if day_count is not None}
    if known == days:
        result.adjustments += compute_penalties(policy.course, earned, known, scores.sources.override)
    elif policy.course.settings.late.percent_per_day:
        result.status = "how_late"
