"""The shape of course.toml. docs/course-toml.md says what each key means."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from autograder.checks.part import Part
from autograder.course.packages import Package, read_package
from autograder.course.toml_files import Amount, Moment, Table, convert
from autograder.sandbox.errors import ERRORS, OVER_LIMIT
from autograder.sandbox.limits import Limits, Seconds
from coursekit.console import CourseError

Share = Annotated[float, Meta(ge=0, le=1)]
Price = Share | Literal["minor", "major"]
Visibility = Literal["visible", "hidden", "after_due_date", "after_published"]
SHARE_NAMES = ("accuracy", "f1", "jaccard")  # a threshold whose name ends so lies between 0 and 1


class Late(Table, frozen=True):
    percent_per_day: Annotated[float, Meta(ge=0, le=100)]
    grace_minutes: Amount
    free_days: Annotated[int, Meta(ge=0)]
    canvas_policy_off: bool = False


class Competition(Table, frozen=True):
    points: Amount
    top_share: Share
    figure: str

    @property
    def task_id(self) -> str:
        return self.figure.partition(":")[0]


class Gradescope(Table, frozen=True):
    visibility: Visibility
    held_out_visibility: Visibility
    leaderboard: str
    max_submissions: Annotated[int, Meta(ge=0)]
    per_hours: Amount
    timeout_seconds: Seconds
    manual_grading: bool = True


class Install(Table, frozen=True):
    torch_index: Annotated[str, Meta(pattern=r"^((https?|file)://\S+)?$")]


class Assignment(Table, frozen=True):
    """Its keys, other than `parts`, take the place of the course's."""

    title: Annotated[str, Meta(min_length=1)]
    parts: Annotated[list[str], Meta(min_length=1)]
    due: Moment | None = None
    late: dict[str, Any] = field(default_factory=dict)
    competition: dict[str, Any] = field(default_factory=dict)
    gradescope: dict[str, Any] = field(default_factory=dict)


class Settings(Table, frozen=True):
    """Everything but the parts' tables."""

    format: int
    title: str
    synthetic: bool
    near_miss: Share
    minor_miss: Share
    writeups: Literal["wait", "full"]
    doubtful_writeups: Literal["wait", "full"]
    limits: Limits
    late: Late
    competition: Competition
    gradescope: Gradescope
    install: Install
    show_lines: bool = True
    timezone: str = ""
    due: Moment | None = None


class PartTable(Table, frozen=True):
    """The keys that any part's table has. Their inner keys depend on the part."""

    points: dict[str, Any]
    enabled: bool = True
    bonus: bool = False
    skip: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    credit: str = ""
    mistakes: dict[str, Any] = field(default_factory=dict)
    thresholds: dict[str, Any] = field(default_factory=dict)
    synthetic_thresholds: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class PartSettings:
    enabled: bool
    bonus: bool
    skipped: tuple[str, ...]  # task ids
    packages: list[Package]
    credit: str  # for the course's own data
    points: dict[str, dict[str, float]]  # by task id, then by goal; "" for a task with no goals
    thresholds: dict[str, float]  # those in force
    prices: dict[str, Price]  # of the mistakes that staff have repriced, by id
    options: Struct


def read_part_settings(part: Part, value: object, synthetic: bool, path: Path) -> PartSettings:
    """Check a part's table against its tasks and thresholds."""
    written: dict[str, Any] = convert(value, dict[str, Any], path, part.name)
    own_keys = part.options.__struct_fields__
    own = {key: value for key, value in written.items() if key in own_keys}
    common = {key: value for key, value in written.items() if key not in own_keys}
    options: Struct = convert(own, part.options, path, part.name)
    table: PartTable = convert(common, PartTable, path, part.name)

    skipped = _skipped(part, table.skip, path)
    need_no_points = [task.name for task in part.tasks if task.id in skipped]
    _expect_keys([*table.points, *need_no_points], [task.name for task in part.tasks], path, f"{part.name}.points")
    points = {}
    for task in part.tasks:
        where = f"{part.name}.points.{task.name}"
        if task.id in skipped:
            continue
        if task.goals:
            points[task.id] = _amounts(table.points[task.name], task.goals, path, where)
        else:
            points[task.id] = {"": convert(table.points[task.name], Amount, path, where)}

    real = _amounts(table.thresholds, part.thresholds, path, f"{part.name}.thresholds")
    for_synthetic = _amounts(real | table.synthetic_thresholds, real, path, f"{part.name}.synthetic_thresholds")
    for name, threshold in (*real.items(), *for_synthetic.items()):
        if threshold > 1 and name.endswith(SHARE_NAMES):
            raise CourseError(f"{path}: {part.name}.thresholds.{name}: write a share such as 0.83, not {threshold:g}")
    thresholds = for_synthetic if synthetic else real
    return PartSettings(
        enabled=table.enabled,
        bonus=table.bonus,
        skipped=skipped,
        packages=[read_package(name, f"{path}: {part.name}.packages") for name in table.packages],
        credit=table.credit,
        points=points,
        thresholds=thresholds,
        prices=_prices(part, table.mistakes, path),
        options=options,
    )


def _skipped(part: Part, names: list[str], path: Path) -> tuple[str, ...]:
    where = f"{path}: {part.name}.skip"
    known = [task.name for task in part.tasks]
    skipped = set()
    for written in names:
        name = written.lower().removeprefix(f"{part.name}.")
        if name not in known:
            raise CourseError(f"{where}: there is no task {written!r}. The tasks are {', '.join(known)}.")
        skipped.add(f"{part.name}.{name}")

    kept = [task for task in part.tasks if task.id not in skipped]
    if not kept:
        raise CourseError(f"{where}: no task is left. Set `enabled = false` to leave out the whole part.")
    for task in kept:
        for needed in skipped.intersection(task.builds_on):
            raise CourseError(f"{where}: {task.id} runs the code of {needed}. Skip both, or give {needed} 0 points.")
    return tuple(sorted(skipped))


def _prices(part: Part, table: dict[str, Any], path: Path) -> dict[str, Price]:
    known = [mistake.id for mistake in (*part.mistakes, *ERRORS, *OVER_LIMIT) if mistake.kind in ("mistake", "error")]
    prices: dict[str, Price] = {}
    for mistake_id, price in table.items():
        if mistake_id not in known:
            nearest = difflib.get_close_matches(mistake_id, known, n=3, cutoff=0)
            raise CourseError(f"{path}: {part.name}.mistakes: no mistake `{mistake_id}`. Is it {' or '.join(nearest)}?")
        prices[mistake_id] = convert(price, Price, path, f"{part.name}.mistakes.{mistake_id}")
    return prices


def _amounts(value: object, keys: Collection[str], path: Path, where: str) -> dict[str, float]:
    table: dict[str, Any] = convert(value, dict[str, Any], path, where)
    _expect_keys(table, keys, path, where)
    return {key: convert(table[key], Amount, path, f"{where}.{key}") for key in keys}


def _expect_keys(table: Collection[str], keys: Collection[str], path: Path, where: str) -> None:
    for key in table:
        if key not in keys:
            raise CourseError(f"{path}: {where}: unknown key `{key}`; the keys are {', '.join(keys)}")
    for key in keys:
        if key not in table:
            raise CourseError(f"{path}: {where}: missing key `{key}`")
