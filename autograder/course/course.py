"""A course: its settings, its parts, its files and its secret."""

import random
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.checks.part import Part
from autograder.course import migrations
from autograder.course.assignments import read_assignments
from autograder.course.dates import localize_due_dates, read_time_zone
from autograder.course.discovery import find_course_root, get_user_directory
from autograder.course.layout import PACKAGE, TEMPLATE
from autograder.course.part_files import find_parts, load_part
from autograder.course.questions import Question, question_tables, read_questions
from autograder.course.settings import PartSettings, Settings, read_part_settings
from autograder.course.toml_files import convert, merged, read_toml
from autograder.findings import Finding
from coursekit.console import CourseError
from coursekit.datasets import DATASETS
from coursekit.files import digest


class Course:
    def __init__(self, root: Path, begun_in: int | None = None, assignment: str = "") -> None:
        """With `assignment`, the title, the dates and the parts that are switched on are that assignment's.

        `begun_in` is for the package's own course.toml: the format in which a class was first graded with it.
        """
        self.root = root.resolve()
        self.path = self.root / "course.toml"
        if not self.path.exists():
            raise CourseError(f"{self.path} does not exist.", remedy="Name the course's folder with --course.")
        defaults = {} if self.is_bundle else read_toml(TEMPLATE / "course.toml")
        written = read_toml(self.path)
        self.format = begun_in or migrations.format_of(written, self.path)
        by_staff = {} if begun_in else written
        self.migration = migrations.changes(merged(defaults, written), since=self.format, written=by_staff)
        written = merged(written, self.migration)
        self.question_tables = question_tables(defaults.pop("questions", {}), written.pop("questions", {}), self.path)
        self.time_zone = read_time_zone(written.get("timezone", ""), self.path)
        self.table = localize_due_dates(merged(defaults, written), self.time_zone)

        folders = find_parts(self.root)
        part_names = [name for name in self.table if name in folders]
        for name, folder in folders.items():
            if folder and name not in part_names:
                raise CourseError(f"{folder} is a part, so {self.path} needs a table [{name}] with its points.")
        assignment_tables = self.table.pop("assignments", {})
        self.assignments = read_assignments(assignment_tables, part_names, self.path)
        if assignment:
            own_keys = {key: value for key, value in assignment_tables[assignment].items() if key != "parts"}
            self.table = merged(self.table, own_keys)
        general = {key: value for key, value in self.table.items() if key not in folders}
        self.settings: Settings = convert(general, Settings, self.path)
        self.synthetic: bool = self.settings.synthetic

        self.parts: dict[str, Part] = {}
        self.part_settings: dict[str, PartSettings] = {}
        self.points: dict[str, dict[str, float]] = {}  # by task, then by goal; "" for a task with no goals
        self.thresholds: dict[str, dict[str, float]] = {}  # by part
        self.options: dict[str, Any] = {}  # by part
        self.figure_titles: dict[str, str] = {}
        for name in part_names:
            self._add_part(load_part(name, folders[name]), folders[name])
        self.enabled = [name for name, settings in self.part_settings.items() if settings.enabled]
        if self.assignments:
            in_force = [self.assignments[assignment]] if assignment else self.assignments.values()
            self.enabled = [name for name in self.parts if any(name in own.parts for own in in_force)]

        self.questions = read_questions(self.question_tables, part_names, len(self.assignments) > 1, self.path)
        self.points |= {question.id: {"": question.points} for question in self.questions.values()}

        self._check_figure("competition.figure", self.settings.competition.figure)
        self._check_figure("gradescope.leaderboard", self.settings.gradescope.leaderboard)

    @classmethod
    def find(cls, named: Path | None, near: Path | None = None, graded_path: Path | None = None) -> "Course":
        """Return the course at `named`, or else the one that `find_course_root` chooses.

        `near` is the submission of `check` or `pack`, and `graded_path` that of `grade`.
        """
        if named:
            return cls(named.parent if named.is_file() else named)
        return cls(find_course_root(near, graded_path))

    def _add_part(self, part: Part, folder: Path | None) -> None:
        taken = {Path(name).name.lower() for name in self.answer_files}
        for name in part.files:
            if Path(name).name.lower() in taken:  # students often hand in a file without its folder
                raise CourseError(f"{folder}: another part has an answer named {Path(name).name}. Rename {name}.")
        settings = read_part_settings(part, self.table[part.name], self.synthetic, self.path)
        self.parts[part.name] = replace(
            part,
            tasks=[task for task in part.tasks if task.id not in settings.skipped],
            skipped=settings.skipped,
            packages=tuple(package.module for package in settings.packages),
            folder=folder,
        )
        self.part_settings[part.name] = settings
        self.points |= settings.points
        self.thresholds[part.name] = settings.thresholds
        self.options[part.name] = settings.options
        self.figure_titles |= part.figures

    def _check_figure(self, key: str, figure: str) -> None:
        if not figure or self.is_bundle:  # a bundle may lack the part that the figure belongs to
            return
        task_id, colon, name = figure.partition(":")
        if not colon or not any(task_id in part.all_task_ids for part in self.parts.values()):
            raise CourseError(f"{self.path}: {key}: {figure!r} is not of the form TASK:FIGURE")
        known = self.parts[task_id.partition(".")[0]].figures
        if name not in known:
            listed = ", ".join(known) or "none"
            raise CourseError(f"{self.path}: {key}: there is no figure {name!r}. That part measures {listed}.")

    def share_kept(self, part_name: str, fault: Finding) -> float:
        """The share of a task's points that is left after this fault. A minor one never costs more than a major."""
        price = self.part_settings[part_name].prices.get(fault.id, "minor" if fault.minor else "major")
        if price == "minor":
            return max(self.settings.minor_miss, self.settings.near_miss)
        return self.settings.near_miss if price == "major" else price

    def select(self, only: Iterable[str] = ()) -> list[Part]:
        """The named parts, even those switched off; by default, those switched on."""
        names = list(only) or self.enabled
        if not names:
            raise CourseError(f"{self.path}: every part is switched off.")
        for name in names:
            if name not in self.parts:
                raise CourseError(f"there is no part named {name!r}. The parts are {', '.join(self.parts)}.")
        return [part for part in self.parts.values() if part.name in names]

    def bonus_parts(self, parts: Iterable[Part]) -> list[str]:
        """Those that add to a total and not to its maximum. A part is a bonus only beside one that is not."""
        names = [part.name for part in parts]
        bonus = [name for name in names if self.part_settings[name].bonus]
        return bonus if bonus != names else []

    def questions_for(self, parts: Iterable[Part]) -> list[Question]:
        names = {"", *(part.name for part in parts)}
        return [question for question in self.questions.values() if question.part in names]

    def with_sources(self, parts: Iterable[Part]) -> list[Part]:
        """These parts, and those whose data they use."""
        return self.select(name for part in parts for name in (part.name, part.data_from) if name)

    def own_data(self, part: Part) -> dict[str, Path]:
        """The course's own files of data for a part, by the key that names each."""
        written = {key: getattr(self.options[part.name], key) for key in part.own_data}
        return {key: self.root / Path(name).expanduser() for key, name in written.items() if name}

    def datasets(self, part: Part) -> list[str]:
        """The public sets that the part's key is made from."""
        replaced = [name for key in self.own_data(part) for name in part.own_data[key]]
        return [] if self.synthetic else [name for name in part.datasets if name not in replaced]

    def credits(self, part: Part) -> list[str]:
        """A line for each of those sets, and the course's own line if it has one."""
        lines = [DATASETS[name].credit for name in self.datasets(part)]
        own = self.part_settings[part.name].credit
        return [*lines, own] if own else lines

    @property
    def answer_files(self) -> list[str]:
        """Those of every part, switched on or not."""
        return [name for part in self.parts.values() for name in part.files]

    def file(self, name: str) -> Path:
        """The course's own copy of a file or folder, or else the package's."""
        path = self.root / name
        return path if path.exists() or not (TEMPLATE / name).exists() else TEMPLATE / name

    @property
    def is_bundle(self) -> bool:
        """A bundle has ready-made keys, and no solutions to make them from."""
        return (self.root / "keys").is_dir() and not (self.root / "solutions").is_dir()

    @cached_property
    def state(self) -> Path:
        """The private folder for the secret and the keys. It tells git to ignore it."""
        installed = self.root == PACKAGE / "template"
        folder = get_user_directory() if installed else self.root / ".course"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text("*\n")
        return folder

    @cached_property
    def secret(self) -> str:
        path = self.state / "secret"
        if not path.exists():
            with suppress(FileExistsError), path.open("x") as file:  # another shard may have got there first
                file.write(secrets.token_hex(16) + "\n")
        secret = path.read_text(encoding="utf-8-sig", errors="replace").strip()
        if not secret:
            raise CourseError(f"{path} is empty. Restore it, or delete it to start a new course.")
        return secret

    @cached_property
    def id(self) -> str:
        return digest("course", self.secret, self.synthetic)

    def random(self, purpose: str) -> random.Random:
        """Random numbers that are the same for all staff of this course, and that students cannot predict."""
        return random.Random(f"{purpose}:{self.secret}")
