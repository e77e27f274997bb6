"""Open questions and notices: listing them, answering them, and taking an answer back."""

from flask import Blueprint, abort, request
from werkzeug import Response

from autograder.gradebook.marks.log import get_time_order
from autograder.gradebook.review_items import RULES
from autograder.pages.marking.site import go_back, page_of, render, site
from autograder.pages.review_text import TEXTS
from coursekit.console import CourseError

pages = Blueprint("review", __name__, url_prefix="/attention")


@pages.get("/<code>")
def show_group(code: str) -> str:
    if code not in RULES:
        abort(404, "There is no such list.")
    groups = [group for group in site().list_review_groups() if group.code == code]
    return render("attention", groups=groups, page_of=page_of)


@pages.post("")
def respond() -> Response:
    """The form has the ids that its page showed, and each names its content, so newer work is never confirmed."""
    item_ids = request.form.get("ids", "").split()
    response = request.form.get("response", "")
    for item_id in item_ids:
        rule = RULES.get(item_id.partition(":")[0])
        if not rule or response not in (*rule.responses, "reopen"):
            raise CourseError(f"{response!r} does not answer {item_id!r}.")
    site().session.respond(
        item_ids, "confirm" if response == "confirm" else "decline" if response == "decline" else None
    )
    return go_back()


@pages.get("")
def show_responses() -> str:
    """Those that were given in a browser, latest first."""
    gradebook = site().gradebook
    registers = [register for register in gradebook.marks.get_course_registers("review") if register.values]
    registers.sort(key=lambda register: get_time_order(register.changes[-1]), reverse=True)
    items = {item.id: item for row in gradebook.rows for item in row.answered_items}
    return render("responses", page=page_of(registers), items=items, texts=TEXTS)
