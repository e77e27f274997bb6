"""The open questions and notices that come from comparing rows, or from the results directory as a whole."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from autograder.gradebook.history import list_detached_subjects
from autograder.gradebook.inputs import Policy
from autograder.gradebook.marks.log import COURSE, OVERRIDE_KINDS, Marks
from autograder.gradebook.review_items import ReviewItem, make_item_id
from autograder.gradebook.row_sources import ClassSources, RowSources
from autograder.gradebook.storage.state import GradebookState, RowSnapshot
from autograder.intake.exclusions import ROUTINE
from coursekit.files import digest

KINDS_THAT_REOPEN = ("similar", "review")  # where one is lost, what it answered is simply asked again
ItemsByRow = dict[str, list[ReviewItem]]  # by the row's name; under "" where it holds up no row


def check_class(
    state: GradebookState, sources: ClassSources, marks: Marks, previous: dict[str, list[RowSnapshot]], policy: Policy
) -> ItemsByRow:
    """Return what depends on the uploads and the overrides. `previous` has each row's earlier snapshots, by name."""
    items: ItemsByRow = defaultdict(list)
    for row, item in (
        *_check_parts(sources.rows),
        *_check_groups(sources.rows),
        *_check_downloads(state, sources.rows),
        *_check_canvas_late_policy(state, sources.rows, policy),
    ):
        items[row.name].append(item)
    for row in sources.rows:
        if state.was_rebuilt:
            items[row.name].append(_make_class_item("gradebook-rebuilt", [], "gradebook.json"))
        # A new roster may lack the id under which a decision was saved.
        detached = list_detached_subjects(previous[row.name], sources)
        changes = [change for change in marks.get_changes_about(detached) if change.kind in OVERRIDE_KINDS]
        if changes:
            detail = ", ".join(dict.fromkeys(f"{change.key} for {change.about}" for change in changes))
            items[row.name].append(
                row.make_item("detached-decisions", sorted(change.id for change in changes), detail=detail)
            )

    in_use = sources.uploads_in_use
    items[""] += [_make_class_item("removed", [], upload.label) for upload in state.uploads if upload not in in_use]
    for reasons in state.unassigned_files.values():
        for name, reason in reasons.items():
            if reason not in ROUTINE and not name.startswith("README"):
                items[""].append(_make_class_item("unassigned-file", [], name))
    return items


def check_marks(state: GradebookState, sources: ClassSources, marks: Marks) -> ItemsByRow:
    """Return what is wrong with the markers' files. A change about an unknown student may be about anybody."""
    items: ItemsByRow = defaultdict(list)

    def add_item(item: ReviewItem, about: str, kind: str) -> None:
        if kind in ("decision", "") and about != COURSE:  # it may have left somebody out of the competition
            item = replace(item, competition_doubt="eligibility")
        if about and about != COURSE:
            rows = sources.rows_about.get(about, [])
            for row in rows:
                items[row.name].append(replace(item, name=row.name))
        else:
            rows = [] if kind in KINDS_THAT_REOPEN else sources.rows
            for row in rows:
                items[row.name].append(item)
        if not rows:
            items[""].append(item)

    for line in marks.damaged_lines:
        item_id = make_item_id("damaged-marks", [digest(line.content)])
        detail = f"{line.file}, line {line.number}"
        receipt = state.change_receipts.get(line.change_id)
        about, kind = (receipt.about, receipt.kind) if receipt else (line.about, line.kind)
        add_item(ReviewItem(code="damaged-marks", id=item_id, name=line.file, detail=detail), about, kind)

    lost_ids = state.change_receipts.keys() - marks.changes.keys() - {line.change_id for line in marks.damaged_lines}
    lost: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for change_id in sorted(lost_ids):
        receipt = state.change_receipts[change_id]
        lost[receipt.by, receipt.about, receipt.kind].append(change_id)
    for (marker, about, kind), change_ids in lost.items():
        detail = f"{len(change_ids)} by {marker} ({kind})" if marker else f"{len(change_ids)}"
        item_id = make_item_id("lost-marks", change_ids)
        add_item(ReviewItem(code="lost-marks", id=item_id, name="staff-marks", detail=detail), about, kind)

    for subject in sorted(marks.subjects - sources.subjects - {COURSE}):
        changes = marks.get_changes_about([subject])
        items[""].append(_make_class_item("unattached-marks", [len(changes)], subject, f"By {changes[-1].by}"))
    return items


def _make_class_item(code: str, facts: list[object], name: str, detail: str = "") -> ReviewItem:
    return ReviewItem(code=code, id=make_item_id(code, [name, *facts]), name=name, detail=detail)


def _check_parts(rows: list[RowSources]) -> Iterator[tuple[RowSources, ReviewItem]]:
    """Where parts came in separate downloads, a row with only one may be the same person as a row with only another."""
    groups: dict[tuple[frozenset[str], bool, str], list[RowSources]] = defaultdict(list)
    for row in rows:
        member = row.members[0]
        if member.uploads and not member.doubt:
            parts = frozenset(part for upload in member.uploads for part in upload.parts)
            platform = member.uploads[0].receipt.platform
            groups[parts, member.is_listed, "" if platform == "moodle" else platform].append(row)
    for (parts, is_listed, platform), group in groups.items():
        for (other_parts, is_other_listed, other_platform), others in groups.items():
            are_told_apart = (is_listed and is_other_listed) or (platform and platform == other_platform)
            if parts.isdisjoint(other_parts) and not are_told_apart:
                # One response settles both sides, and it lapses when the smaller side changes.
                fewer = min(group, others, key=lambda side: (len(side), side[0].name))
                item_id = make_item_id("unmatched-parts", [row.subjects[0] for row in fewer])
                detail = f"Has only {', '.join(sorted(parts))}"
                for row in group:
                    yield row, ReviewItem(code="unmatched-parts", id=item_id, name=row.name, detail=detail)


def _check_groups(rows: list[RowSources]) -> Iterator[tuple[RowSources, ReviewItem]]:
    by_group = {person.group: row for row in rows if row.selections for person in row.people if person.group}
    for row in rows:
        group = row.people[0].group
        if not row.selections and not row.override.given and group in by_group:
            yield row, row.make_item("group-handed-in", [group], detail=f"{group}: {by_group[group].name}")


def _check_canvas_late_policy(
    state: GradebookState, rows: list[RowSources], policy: Policy
) -> Iterator[tuple[RowSources, ReviewItem]]:
    """Yield one open question, with one id, for every row that Canvas may deduct from after the import."""
    late = policy.course.settings.late
    if not late.percent_per_day or late.canvas_policy_off or "canvas" not in state.list_platforms():
        return
    item = _make_class_item("canvas-late-policy", [], "canvas")
    for row in rows:
        # Canvas knows nothing of an extension that was given here.
        is_late_on_canvas = any(upload.receipt.marked_late for member in row.members for upload in member.uploads)
        if is_late_on_canvas or any(lateness.days for lateness in row.member_sources[0].lateness.values()):
            yield row, replace(item, name=row.name)


def _check_downloads(state: GradebookState, rows: list[RowSources]) -> Iterator[tuple[RowSources, ReviewItem]]:
    """Yield a notice for each submission that was absent when its download's path was last graded."""
    last_runs: dict[tuple[str, str], int] = defaultdict(int)  # by source and by name; "" for any name
    for upload in state.uploads:
        for source, sighting in upload.sightings.items():
            for name in ("", upload.name):
                last_runs[source, name] = max(last_runs[source, name], sighting.run_index)
    for row in rows:
        for upload in (index.upload for index in row.indexes):
            if any(last_runs[source, upload.name] < last_runs[source, ""] for source in upload.sightings):
                yield row, row.make_item("left-download", [upload.label])
