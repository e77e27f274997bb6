"""Answering requests in the student's own process, where their prints and their debugger work."""

import importlib
import sys
from collections.abc import Collection, Iterable
from pathlib import Path
from types import FrameType, TracebackType
from typing import Any

from autograder.sandbox.inside import student
from autograder.sandbox.inside.handlers import HANDLERS
from autograder.sandbox.protocol import Request

Place = tuple[FrameType, int]  # and its line


def replay(
    driver: str, root: Path, files: Collection[str], requests: Iterable[Request[Any]], suspect: tuple[str, int]
) -> TracebackType | None:
    """Returns the student's frames: up to an exception, or else the call that holds the `suspect` file and line.

    `files` are the student's, below `root`. The working folder must be the first one's.
    """
    # Several parts may handle one kind of request, each in its own way.
    importlib.reload(importlib.import_module(driver))
    debugger = sys.breakpointhook
    student.prepare(str(root), files, provided=())
    sys.breakpointhook = debugger
    own_files = {str(root / name) for name in files}
    file, line = suspect
    last_calls: dict[bool, Place] = {}  # by whether it holds that line

    def remember(frame: FrameType, event: str, value: object) -> None:
        code = frame.f_code
        if event == "return" and code.co_filename in own_files and not code.co_name.startswith("<"):
            is_suspect = code.co_filename == str(root / file) and any(own == line for *_, own in code.co_lines())
            last_calls[is_suspect] = (frame, line if is_suspect else frame.f_lineno)

    profiler = sys.getprofile()
    sys.setprofile(remember)  # a frame that is kept keeps its variables
    try:
        for request in requests:
            HANDLERS[type(request)](request)
    except (Exception, SystemExit) as error:
        return _traceback([place for place in _places(error.__traceback__) if place[0].f_code.co_filename in own_files])
    finally:
        sys.setprofile(profiler)
    return _traceback([last_calls[max(last_calls)]] if last_calls else [])


def _places(traceback: TracebackType | None) -> list[Place]:
    places = []
    while traceback:
        places.append((traceback.tb_frame, traceback.tb_lineno))
        traceback = traceback.tb_next
    return places


def _traceback(places: list[Place]) -> TracebackType | None:
    traceback = None
    for frame, line in reversed(places):
        traceback = TracebackType(traceback, frame, -1, line)  # with no instruction, the whole line is shown
    return traceback
