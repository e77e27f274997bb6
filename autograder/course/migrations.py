"""Reading a course.toml of an earlier format, so that a new default never changes a running course."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from autograder.course.toml_files import convert, merged
from coursekit.console import CourseError

FORMAT = 4
LABS_BEFORE_4 = {
    "cleaning": {
        "points": {"light": 7, "heavy": 7, "months": 3, "draw": 3},
        "mistakes": {"words-joined": 1},  # its handout did not ask for a space
    },
    "models": {"points": {"dense": 4, "cnn": 5, "bilstm": 5, "gru": 4, "ensemble": 2}},
    "ablation": {"points": {"giveaways": 5, "treatments": 4, "leaks": 4, "bilstm": 7}},
    "spans": {"points": {"counts": {"functions": 6, "jaccard": 4}, "transformer": 10}, "thresholds": {"jaccard": 0.62}},
}
QUESTIONS_FROM_4 = ("cleaning_results", "models_results", "ablation_results", "spans_results")


def format_of(written: dict[str, Any], path: Path) -> int:
    """Format 1 let the key be left out."""
    number: int = convert(written.get("format", 1), Annotated[int, Meta(ge=1)], path, "format")
    if number > FORMAT:
        raise CourseError(f"{path}: format {number} is from a later release. Upgrade this one.")
    return number


def changes(table: dict[str, Any], since: int, written: dict[str, Any]) -> dict[str, Any]:
    """The keys with which the present format grades as that one did, apart from any that staff have written.

    `table` has all of the course's settings, and `written` those in its own file.
    """
    if since == FORMAT:
        return {}
    as_it_was = _before_format_4(table, written)
    if since < 3:
        as_it_was["writeups"] = "full"
    if since < 2:
        as_it_was |= {
            "minor_miss": table.get("near_miss"),  # every mistake was major
            "doubtful_writeups": "full",
            "nb": {"ta_smoothing": 1},
            "rnn": {"mistakes": {"pooled-states": 1}},  # this was free
        }
    found = {"format": FORMAT, **_unwritten(as_it_was, written)}

    spans = table.get("spans")
    skipped = spans.get("skip", []) if isinstance(spans, dict) else None
    if isinstance(skipped, list):  # there was no such task, so it joins any that staff have left out
        found = merged(found, {"spans": {"skip": [*skipped, "attention"]}})
    return found


def _before_format_4(table: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
    """The labs had no written questions, and all their points were for code."""
    as_it_was: dict[str, Any] = {lab: keys for lab, keys in LABS_BEFORE_4.items() if lab in table}
    # A question of that name in the course's own file is the course's own.
    own_questions = written.get("questions", {})
    if isinstance(own_questions, dict):
        new = [name for name in QUESTIONS_FROM_4 if name in table.get("questions", {}) and name not in own_questions]
        if new:
            as_it_was["questions"] = {name: {"enabled": False} for name in new}
    return as_it_was


def _unwritten(keys: dict[str, Any], written: object) -> dict[str, Any]:
    if not isinstance(written, dict):  # the settings' own check will name this
        return {}
    found = {}
    for key, value in keys.items():
        if key not in written:
            found[key] = value
        elif isinstance(value, dict) and _unwritten(value, written[key]):
            found[key] = _unwritten(value, written[key])
    return found
