"""changes.csv: each total that this run changed, and why. Also the snapshots that the next run compares with."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from autograder.gradebook.gradebook import Gradebook, Row
from autograder.gradebook.history import list_detached_subjects
from autograder.gradebook.storage.state import RowSnapshot
from autograder.intake.platforms.platform import number
from coursekit.files import digest, digest_of_texts
from coursekit.tables import write_table


class TotalChange(NamedTuple):
    submission: str
    previous_total: float | None
    total: float | None
    causes: list[str]


def make_snapshots(gradebook: Gradebook) -> list[RowSnapshot]:
    """Return a snapshot of each row of `gradebook`, in order."""
    settings_hash = _hash_settings(gradebook)
    snapshots = []
    for row in gradebook.rows:
        total = row.result.total
        exported = {exported for snapshot in row.previous for exported in snapshot.exported_totals}
        if not any(notice.code == "exported-total-changed" for notice in row.notices):
            exported &= {total}
        if row.is_final and total is not None:
            exported.add(total)
        detached = list_detached_subjects(row.previous, gradebook.sources)
        snapshots.append(
            RowSnapshot(
                name=row.name,
                subjects=list(dict.fromkeys([*row.subjects, *detached])),
                total=total,
                exported_totals=sorted(exported),
                share_index=row.share_index,
                factors=_hash_factors(row) | {"settings": settings_hash},
            )
        )
    return snapshots


def list_total_changes(gradebook: Gradebook, snapshots: list[RowSnapshot]) -> list[TotalChange]:
    """Compare the stored snapshots with the new `snapshots`. A gradebook's first run changes nothing."""
    if not gradebook.state.snapshots:
        return []
    changes = []
    for row, snapshot in zip(gradebook.rows, snapshots):
        if not row.previous and snapshot.total is not None:
            changes.append(TotalChange(row.name, None, snapshot.total, ["new upload"]))
        for previous in {previous.total: previous for previous in row.previous}.values():
            if previous.total != snapshot.total:
                has_new_upload = not gradebook.arrivals.isdisjoint(row.members[0].uploads)
                causes = _list_causes(previous, snapshot) or ["new upload" if has_new_upload else "upgrade"]
                changes.append(TotalChange(row.name, previous.total, snapshot.total, causes))
    matched_names = {previous.name for row in gradebook.rows for previous in row.previous}
    for previous in gradebook.state.snapshots:
        if previous.name not in matched_names and previous.total is not None:
            changes.append(TotalChange(previous.name, previous.total, None, ["row removed"]))
    return changes


def write_changes(path: Path, changes: list[TotalChange]) -> None:
    rows = [[name, number(previous), number(total), "; ".join(causes)] for name, previous, total, causes in changes]
    write_table(path, ["submission", "previous_total", "total", "cause"], rows)


def _list_causes(previous: RowSnapshot, snapshot: RowSnapshot) -> list[str]:
    if not previous.factors:  # an earlier release wrote it
        return []
    causes = [cause for cause, value in snapshot.factors.items() if previous.factors.get(cause) != value]
    if "new upload" in causes:  # new work has new verdicts and needs new marks
        causes = [cause for cause in causes if cause not in ("regrade", "marking")]
    return causes


def _hash_factors(row: Row) -> dict[str, str]:
    """Return a hash of each thing that the total of `row` depends on, under the cause that its change is."""
    result = row.result
    verdicts = {
        task.id: (task.verdict.works, sorted(task.verdict.faults)) for task in result.tasks if task.points is not None
    }
    member = row.members[0]
    overrides = {key: value for key, value in row.override.given.items() if key not in ("reason", "comment")}
    factors = {
        "new upload": sorted((upload.label, upload.return_count) for upload in (*member.uploads, *member.removed)),
        "owner": bool(member.doubt),
        "regrade": [{part: (item.status, item.inputs) for part, item in result.parts.items()}, verdicts],
        "marking": {item_id: answer.points for item_id, answer in row.answers.items() if answer.points is not None},
        "decision": [overrides, sorted(upload.label for upload in member.removed)],
        "competition": any(adjustment.id == "competition" for adjustment in result.adjustments),
        "lateness": {name: days for name, days in row.days_late.items() if days != 0},
    }
    return {cause: digest(msgspec.json.encode(value, order="sorted")) for cause, value in factors.items()}


def _hash_settings(gradebook: Gradebook) -> str:
    """Return a hash of the prices and policies in course.toml, and of the parts that are graded."""
    course = gradebook.course
    table = {key: value for key, value in course.table.items() if key not in ("format", "title")}
    points = {item.id: item.max_points for item in gradebook.items}
    return digest_of_texts(msgspec.json.encode([table, points], order="sorted").decode())
