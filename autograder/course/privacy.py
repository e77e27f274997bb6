"""Keeping a course's private files from student code."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

import psutil

from autograder.course.course import Course
from autograder.course.layout import EXTRA_PARTS, STAFF_TESTS, TEMPLATE
from autograder.sandbox.confinement import Unconfinable, strongest_sandbox
from autograder.sandbox.sandbox import Sandbox
from coursekit import datasets
from coursekit.files import digest, write_if_changed


def confine(course: Course, also_private: Iterable[Path] = (), proven: tuple[str, ...] = ()) -> Sandbox:
    """A sandbox in which code can reach neither the course's answers, keys and data, nor `also_private`."""
    private = [course.file("solutions"), TEMPLATE / "solutions", course.root / "keys"]
    private += datasets.data_folders()
    private += also_private
    private += [TEMPLATE / EXTRA_PARTS, course.root / STAFF_TESTS]
    for part in course.parts.values():
        private += course.own_data(part).values()
    if not course.is_bundle:
        private.append(course.state)

    also_closed = [course.root, *datasets.nltk_folders()]
    if (TEMPLATE / "course.toml").exists():  # an installed bundle has no default course, but only Python's packages
        also_closed.append(TEMPLATE)
    return strongest_sandbox(course.settings.limits, private, also_closed, proven)


def confine_if_possible(course: Course) -> Sandbox:
    """For the user's own code, where confinement only keeps the verdicts the same as in grading."""
    # The test worker would take a sixth of a quick check. Its result holds until the machine restarts.
    user = os.geteuid() if sys.platform == "linux" else 0
    machine = digest(psutil.boot_time(), user, sys.executable, str(course.root))
    note = course.state / "confinement"
    known, *layers = note.read_text(errors="replace").split(" ") if note.exists() else [""]
    try:
        sandbox = confine(course, proven=tuple(layers) if known == machine else ())
    except Unconfinable:
        return Sandbox()
    write_if_changed(note, " ".join([machine, *sandbox.layers]).encode())
    return sandbox
