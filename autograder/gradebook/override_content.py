"""The content that each override is about, and whether it has changed since the override was set.

An override from the browser records the hash of that content. One in decisions.toml cannot, so the stored state
records the hash that it had when the override was first read, before that run imported anything.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from autograder.course.grade_items import GradeItem
from autograder.gradebook.inputs import Policy, StoredWork
from autograder.gradebook.marks.log import Change, Marks, Register, RegisterKey
from autograder.gradebook.row_sources import MemberSources, SelectedWork, select_work
from autograder.gradebook.upload_index import UploadIndex
from autograder.migrations import format_1_hashes
from coursekit.files import digest_of_texts

# The other keys, such as an extension or an excuse, are about the person and hold whatever they hand in.
CONTENT_KEYS = ("writeup", "total", "adjust", "comment", "competition", "days_late", "files")
UNKNOWN_CONTENT = "unknown"


@dataclass(frozen=True)
class BoundOverride:
    register: Register
    content: str  # as it is now
    is_stale: bool
    stored_contents: dict[str, str]  # for `GradebookState.override_contents`


def hash_override_content(policy: Policy, work: SelectedWork, key: RegisterKey) -> str:
    """Return a hash of what the override `key` judges in `work`, or "" if it is about the person."""
    if key.kind == "decision" and key.name not in CONTENT_KEYS:
        return ""
    code_hashes = {part: selection.index.code_hashes.get(part) for part, selection in work.selections.items()}
    if key.name in ("days_late", "files"):
        facts = [f"{index.upload.label} {index.upload.return_count}" for index in work.indexes_with_writing]
    elif key.name == "competition":
        facts = [code_hashes.get(policy.competition_part) or ""]
    elif key.kind == "points" or key.name == "writeup":
        facts = []
        for item in _list_judged_items(policy, key):
            if item.kind == "question":
                source = work.answer_sources[item.id]
                facts.append(source.hash_content(source.text))
            else:
                facts.append(code_hashes.get(item.part) or "")
    else:
        facts = [*filter(None, code_hashes.values()), *(index.writing_hash for index in work.indexes_with_writing)]
    return digest_of_texts(*sorted(set(facts) - {""}))


def bind_overrides(stored: StoredWork, marks: Marks, policy: Policy, sources: MemberSources) -> Iterator[BoundOverride]:
    """Yield each of one member's overrides that is in force and is about their work."""
    merged = sources.member.overrides
    given = sources.override.given
    registers = [merged.get_register(marks, key) for key in CONTENT_KEYS if key in given]
    registers += [
        merged.get_points_register(marks, item.id) for item in policy.items if item.id in sources.override.points
    ]
    has_files = all(index.has_files for index in sources.work.indexes_with_writing)
    for register in registers:
        content = hash_override_content(policy, sources.work, register.key)
        stored_contents = {}
        for change in register.changes:
            if not change.work:
                key = _make_storage_key(change, sources)
                if key in stored.state.override_contents:
                    stored_contents[key] = stored.state.override_contents[key]
                elif has_files:
                    stored_contents[key] = _hash_first_content(stored, policy, sources, register.key, change)
        set_on = {*stored_contents.values(), *(change.work for change in register.changes)}
        yield BoundOverride(register, content, has_files and content not in set_on, stored_contents)


def _make_storage_key(change: Change, sources: MemberSources) -> str:
    """An override in decisions.toml is a new one once its value or its `reason` is edited."""
    if change.at:
        return change.id
    tables = sources.member.toml_tables.items()
    key, table = next((key, table) for key, table in tables if change.key in (*table.given, *table.points))
    return digest_of_texts(key, change.key, msgspec.json.encode(change.value).decode(), table.reason)


def _hash_first_content(
    stored: StoredWork, policy: Policy, sources: MemberSources, key: RegisterKey, change: Change
) -> str:
    """Return the hash of the content that staff could see when they made `change`."""
    earlier_indexes = [index for index in sources.all_indexes if index.upload not in stored.arrivals]
    # A decision that was written ahead of a student's first upload is about that upload, unless they had a row.
    had_row = sources.member.is_listed and bool(stored.state.snapshots) and key.name not in ("days_late", "files")
    work = select_work(policy, earlier_indexes) if earlier_indexes or had_row else sources.work

    is_from_format_1 = change.format == 1 if change.at else stored.state.migrated_from == 1
    if is_from_format_1 and _may_predate_work(stored, policy, sources, earlier_indexes, key, change):
        return UNKNOWN_CONTENT
    return hash_override_content(policy, work, key)


def _may_predate_work(
    stored: StoredWork,
    policy: Policy,
    sources: MemberSources,
    indexes: list[UploadIndex],
    key: RegisterKey,
    change: Change,
) -> bool:
    """Return whether `change`, which is of format 1, may have been made before the work among `indexes` that counts."""
    work = select_work(policy, indexes)
    parts = {item.part for item in _list_judged_items(policy, key) if item.kind != "question"}
    if parts:  # that format had one hash for all of a student's overrides of code
        parts.update(name.partition(".")[0] for name in sources.override.points)
        selections = work.selections.items()
        versions = {part: selection.index.versions.get(part) for part, selection in selections if part in parts}
        return format_1_hashes.was_set_on_other_work(stored.state.format_1_work_hashes, versions, len(indexes))
    if key.kind != "points" and key.name not in ("days_late", "competition"):
        return False
    made_at = change.at.timestamp() if change.at else 0
    known_then = [index for index in indexes if index.upload.modified_at <= made_at] or indexes[:1]
    return hash_override_content(policy, select_work(policy, known_then), key) != hash_override_content(
        policy, work, key
    )


def _list_judged_items(policy: Policy, key: RegisterKey) -> list[GradeItem]:
    if key.kind == "points":
        return [item for item in policy.items if item.id == key.name]
    if key.name == "writeup":
        return [item for item in policy.items if item.kind == "task" and item.written]
    return policy.items if key.name == "total" else []
