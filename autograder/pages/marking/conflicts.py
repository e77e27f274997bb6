"""Where markers disagree: showing both sides, and keeping one."""

from datetime import datetime

from flask import Blueprint, request
from werkzeug import Response

from autograder.gradebook.marks.log import Change, Kind
from autograder.gradebook.marks.rubric import FULL, NONE
from autograder.gradebook.similarity.clusters import VERDICTS
from autograder.pages.marking.forms import seen
from autograder.pages.marking.site import go_to, page_of, render, site
from autograder.pages.review_text import OVERRIDE_LABELS

pages = Blueprint("conflicts", __name__, url_prefix="/conflicts")


@pages.get("")
def conflicts() -> str:
    page = page_of(site().gradebook.list_conflicts())
    return render("conflicts", page=page, describe_slot=describe_slot, describe_value=describe_value)


@pages.post("")
def keep() -> Response:
    """The other side stays in its marker's file, and in the student's history."""
    for _, register in site().gradebook.list_conflicts():
        by_id = {change.id: change for change in register.changes}
        kept = by_id.get(request.form.get("keep", ""))
        if kept and by_id.keys() >= set(seen()):  # two students can have the same line in decisions.toml
            subject = kept.about or next(change.about for change in register.changes if change.about)
            site().session.set(subject, register, kept.value, seen(), kept.work)
            break
    return go_to(".conflicts")


def describe_slot(kind: Kind, key: str) -> str:
    if kind == "decision":
        return OVERRIDE_LABELS.get(key, key)
    if kind == "line":
        line, _, path = key.partition(":")
        return f"Comment on {path}, line {line}"
    if kind == "similar":
        return "Verdict on similar code"
    titles = {"mark": "Mark for", "comment": "Comment on", "rubric": "Rubric item of", "points": "Points for"}
    return f"{titles[kind]} {key.partition(':')[0]}"


def describe_value(change: Change) -> str:
    value = change.value
    if value is None:
        return "Not set"
    if change.kind == "mark":
        return _describe_mark(change)
    if change.kind == "rubric":
        return f"{value.text} ({value.points:+g})"
    if change.kind == "line":
        return value.text
    if change.kind == "similar":
        return VERDICTS[value]
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M %z}"
    if isinstance(value, list):
        return "; ".join(value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def _describe_mark(change: Change) -> str:
    rubric = site().gradebook.rubrics.get(change.key)
    if not rubric:
        return "A mark for a question that is no longer set"
    points = rubric.points(change.value)
    words = {FULL: "Full marks", NONE: "No marks"} | {key: item.text for key, item in rubric.items.items()}
    items = [words.get(key, "An item that is gone") for key in change.value.items]
    amount = "?" if points is None else f"{points:g}"
    return ". ".join([f"{amount} of {rubric.question.points:g}", *items])
