"""Marking one question across the class."""

import secrets

from flask import Blueprint, abort, request
from werkzeug import Response

from autograder.course.questions import RubricItem
from autograder.gradebook.gradebook import Row
from autograder.gradebook.marks.answers import Answer
from autograder.gradebook.marks.log import COURSE, Mark, make_change
from autograder.gradebook.marks.rubric import FULL, NONE, Rubric, get_item_register, toggle_item
from autograder.gradebook.upload_index import Document
from autograder.pages.marking.code import code_files
from autograder.pages.marking.forms import is_edited, seen, typed_number, typed_text
from autograder.pages.marking.site import go_back, go_to, page_of, render, site
from coursekit.console import CourseError

pages = Blueprint("questions", __name__, url_prefix="/questions/<question_id>")


@pages.get("")
def question(question_id: str) -> str:
    """Its rubric, and a list of its answers."""
    gradebook = site().gradebook
    rubric = _rubric(question_id)
    users = {key: _list_rows_with_item(question_id, key) for key in rubric.registers}
    rows = users.get(request.args.get("item", ""))
    if rows is None:
        rows = [row for row in gradebook.rows if question_id in row.answers]
    page = page_of(sorted(rows, key=lambda row: row.id))
    return render("question", rubric=rubric, users=users, page=page, left=len(_unmarked(question_id)))


@pages.get("/next")
def next_unmarked(question_id: str) -> Response:
    _rubric(question_id)
    return _go_to_next(question_id, after=request.args.get("after", ""))


@pages.get("/<row_id>")
def answer(question_id: str, row_id: str) -> str:
    rubric = _rubric(question_id)
    row, own = _answer(question_id, row_id)
    queue = [other for other in site().own_share() if question_id in other.answers]
    saved = [other for other in queue if other.id == request.args.get("saved")]
    other_texts, other_documents = _in_other_uploads(row, question_id)
    return render(
        "answer",
        rubric=rubric,
        row=row,
        answer=own,
        other_texts=other_texts,
        other_documents=other_documents,
        files=code_files(row, rubric.question.part),
        previous=next((other for other in reversed(queue) if other.id < row.id), None),
        following=next((other for other in queue if other.id > row.id), None),
        saved=saved[0] if saved else None,
        in_share=len(queue),
        left=len(_unmarked(question_id)),
    )


@pages.post("/<row_id>")
def mark(question_id: str, row_id: str) -> Response:
    session = site().session
    rubric = _rubric(question_id)
    _, own = _answer(question_id, row_id)
    if request.form.get("work") != own.mark.key.content:
        raise CourseError("the student's answer has changed since this page was opened. Read it again.")
    if is_edited("comment"):
        session.set(own.subject, own.comment, typed_text("comment") or None, seen())

    # What the page showed, and not what another marker may have made of it since.
    shown = [change.value for change in own.mark.changes if change.id in seen() or change.by == session.marker]
    before = shown[0] if len(set(shown)) == 1 else None
    after = _new_mark(rubric, before)
    if after != before or (after and own.mark.is_conflict):
        session.set(own.subject, own.mark, after, seen())
    if "add" in request.form:
        return _go_to_next(question_id, after=row_id, saved=row_id)
    return go_to(".answer", question_id=question_id, row_id=row_id)


def _new_mark(rubric: Rubric, before: Mark | None) -> Mark | None:
    """Return `before` with the form's points, and then with the item whose button was pressed."""
    if "clear" in request.form:
        return None
    mark = before
    if is_edited("points"):
        points = typed_number("points", "The points", 0, rubric.question.points)
        items = before.items if before else ()
        mark = Mark(items, points) if items or points is not None else None
    key = request.form.get("add") or request.form.get("toggle")
    if not key:
        return mark
    known_keys = (FULL, NONE, *rubric.items)
    if key not in known_keys:
        raise CourseError("that item is no longer in the rubric.")
    if "add" in request.form and key in (FULL, NONE):
        return Mark((key,))
    kept = Mark(tuple(item for item in mark.items if item in known_keys), mark.points) if mark else Mark()
    return kept if "add" in request.form and key in kept.items else toggle_item(kept, key)


@pages.post("/rubric")
def change_rubric(question_id: str) -> Response:
    """Save every item that was edited, added or deleted, or none if one is wrong."""
    gradebook = site().gradebook
    rubric = _rubric(question_id)
    items: dict[str, RubricItem | None] = {}
    for key in rubric.items:
        if is_edited(f"text:{key}") or is_edited(f"points:{key}"):
            items[key] = _read_item(rubric, f":{key}")
    if typed_text("text") or typed_text("points"):
        items[secrets.token_hex(4)] = _read_item(rubric, "")
    deleted = request.form.get("delete", "")
    if deleted in rubric.items:
        if _list_rows_with_item(question_id, deleted):
            raise CourseError("some answers have that item. Take it off them first, or make it worth 0.")
        items[deleted] = None
    marker = site().session.marker
    registers = {key: get_item_register(rubric.question, key, gradebook.marks) for key in items}
    site().session.save(make_change(marker, COURSE, registers[key], item, seen()) for key, item in items.items())
    return go_back()


def _read_item(rubric: Rubric, field_suffix: str) -> RubricItem:
    max_points = rubric.question.points
    points = typed_number(f"points{field_suffix}", "An item's points", -max_points, max_points)
    text = typed_text(f"text{field_suffix}")
    if points is None or not text:
        raise CourseError("an item needs both its words and its points.")
    if points > 0 and not rubric.counts_up:
        raise CourseError(
            f"this rubric counts down from full marks, so {points:g} would give full marks. Write -{points:g} to take "
            f"{points:g} off, or {points - max_points:g} to leave {points:g} of {max_points:g}."
        )
    return RubricItem(text, points)


def _list_rows_with_item(question_id: str, key: str) -> list[Row]:
    rows = []
    for row in site().gradebook.rows:
        changes = row.answers[question_id].mark.changes if question_id in row.answers else []
        if any(change.value and key in change.value.items for change in changes):
            rows.append(row)
    return rows


def _rubric(question_id: str) -> Rubric:
    return site().gradebook.rubrics.get(question_id) or abort(404, "There is no such question.")


def _answer(question_id: str, row_id: str) -> tuple[Row, Answer]:
    row = site().row(row_id)
    return row, row.answers.get(question_id) or abort(404, "This student has nothing to mark for that question.")


def _in_other_uploads(row: Row, question_id: str) -> tuple[list[str], list[Document]]:
    """The answers and documents in the row's other uploads, since the choice of one is only a guess."""
    shown = row.answers[question_id]
    texts = dict.fromkeys(index.written.get(question_id, "") for index in row.all_indexes)
    documents = {
        document.hash: document
        for index in row.all_indexes
        for document in index.documents
        if document.kind in ("report", "attachment")
    }
    for document in shown.documents:
        documents.pop(document.hash, None)
    return [text for text in texts if text not in shown.text], list(documents.values())


def _unmarked(question_id: str) -> list[Row]:
    return [row for row in site().own_share() if question_id in row.answers and not row.answers[question_id].is_marked]


def _go_to_next(question_id: str, after: str, saved: str | None = None) -> Response:
    """Past the last, it starts again. With none left, it goes to the question's own page."""
    unmarked = _unmarked(question_id)
    if not unmarked:
        return go_to(".question", question_id=question_id)
    row = next((row for row in unmarked if row.id > after), unmarked[0])
    return go_to(".answer", question_id=question_id, row_id=row.id, saved=saved)
