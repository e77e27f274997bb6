"""The first page: how far the marking is, what needs a decision, and handing back."""

from dataclasses import dataclass

from flask import Blueprint, request
from werkzeug import Response

from autograder.course.questions import Question
from autograder.gradebook.marks.rubric import NONE
from autograder.gradebook.storage.directory import CHANGES, EXPORTS
from autograder.pages.marking.site import go_back, go_to, render, site
from autograder.pages.writing import write_session

pages = Blueprint("overview", __name__)


@dataclass
class Progress:
    question: Question
    answers: int
    marked: int
    left_in_share: int


@dataclass
class Remaining:
    question: Question
    answered: int
    with_documents: int  # and with no answer outside them
    blank: int


@pages.get("/")
def home() -> str:
    gradebook = site().gradebook
    share = site().own_share()
    progress = []
    for question_id, rubric in gradebook.rubrics.items():
        answers = [row.answers[question_id] for row in gradebook.rows if question_id in row.answers]
        left = sum(question_id in row.answers and not row.answers[question_id].is_marked for row in share)
        progress.append(Progress(rubric.question, len(answers), sum(answer.is_marked for answer in answers), left))
    return render("home", progress=progress, groups=site().list_review_groups())


@pages.post("/names")
def switch_names() -> Response:
    site().hides_names = request.form.get("hide") == "yes"
    return go_back()


@pages.get("/accept")
def accept() -> str:
    """What accepting would do. Nothing is changed until the marker confirms."""
    remaining = []
    for question_id, rubric in site().gradebook.rubrics.items():
        answers = [row.answers[question_id] for row in site().session.list_acceptable_rows(question_id)]
        blank = sum(answer.unread_mark == NONE for answer in answers)
        answered = sum(bool(answer.text) and answer.unread_mark != NONE for answer in answers)
        if answers:
            remaining.append(Remaining(rubric.question, answered, len(answers) - answered - blank, blank))
    return render("accept", remaining=remaining)


@pages.post("/accept")
def accept_remaining() -> Response:
    site().session.accept_remaining(request.form.getlist("question"))
    return go_to(".home")


@pages.get("/hand-back")
def hand_back() -> str:
    folder = site().session.directory
    paths = [folder.path / name for name in ("grades.csv", CHANGES, *EXPORTS, "report.html")]
    paths += sorted(folder.hand_back.glob("*"))
    files = [path.relative_to(folder.path).as_posix() for path in paths if path.exists()]
    from_gradescope = any(upload.receipt.platform == "gradescope" for upload in site().gradebook.state.uploads)
    groups = [group for group in site().list_review_groups() if group.file]
    return render("hand_back", files=files, groups=groups, from_gradescope=from_gradescope)


@pages.post("/hand-back")
def write() -> Response:
    site().export_notices = write_session(site().session).export_notices
    return go_to(".hand_back")
