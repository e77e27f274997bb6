"""Upgrading gradebook.json from format 1, which releases 0.3 to 0.7 wrote."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from autograder.grading.results import Result
from autograder.intake.sheets import Sheet
from autograder.migrations.exclusion_codes import get_exclusion_code
from autograder.migrations.legacy_results import (
    Table,
    make_legacy_result,
    make_participants,
    make_snapshots,
    read_results,
)

CHANGE_ID = re.compile(rb'"id": ?"(\w+)"')


class Format1Upload(Struct, kw_only=True):
    name: str
    listed_as: str
    content: str
    students: list[Any]
    receipt: Table
    other_name: str = ""
    arrival: int = 0
    sources: list[str] = []
    parts: list[str] = []
    results: Table = {}
    carried: Result | None = None
    with_documents: str = ""


class Format1State(Struct, kw_only=True):
    course: str
    title: str
    id: str = ""
    course_format: int = 1
    runs: int = 0
    uploads: list[Format1Upload] = []
    strays: dict[str, dict[str, str]] = {}
    roster: Sheet | None = None
    worksheet: Sheet | None = None
    sent: Table = {}
    changes_written: int = 0
    archives: dict[str, str] = {}
    marked: dict[str, str] = {}


class Format1LastRun(Struct):
    graded: list[str] = []
    test_outcomes: Table = {}


def upgrade_from_format_1(content: bytes, directory: Path) -> Table:
    """Return the format 2 of `content`, as plain data. `directory` is the results directory that it lies in."""
    old = msgspec.json.decode(content, type=Format1State)
    versions = defaultdict(list)
    for upload in old.uploads:
        versions[upload.listed_as].append(upload)
    participants: Table = {}
    for sheet in (old.roster, old.worksheet):
        if sheet and sheet.platform == "moodle":
            participants |= make_participants(sheet, old.runs)
    last_run = _read_last_run(directory)
    return {
        "course": old.course,
        "title": old.title,
        "id": old.id,
        "course_format": old.course_format,
        "run_count": old.runs,
        "uploads": [_upgrade_upload(upload, versions[upload.listed_as], old.runs, directory) for upload in old.uploads],
        "unassigned_files": {
            source: {name: {"code": get_exclusion_code(why), "message": why} for name, why in reasons.items()}
            for source, reasons in old.strays.items()
        },
        "roster": msgspec.to_builtins(old.roster),
        "worksheet": msgspec.to_builtins(old.worksheet),
        "participants": participants,
        "archives": old.archives,
        "graded_choices": last_run.graded,
        "test_outcomes": last_run.test_outcomes,
        "change_receipts": _make_receipts_for_lost_changes(old.changes_written, directory),
        "snapshots": make_snapshots(read_results(directory)),
        "exported_grades": old.sent,
        "migrated_from": 1,
        "format_1_work_hashes": sorted(set(old.marked.values())),
    }


def _upgrade_upload(old: Format1Upload, versions: list[Format1Upload], run_count: int, directory: Path) -> Table:
    """Format 1 ordered versions by `arrival` alone, and took one name for one person.

    Both choices are kept, and are open questions unless the versions came from one path or the platform settles them.
    The time at which each version was stored stands in for its files' time.
    """
    earlier = [version for version in versions if version.arrival < old.arrival]
    unconfirmed = [
        version.content
        for version in earlier
        if not version.carried and set(version.sources).isdisjoint(old.sources) and set(version.parts) & set(old.parts)
    ]
    modified_at = max(_get_storage_time(version, directory) for version in (old, *earlier))
    return {
        "name": old.name,
        "listed_as": old.listed_as,
        "content": old.content,
        "files": old.with_documents or old.content,
        "students": old.students,
        "receipt": old.receipt,
        "other_name": old.other_name,
        "parts": old.parts,
        "results": old.results,
        "legacy_result": make_legacy_result(old.carried) if old.carried else None,
        "run_index": old.arrival,
        "modified_at": modified_at,
        "sightings": {source: {"modified_at": 0, "run_index": run_count} for source in old.sources},
        "follows": [version.content for version in earlier],
        "follows_by_directory_times": unconfirmed,
        "submitter_index": 0 if old.receipt.get("platform") else len(unconfirmed),
    }


def _get_storage_time(upload: Format1Upload, directory: Path) -> float:
    path = directory / ".uploads" / upload.content
    return path.stat().st_mtime if path.is_file() else 0


def _read_last_run(directory: Path) -> Format1LastRun:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((directory / ".last-run/run.json").read_bytes(), type=Format1LastRun)
    return Format1LastRun()


def _make_receipts_for_lost_changes(change_count: int, directory: Path) -> Table:
    """Format 1 stored only the number of markers' changes, so any that are missing are about nobody in particular."""
    paths = [path for path in directory.glob("staff-marks/*.jsonl") if path.is_file()]
    change_ids = {change_id for path in paths for change_id in CHANGE_ID.findall(path.read_bytes())}
    return {f"lost-{index}": ["", "", ""] for index in range(change_count - len(change_ids))}
