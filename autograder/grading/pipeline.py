"""The one way from a submission to its result, for `check`, `grade` and Gradescope alike."""

import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from msgspec import structs

from autograder.checks.part import Part
from autograder.checks.run import Run
from autograder.course.course import Course
from autograder.course.grade_items import list_grade_items
from autograder.course.imports import code_version, part_modules
from autograder.course.keys import Key, MissingPackages, load_key
from autograder.course.starter import Starter, load_starter
from autograder.grading.cache import Cache
from autograder.grading.results import PartResult, Result
from autograder.grading.runtime import describe_runtime
from autograder.grading.scoring import score
from autograder.grading.tasks import Watcher, not_begun, run_tasks
from autograder.intake.answers import Work, find_work
from autograder.intake.entries import Entry
from autograder.intake.submission import Submission
from autograder.sandbox.sandbox import Sandbox
from coursekit.console import CourseError
from coursekit.files import digest


@dataclass
class Graded:
    result: Result
    work: Work


class Pipeline:
    """Grades submissions, from any number of threads at once.

    `public_only` leaves out the hidden half of each key, as in a student's own check. `cores` is for each submission.
    """

    def __init__(
        self,
        course: Course,
        parts: list[Part],
        sandbox: Sandbox,
        *,
        public_only: bool = False,
        cache: Cache | None = None,
        watcher: Watcher | None = None,
        cores: int = 1,
    ) -> None:
        self.course = course
        self.parts = parts
        self.starters = [load_starter(course, part) for part in parts]
        self.sandbox = sandbox
        self.public_only = public_only
        self.cache = cache or Cache()
        self.watcher = watcher or Watcher()
        self.cores = cores
        self._keys: dict[str, Key] = {}
        self._code_versions: dict[str, str] = {}
        self._runtimes = {part.name: describe_runtime(course, [part]) for part in parts}
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def grade(self, submission: Submission, chosen: Collection[str] = ()) -> Graded:
        work = self.find_work(submission.entries, chosen)
        results = {starter.part.name: self.grade_part(starter, work)[0] for starter in self.starters}
        # A document may hold any answer.
        written_for = self.course.points if work.written.may_hold_any_answer else work.written.answers
        items = list_grade_items(self.course, self.parts)
        result = score(self.course, self.parts, items, submission.name, results, written_for=written_for)
        result.notes = work.notes
        if result.status == "ok" and not work.all_files:
            result.status = "no_files"
        return Graded(result, work)

    def find_work(self, entries: Iterable[Entry], chosen: Collection[str] = ()) -> Work:
        """`chosen` has the paths in the upload that staff named as the answer."""
        try:
            return find_work(self.course, self.starters, entries, chosen)
        except Exception:
            return Work(fault=traceback.format_exc())

    def grade_part(self, starter: Starter, work: Work) -> tuple[PartResult, bool]:
        """The result, and whether code was run for it."""
        part = starter.part
        files = work.files(part.name)
        if work.fault:
            return PartResult("error", fault=work.fault), False
        if part.name in work.doubts:
            return PartResult("choose", fault=work.doubts[part.name]), False
        if not starter.is_attempted(files) and work.unopened:
            return PartResult("unopened", fault=work.unopened), False
        if not starter.is_attempted(files):
            return not_begun(part, files, self.watcher), False
        try:
            return self.grade_files(starter, files)
        except MissingPackages as error:
            return PartResult("error", fault=error.cause, remedy=error.remedy), False
        except (CourseError, OSError):
            raise  # missing data or a full disk of results would spoil every submission alike
        except Exception:
            return PartResult("error", fault=traceback.format_exc()), False

    def key(self, starter: Starter) -> Key:
        """Loaded when first needed, so that a part which nobody handed in needs neither its packages nor its data."""
        name = starter.part.name
        with self._locks[name]:
            if name not in self._keys:
                self._code_versions[name] = code_version({__name__, *part_modules(starter)})
                self._keys[name] = load_key(self.course, starter, self.sandbox)
        return self._keys[name]

    def grade_files(self, starter: Starter, files: Mapping[str, bytes]) -> tuple[PartResult, bool]:
        """Run the checks on a part's files, unless the cache has their result. Also returns whether code was run."""
        key = self.key(starter)
        inputs = self._hash_of_inputs(starter.part, key, files)
        cache_name = f"{starter.part.name}-{inputs}"
        with self._locks[cache_name]:  # identical work is graded once
            result = self.cache.get(cache_name)
            if result is not None:
                self.watcher.unchanged(starter.part)
                for task in starter.part.tasks:
                    self.watcher.verdict(task, result.verdicts[task.id])
                return result, False
            result = self._run(starter, key, files)
            result.inputs = inputs
            self.cache.put(cache_name, result)
            return result, True

    def _hash_of_inputs(self, part: Part, key: Key, files: Mapping[str, bytes]) -> str:
        """All that the verdicts depend on, which points and thresholds are not."""
        contents = [item for name_and_content in sorted(files.items()) for item in name_and_content]
        is_confined = bool(self.sandbox.layers)
        settings = (self.course.settings.limits, self.course.settings.show_lines, part.skipped, part.packages)
        scope = ([task.id for task in part.tasks], part.is_quick, self.public_only)
        versions = (self._code_versions[part.name], self._runtimes[part.name])
        return digest(versions, key.id, settings, scope, is_confined, *contents)

    def new_run(self, starter: Starter, files: Mapping[str, bytes]) -> Run[Any, Any]:
        """Whoever asks for one must close it."""
        key = self.key(starter)
        limits = self.course.settings.limits
        run_seconds = limits.run_seconds * starter.part.data_size(key.public)
        return Run(
            workspace=starter.part.workspace({**files, **starter.provided}),
            limits=structs.replace(limits, run_seconds=run_seconds),
            sandbox=self.sandbox,
            public=key.public,
            hidden=None if self.public_only else key.hidden,
            skeletons=starter.skeletons,
            show_lines=self.course.settings.show_lines,
            skipped=starter.part.skipped,
            cores=self.cores,
        )

    def _run(self, starter: Starter, key: Key, files: Mapping[str, bytes]) -> PartResult:
        start = time.monotonic()
        with closing(self.new_run(starter, files)) as run:
            result = run_tasks(starter.part, run, self.watcher)
        result.key = key.id
        result.confinement = list(self.sandbox.layers)
        result.seconds = round(time.monotonic() - start, 2)
        return result
