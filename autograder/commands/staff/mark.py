"""`autograder mark`: serve a folder of results for marking, or merge markers' files into it."""

import gc
import getpass
import secrets
import signal
from contextlib import suppress
from pathlib import Path

from flask import request
from waitress.server import create_server

from autograder.commands.options import MarkOptions, k_of_n
from autograder.findings import printable
from autograder.gradebook.session import ReviewSession
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.pages.marking.app import HOST, MAX_REQUEST_BYTES, create_app
from autograder.pages.marking.site import Site
from autograder.pages.summary import print_changes, print_review_groups
from autograder.pages.writing import write_session
from coursekit.console import CourseError

MAX_TRACKED_OBJECTS = 100_000  # that one pass of the garbage collector may have to visit
THREADS = 16  # so that requests which wait for a slow PDF leave some free


def mark(path: Path, options: MarkOptions) -> None:
    share = k_of_n(options.share, "--share")
    marker = " ".join(printable(options.marker, 60).split()) or getpass.getuser()
    session = ReviewSession(ResultsDirectory(path), marker)
    for other in options.merge:
        print(f"{other}: {session.merge(other)} new changes.")
    if options.accept_remaining:
        print(f"Accepted {session.accept_remaining(session.gradebook.rubrics)} answers.")
    if not options.merge and not options.accept_remaining:
        _serve(Site(session, share, options.hide_names, token=secrets.token_urlsafe(24)), options.port)
        session.reload_if_changed()
        if not session.has_unwritten_changes:
            return
    report = write_session(session)
    print_changes(session.gradebook, report.changes)
    print_review_groups(session.gradebook, report.review_groups)
    print(f"Wrote the grades and the feedback in {session.directory.path}")


def _serve(site: Site, port: int) -> None:
    """Until Ctrl-C."""
    app = create_app(site)
    app.teardown_request(_freeze_long_lived_objects)
    try:
        server = create_server(app, host=HOST, port=port, threads=THREADS, max_request_body_size=MAX_REQUEST_BYTES)
    except OSError as error:
        raise CourseError(f"--port {port}: {error.strerror}. Leave it out to take a free one.") from error
    gc.freeze()  # or a page now and then waits while a whole class is searched for garbage
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    address = f"http://{HOST}:{getattr(server, 'effective_port', port)}/?token={site.token}"
    with suppress(KeyboardInterrupt):
        print(f"Marking as {site.session.marker}. Open this, and keep it to yourself:\n{address}")
        print("Each change is saved at once. Ctrl-C writes the grades and the feedback, and stops.", flush=True)
        server.run()
    site.lock.acquire()  # so that no request is half done


def _freeze_long_lived_objects(error: BaseException | None) -> None:
    """After a change that rebuilt many rows, keep later requests from waiting for the collector to search them."""
    if request.method == "POST" and len(gc.get_objects()) > MAX_TRACKED_OBJECTS:
        gc.collect()
        gc.freeze()
