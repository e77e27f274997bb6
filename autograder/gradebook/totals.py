"""The one function that makes grades. It reads its arguments, changes none of them, and runs no student code."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from msgspec import structs

from autograder.gradebook.competition import BonusOutcome, Candidate, decide_bonuses, make_bonus, make_candidate
from autograder.gradebook.gradebook import Gradebook, Row, collect_responses, is_answered
from autograder.gradebook.history import assign_share_indexes, list_outdated_totals, match_snapshots
from autograder.gradebook.inputs import Memo, Policy, StoredWork
from autograder.gradebook.marks.log import Marks, Register
from autograder.gradebook.marks.rubric import Rubric, build_rubric
from autograder.gradebook.override_content import bind_overrides
from autograder.gradebook.overrides import Overrides
from autograder.gradebook.review.class_checks import check_class, check_marks
from autograder.gradebook.review.grade_checks import GradeChecker
from autograder.gradebook.review.upload_checks import UploadChecker
from autograder.gradebook.review_items import CompetitionDoubt, Response, ReviewItem
from autograder.gradebook.row_scoring import ItemScores, compute_total, score_items
from autograder.gradebook.row_sources import ClassSources, RowSources, build_class_sources
from autograder.gradebook.storage.state import RowSnapshot
from autograder.grading.results import Result

MAX_LABELS = 5


@dataclass(frozen=True, eq=False)
class CheckedRow:
    """All of a row that no other row affects."""

    scores: ItemScores
    items: list[ReviewItem]  # answered or not
    conflicts: list[Register]
    override_contents: dict[str, str]
    candidate: Candidate | None


def compute_grades(
    stored: StoredWork, overrides: Overrides, marks: Marks, policy: Policy, memo: Memo | None = None
) -> Gradebook:
    """Return every row with its total and its open questions. A total is final exactly when it has none.

    `memo` only saves time where the same `stored`, `overrides` and `policy` come again with other `marks`.
    Raises CourseError if `overrides` names a person or a file that does not exist.
    """
    memo = (memo or Memo()).get("inputs", (stored, overrides, policy), Memo)
    state = stored.state
    sources = build_class_sources(stored, overrides, marks, policy, memo)
    rubrics = {item.id: build_rubric(item.written, marks) for item in policy.items if item.written}
    responses = collect_responses(overrides, marks)
    layout = [(row.name, row.members) for row in sources.rows]
    previous = memo.get("previous", layout, partial(match_snapshots, state.snapshots, sources.rows))
    share_indexes = memo.get("shares", layout, partial(assign_share_indexes, state.snapshots, sources.rows, previous))
    class_items = memo.get("class", sources, partial(check_class, state, sources, marks, previous, policy))
    mark_items = check_marks(state, sources, marks)

    checked_rows = {}
    row_items = {}
    for row in sources.rows:
        changes = marks.get_changes_about(row.subjects)
        marked_ids = {change.key for change in changes if change.kind == "mark"}
        inputs = (row, changes, [rubric for item_id, rubric in rubrics.items() if item_id in marked_ids])
        check_row = partial(_check_row, stored, marks, policy, rubrics, sources, row)
        checked = checked_rows[row.name] = memo.get(("checked", row.name), (inputs, sources.membership), check_row)
        row_items[row.name] = _drop_settled(
            row, [*checked.items, *class_items.get(row.name, ()), *mark_items.get(row.name, ())]
        )

    doubts = {
        checked.candidate: _find_doubts(row_items[name], responses)
        for name, checked in checked_rows.items()
        if checked.candidate
    }
    outcomes = decide_bonuses(policy.course, doubts, responses.get)

    row_outcomes = {}
    awaited = []
    for name, checked in checked_rows.items():
        outcome = outcomes.get(checked.candidate, BonusOutcome()) if checked.candidate else BonusOutcome()
        row_outcomes[name] = outcome
        if not outcome.has_bonus and not outcome.tie_id:
            row_items[name] = [item for item in row_items[name] if not item.rule.is_only_for_winners]
        if checked.candidate and _find_doubts(row_items[name], responses):
            awaited.append(checked.scores.sources.label)
    awaited_labels = "; ".join(awaited[:MAX_LABELS]) + (
        f" and {len(awaited) - MAX_LABELS} more" if awaited[MAX_LABELS:] else ""
    )

    rows = []
    for name, checked in checked_rows.items():
        outcome = row_outcomes[name]
        total_inputs = (checked, outcome, awaited_labels if outcome.is_pending else "", previous[name])
        result, total_items = memo.get(("total", name), total_inputs, partial(_check_total, policy, *total_inputs))
        items = {item: is_answered(item, responses) for item in (*row_items[name], *total_items)}
        row_inputs = (checked, result, items, previous[name], share_indexes.get(name))
        rows.append(memo.get(("row", name), row_inputs, partial(_make_row, *row_inputs)))
    unanswered = [item for item in (*class_items[""], *mark_items[""]) if not is_answered(item, responses)]
    return Gradebook(
        state=state,
        arrivals=stored.arrivals,
        overrides=overrides,
        marks=marks,
        policy=policy,
        sources=sources,
        rubrics=rubrics,
        responses=responses,
        rows=rows,
        class_items=unanswered,
    )


def _check_row(
    stored: StoredWork,
    marks: Marks,
    policy: Policy,
    rubrics: Mapping[str, Rubric],
    sources: ClassSources,
    row: RowSources,
) -> CheckedRow:
    scores = score_items(stored, marks, policy, rubrics, row)
    bound = [override for member in row.member_sources for override in bind_overrides(stored, marks, policy, member)]
    conflicts = [
        answer.mark for answer in scores.answers.values() if answer.mark.is_conflict and not answer.is_overruled
    ]
    conflicts += row.member_sources[0].conflicts
    conflicts += [conflict for upload in row.members[0].uploads for conflict in sources.membership.conflicts[upload]]
    has_roster = bool(stored.state.roster or stored.state.worksheet)
    items = [
        *UploadChecker(policy, scores).check_uploads(has_roster),
        *GradeChecker(policy, scores).check_points(bound, conflicts),
    ]
    contents = {key: content for override in bound for key, content in override.stored_contents.items()}
    return CheckedRow(scores, list(dict.fromkeys(items)), conflicts, contents, make_candidate(policy, scores))


def _find_doubts(items: Iterable[ReviewItem], responses: Mapping[str, Response]) -> set[CompetitionDoubt]:
    return {item.competition_doubt for item in items if item.competition_doubt and not is_answered(item, responses)}


def _drop_settled(row: RowSources, items: Iterable[ReviewItem]) -> list[ReviewItem]:
    """Return `items` without those that cannot change the grade, because staff have set the total or an excuse."""
    settled = {"total": row.override.total is not None, "excused": row.override.excused}
    return [item for item in items if not any(map(settled.get, item.rule.settled_by))]


def _check_total(
    policy: Policy, checked: CheckedRow, outcome: BonusOutcome, awaited_labels: str, previous: list[RowSnapshot]
) -> tuple[Result, list[ReviewItem]]:
    scores = checked.scores
    sources = scores.sources
    result = compute_total(policy, scores, make_bonus(policy.course) if outcome.has_bonus else None)
    total_items = list(GradeChecker(policy, scores).check_total(result))
    if outcome.tie_id:
        total_items.append(ReviewItem(code="bonus-tie", id=outcome.tie_id, name=sources.name))
    if outcome.is_pending:
        total_items.append(sources.make_item("bonus-pending", [], detail=f"Waits for {awaited_labels}"))
    outdated = list_outdated_totals(previous, result.total)
    if outdated:
        now = "no total" if result.total is None else f"{result.total:g}"
        detail = f"Exported as {' and '.join(f'{total:g}' for total in outdated)}; now {now}"
        total_items.append(sources.make_item("exported-total-changed", [*outdated, result.total], detail=detail))
    return result, _drop_settled(sources, total_items)


def _make_row(
    checked: CheckedRow,
    result: Result,
    answered: Mapping[ReviewItem, bool],
    previous: list[RowSnapshot],
    share_index: int | None,
) -> Row:
    scores = checked.scores
    sources = scores.sources
    items = [item for item, is_closed in answered.items() if not is_closed]
    open_questions = tuple(item for item in items if item.rule.is_open_question)
    codes = list(dict.fromkeys(item.code for item in open_questions))
    result = structs.replace(result, open_questions=codes, provisional=result.total is not None and bool(codes))
    return Row(
        member_sources=sources.member_sources,
        name=sources.name,
        label=sources.label,
        result=result,
        answers=scores.answers,
        days_late=scores.days_late,
        conflicts=tuple(checked.conflicts),
        open_questions=open_questions,
        notices=tuple(item for item in items if not item.rule.is_open_question),
        answered_items=tuple(item for item, is_closed in answered.items() if is_closed),
        override_contents=checked.override_contents,
        previous=tuple(previous),
        share_index=share_index,
    )
