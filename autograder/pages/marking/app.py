"""The marking site: who may use it, and what its pages may do."""

import secrets
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, request
from werkzeug.exceptions import HTTPException

from autograder.pages.html import templates
from autograder.pages.marking import code, conflicts, documents, overview, questions, review, similar, students, uploads
from autograder.pages.marking.site import Site, site
from coursekit.console import CourseError

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 1 << 20
HEADERS = {
    # No script but our own file runs, even if students' text were ever to get into a page as markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",  # so that Back shows a mark as it is now
}


def create_app(own: Site) -> Flask:
    app = Flask(__name__)
    app.config["SITE"] = own
    for module in (overview, review, questions, students, uploads, code, similar, conflicts, documents):
        app.register_blueprint(module.pages)
    app.before_request(_refuse_strangers)
    app.before_request(_lock_session)
    app.teardown_request(_unlock_session)
    app.after_request(_add_headers)
    for kind in (HTTPException, CourseError, OSError):
        app.register_error_handler(kind, _error_page)
    templates().globals |= {"text_of": documents.text_of, "is_drawable": documents.is_drawable}
    for name in templates().list_templates(extensions=["html"]):
        templates().get_template(name)  # compiled now, so that the first page is as quick as any
    return app


def _cookie_name() -> str:
    """A browser sends a host's cookies to all its ports, and one person may have two folders open."""
    return f"autograder-mark-{request.environ['SERVER_PORT']}"


def _refuse_strangers() -> None:
    if urlsplit(request.host_url).hostname not in (HOST, "localhost"):  # another site's name can be pointed here
        abort(403, "This is served only to its own machine.")
    is_own_origin = request.origin in (None, request.host_url.rstrip("/"))
    is_own_page = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    if not is_own_origin or not is_own_page:
        abort(403, "This request came from another site. Paste the address that `autograder mark` printed.")
    token = request.args.get("token") or request.cookies.get(_cookie_name(), "")
    if not secrets.compare_digest(token.encode(), site().token.encode()):
        abort(403, "Open the address that `autograder mark` printed. It is new each time.")
    g.is_let_in = True


def _lock_session() -> None:
    if request.blueprint not in (None, documents.pages.name):  # drawing a PDF must not hold up the marking
        g.has_lock = site().lock.acquire()
        site().session.reload_if_changed()


def _unlock_session(error: BaseException | None) -> None:
    if g.pop("has_lock", False):
        site().lock.release()


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if g.get("is_let_in") and "token" in request.args:
        response.set_cookie(_cookie_name(), site().token, httponly=True, samesite="Strict")
    return response


def _error_page(error: Exception) -> tuple[str, int]:
    """It shows nothing of the class, since a stranger gets it too."""
    if isinstance(error, HTTPException):
        message, status = str(error.description), error.code or 500
    elif isinstance(error, OSError):
        message, status = f"{error.filename or 'The folder'}: {error.strerror}", 500
    else:
        message, status = str(error), 400
    typed = [request.form.get(name, "") for name in ("comment", "text")] if g.get("is_let_in") and status != 413 else []
    page = templates().get_template("marking/error.html")
    return page.render(message=message, was_change=request.method == "POST", typed=typed), status
