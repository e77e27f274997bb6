"""A part of the coursework, and its tasks."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct

from autograder.checks.run import AnyRun
from autograder.checks.verdict import Verdict
from autograder.findings import Catalogue
from autograder.sandbox.client import Workspace

SLOW_IMPORT_SECONDS = 90  # for a part whose answers import large libraries

Check = Callable[[AnyRun], Verdict]
Step = Callable[[AnyRun], object]


class NoOptions(Struct, forbid_unknown_fields=True):
    pass


@dataclass(frozen=True)
class Task:
    id: str  # PART.NAME
    title: str
    check: Check
    needs: Sequence[Step]
    preview: Check | None
    is_slow: bool
    head_start: Step | None
    goals: tuple[str, ...]
    builds_on: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.id.partition(".")[2]

    @property
    def quick_check(self) -> Check | None:
        """On small examples alone."""
        return self.preview or (None if self.is_slow else self.check)


@dataclass(kw_only=True)
class Part:
    name: str
    title: str
    files: tuple[str, ...]  # the answer files; a worker starts in the folder of the first
    mistakes: Catalogue
    public_key: type
    hidden_key: type
    provided: tuple[str, ...] = ()  # files of which the course's own copy is always the one used
    copies: Mapping[str, str] = field(default_factory=dict)  # further places for provided files, in a worker only
    folders: tuple[str, ...] = ()  # that the provided code makes in a student's own run; a worker has them too
    flags: tuple[str, ...] = ()  # attributes that grading sets, and that a notebook's experiments therefore may not
    requires: tuple[str, ...] = ()  # modules that the checks need
    extra: str = ""  # the package's extra that installs them
    import_seconds: float = 0  # the least time allowed for importing an answer, where its libraries are slow
    datasets: tuple[str, ...] = ()  # that the key is made from
    own_data: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # path options, and the sets each replaces
    data_from: str = ""  # another part, whose key this one's is made from
    data_size: Callable[[Any], float] = lambda public_key: 1  # by which `run_seconds` is multiplied
    thresholds: tuple[str, ...] = ()  # the names of its pass marks in course.toml
    options: type[Struct] = NoOptions  # its own keys in course.toml, which its key is made with
    figures: Mapping[str, str] = field(default_factory=dict)  # the title of each figure that its checks measure
    driver: str = ""  # the module that answers its requests in a worker; by default, worker/driver.py beside its checks
    tasks: list[Task] = field(default_factory=list)
    # A course sets these, on its own copy of the part.
    skipped: tuple[str, ...] = ()  # the ids of the tasks that it has taken out of `tasks`
    packages: tuple[str, ...] = ()  # that an answer may import, as they are named in an import
    folder: Path | None = None  # of its checks, if they are the course's own
    not_run: tuple[str, ...] = ()  # the ids of the tasks that one `check` leaves out
    is_quick: bool = False  # previews stand in for its checks

    def __post_init__(self) -> None:
        self.driver = self.driver or f"autograder.parts.{self.name}.worker.driver"

    @property
    def all_task_ids(self) -> list[str]:
        return [*(task.id for task in self.tasks), *self.skipped, *self.not_run]

    def check[C: Check](
        self,
        task_id: str,
        *,
        needs: Sequence[Step] = (),
        preview: Check | None = None,
        slow: bool = False,
        head_start: Step | None = None,
        goals: tuple[str, ...] = (),
        builds_on: tuple[str, ...] = (),
    ) -> Callable[[C], C]:
        """Declare a task. The first line of the check's docstring is its title.

        needs:      steps that are run first. If one raises Failure, that is the task's verdict.
        preview:    a quick verdict on small examples, which a student sees while the slow checks run.
        slow:       it trains on real data, so `check --quick` runs only its preview.
        head_start: a slow step that it will need, which a spare core may begin while earlier tasks run.
        goals:      the task's separately priced aims, if it has several.
        builds_on:  the tasks whose code it runs, and which a course therefore cannot skip.
        """

        def declare(check: C) -> C:
            title = (check.__doc__ or task_id).splitlines()[0]
            task = Task(
                task_id,
                title,
                check,
                needs=needs,
                preview=preview,
                is_slow=slow,
                head_start=head_start,
                goals=goals,
                builds_on=builds_on,
            )
            self.tasks.append(task)
            return check

        return declare

    def with_tasks(self, task_ids: Collection[str]) -> "Part":
        """A copy that runs only these. Each has the verdict that it would have among the rest."""
        left_out = [task.id for task in self.tasks if task.id not in task_ids]
        tasks = [task for task in self.tasks if task.id in task_ids]
        return replace(self, tasks=tasks, not_run=(*self.not_run, *left_out))

    def quick(self) -> "Part":
        """A copy that runs only small examples."""
        part = self.with_tasks([task.id for task in self.tasks if task.quick_check])
        part.is_quick = any(task.preview for task in part.tasks)
        part.tasks = [replace(own, check=own.preview or own.check, preview=None, head_start=None) for own in part.tasks]
        return part

    def workspace(self, files: Mapping[str, bytes]) -> Workspace:
        """`files` has the student's files and the provided ones."""
        return Workspace(
            driver=self.driver,
            files=files,
            answers=self.files,
            provided=self.provided,
            packages=self.packages,
            start_in=str(PurePosixPath(self.files[0]).parent),
            folders=self.folders,
            mistakes=self.mistakes,
            import_seconds=self.import_seconds,
        )
