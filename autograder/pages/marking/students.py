"""The class list, and one student's result and decisions."""

from flask import Blueprint, abort, request
from werkzeug import Response

from autograder.gradebook.gradebook import Row
from autograder.gradebook.marks.log import get_time_order
from autograder.gradebook.roster.members import Member
from autograder.intake.names import letters
from autograder.pages import text
from autograder.pages.labels import make_search_text
from autograder.pages.marking.code import code_files
from autograder.pages.marking.conflicts import describe_slot, describe_value
from autograder.pages.marking.decision_form import DecisionForm
from autograder.pages.marking.site import go_to, page_of, render, site
from coursekit.console import CourseError

pages = Blueprint("students", __name__, url_prefix="/students")


@pages.get("")
def class_list() -> str:
    own = site()
    words = [letters(word) for word in request.args.get("find", "").split()]
    rows = []
    for row in sorted(own.gradebook.rows, key=lambda row: letters(own.name(row))):
        known_as = letters(own.name(row)) if own.hides_names or not words else make_search_text(row)
        if all(word in known_as or word in letters(text.status(row.result)) for word in words):
            rows.append(row)
    return render("students", page=page_of(rows))


@pages.get("/<row_id>")
def student(row_id: str, problem: str = "") -> str:
    row = site().row(row_id)
    history = sorted(site().gradebook.marks.get_changes_about(row.subjects), key=get_time_order, reverse=True)
    documents = [document for index in row.all_indexes for document in index.documents if document.kind != "comments"]
    return render(
        "student",
        row=row,
        form=DecisionForm(row, _members(row)),
        problem=problem,
        files=code_files(row),
        documents=list({document.hash: document for document in documents}.values()),
        history=history,
        describe_slot=describe_slot,
        describe_value=describe_value,
    )


@pages.post("/<row_id>")
def decide(row_id: str) -> Response | tuple[str, int]:
    row = site().row(row_id)
    members = _members(row)
    try:
        subjects = site().session.find_subjects(row, members)
        changes = [change for subject in subjects for change in DecisionForm(row, members).changes(subject)]
    except CourseError as error:
        return student(row_id, problem=str(error)), 400  # with all that was typed
    site().session.save(changes)
    [row, *_] = site().gradebook.rows_about[subjects[0]]  # a group's row may have split
    return go_to(".student", row_id=row.id, saved=len(changes))


def _members(row: Row) -> list[Member]:
    """Whom a decision is for: the whole group, unless the address names one of it."""
    index = request.args.get("member", type=int)
    if index is None:
        return row.members
    return row.members[index : index + 1] or abort(404, "The group has changed.")
