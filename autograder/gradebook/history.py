"""Finding each row in the snapshots of the last run."""

from collections.abc import Iterable

from autograder.gradebook.row_sources import ClassSources, RowSources
from autograder.gradebook.storage.state import RowSnapshot


def match_snapshots(snapshots: list[RowSnapshot], rows: list[RowSources]) -> dict[str, list[RowSnapshot]]:
    """Return, by name, the snapshots of each row's members. A resubmission or a new roster can rename a row."""
    by_subject = {subject: snapshot for snapshot in snapshots for subject in snapshot.subjects}
    by_name = {snapshot.name: snapshot for snapshot in snapshots}
    matches = {}
    for row in rows:
        found = []
        for member in row.members:
            subjects = (*member.id_subjects, *member.subjects)
            snapshot = next((by_subject[subject] for subject in subjects if subject in by_subject), None)
            found.append(snapshot)
        same_name = by_name.get(row.name)
        if same_name and (not any(found) or not set(row.subjects).isdisjoint(same_name.subjects)):
            found.insert(0, same_name)
        matches[row.name] = list({snapshot.name: snapshot for snapshot in found if snapshot}.values())
    return matches


def assign_share_indexes(
    snapshots: list[RowSnapshot], rows: list[RowSources], previous: dict[str, list[RowSnapshot]]
) -> dict[str, int]:
    """Return, by name, a number for each row that has an upload. A row keeps its number, and new ones count on.

    Marker K of N has the numbers that leave the remainder K - 1, so shares stay near equal and nobody moves.
    """
    used = [snapshot.share_index for snapshot in snapshots if snapshot.share_index is not None]
    next_index = max(used, default=-1) + 1
    indexes = {}
    for row in sorted((row for row in rows if row.selections), key=lambda row: row.id):
        kept = [snapshot.share_index for snapshot in previous[row.name] if snapshot.share_index is not None]
        indexes[row.name] = kept[0] if kept else next_index
        next_index += not kept
    return indexes


def list_detached_subjects(snapshots: Iterable[RowSnapshot], sources: ClassSources) -> list[str]:
    """Return the subjects in one row's `snapshots` that no row or upload in `sources` has any more."""
    return [subject for snapshot in snapshots for subject in snapshot.subjects if subject not in sources.subjects]


def list_outdated_totals(snapshots: list[RowSnapshot], total: float | None) -> list[float]:
    """Return the totals that were exported for a row with these `snapshots`, and that differ from `total`."""
    return sorted({exported for snapshot in snapshots for exported in snapshot.exported_totals if exported != total})
