"""What every marking page works with: the open gradebook, the marker's share, and how students are named."""

import re
import threading
from dataclasses import dataclass, field
from typing import Any

from flask import abort, current_app, redirect, request, url_for
from markupsafe import Markup, escape
from werkzeug import Response

from autograder.gradebook.attention import ReviewGroup, group_review_items
from autograder.gradebook.gradebook import Gradebook, Row
from autograder.gradebook.review_items import ReviewItem
from autograder.gradebook.session import ReviewSession
from autograder.pages.html import templates
from autograder.pages.labels import Labels

ROWS_ON_A_PAGE = 100
SHORTEST_ID = 4  # characters; a shorter one would hide numbers in the code


@dataclass
class Site:
    session: ReviewSession
    share: tuple[int, int]  # K of N
    hides_names: bool
    token: str
    export_notices: list[ReviewItem] = field(default_factory=list)  # from when the files were last written here
    lock: threading.Lock = field(default_factory=threading.Lock)  # held by each request that uses the session

    @property
    def gradebook(self) -> Gradebook:
        return self.session.gradebook

    def row(self, row_id: str) -> Row:
        for row in self.gradebook.rows:
            if row.id == row_id:
                return row
        abort(404, "There is no such student now. A decision or a new roster may have changed their row.")

    def own_share(self) -> list[Row]:
        """In an order that has nothing to do with names, and that is the same on every laptop."""
        index, count = self.share
        rows = [
            row for row in self.gradebook.rows if row.share_index is not None and row.share_index % count == index - 1
        ]
        return sorted(rows, key=lambda row: row.id)

    def list_review_groups(self) -> list[ReviewGroup]:
        return group_review_items(self.gradebook, self.export_notices)

    def name(self, row: Row) -> str:
        return f"Student {row.id[:6].upper()}" if self.hides_names else row.label

    def masked(self, content: str, row: Row) -> Markup:
        """As HTML. Where names are hidden, the student's are taken out of its text."""
        content = escape(content)
        if not self.hides_names:
            return content
        words = set()
        for person in row.people:
            # Only with a capital, so that a student named Max does not hide the code's `max`.
            words |= {word[0].upper() + word[1:] for word in re.findall(r"\w\w+", person.name)}
            words |= {value for value in person.ids.values() if len(value) >= SHORTEST_ID}
        if not words:
            return content
        any_word = "|".join(re.escape(escape(word)) for word in sorted(words, key=len, reverse=True))
        outside_tags = rf"<[^>]*>|\b({any_word})\b"
        return Markup(re.sub(outside_tags, lambda found: "▒▒▒" if found[1] else found[0], content))


def site() -> Site:
    return current_app.config["SITE"]


def render(template: str, **values: Any) -> str:
    own = site()
    gradebook = own.gradebook
    labels = Labels(gradebook, own.name)
    uploads = {upload.label: upload for upload in gradebook.state.uploads}

    def link_to(name: str) -> str | None:
        if name in labels.rows:
            return url_for("students.student", row_id=labels.rows[name].id)
        if name in labels.clusters:
            return url_for("similar.cluster", cluster_id=labels.clusters[name].id)
        return url_for("uploads.upload", upload_id=uploads[name].id) if name in uploads else None

    def link_to_action(item: ReviewItem) -> str:
        """Return the address of the page on which `item` is settled."""
        row = labels.rows.get(item.name)
        if item.code in ("conflict", "rubric-conflict"):
            return url_for("conflicts.conflicts")
        if row and item.question_id:
            return url_for("questions.answer", question_id=item.question_id, row_id=row.id)
        if row and item.code in ("whose", "not-on-roster"):
            return url_for("uploads.upload", upload_id=row.indexes[0].upload.id)
        if row and item.code == "may-own-upload":
            return url_for("uploads.upload", upload_id=row.members[0].possible_uploads[0].id)
        return link_to(item.name) or url_for("review.show_group", code=item.code)

    shared = {"site": own, "gradebook": gradebook, "course": gradebook.course, "request": request, "url_for": url_for}
    page = templates().get_template(f"marking/{template}.html")
    return page.render(**shared, label=labels, link_to=link_to, link_to_action=link_to_action, **values)


@dataclass
class Page:
    """Of a long list."""

    items: list[Any]
    total: int
    previous: str  # the address of that page, if there is one
    next: str


def page_of(items: list[Any]) -> Page:
    number = max(request.args.get("page", 1, type=int), 1)

    def address(other: int) -> str:
        arguments: dict[str, Any] = {**request.args, **(request.view_args or {}), "page": other}
        arguments.pop("token", None)
        return url_for(str(request.endpoint), **arguments) if 0 <= (other - 1) * ROWS_ON_A_PAGE < len(items) else ""

    start = (number - 1) * ROWS_ON_A_PAGE
    return Page(items[start : start + ROWS_ON_A_PAGE], len(items), address(number - 1), address(number + 1))


def go_to(endpoint: str, **arguments: Any) -> Response:
    """After a change, so that Back and reloading do not make it again."""
    return redirect(url_for(endpoint, **arguments), 303)


def go_back() -> Response:
    """To the page that the form names."""
    path = request.form.get("back", "")
    return redirect(path if re.fullmatch(r"/(\w[\w/.?&=%#:+~-]*)?", path) else "/", 303)
