"""Random terms, checked after every step against a model that shares no code with the gradebook."""

import itertools
import math
import random
import shutil
from dataclasses import dataclass, field

import pytest
from support.classroom import Classroom, answer, gradescope_export
from support.commands import NB
from support.marking import ANSWER, QUESTION, folders, mark, sheet

from autograder.gradebook.marks.log import Mark
from autograder.gradebook.session import ReviewSession
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.pages.marking.app import create_app
from autograder.pages.marking.site import Site

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]
STEP_COUNT = 45


@dataclass(frozen=True)
class Version:
    points: int  # that the code earns, which also rank it in the competition
    text: str


@dataclass(frozen=True, eq=False)
class Edit:
    """A mark or an adjustment, with the edits that its marker had seen."""

    name: str
    kind: str
    version: Version  # that the marker saw
    value: object
    seen: frozenset


@dataclass
class Model:
    downloads: list = field(default_factory=list)  # each student's version, in the order of time
    graded: set = field(default_factory=set)  # indexes into `downloads`
    edits: set = field(default_factory=set)  # that the main directory has been given
    totals: dict = field(default_factory=dict)  # by name, from decisions.toml: the amount, and the version it is about
    confirmed: set = field(default_factory=set)  # the name, amount and version of each override that staff confirmed
    vague_points: int = -3
    bonus: int = 5

    @property
    def versions(self):
        return self.downloads[max(self.graded)]

    def list_unreplaced_edits(self, name, kind):
        text = self.versions[name].text
        edits = [
            edit
            for edit in self.edits
            if (edit.name, edit.kind) == (name, kind) and (kind != "mark" or edit.version.text == text)
        ]
        return [edit for edit in edits if not any(edit in other.seen for other in edits)]

    def compute_total(self, name):
        """Returns None where no total may be final."""
        version = self.versions[name]
        marks = {edit.value for edit in self.list_unreplaced_edits(name, "mark")}
        adjustments = self.list_unreplaced_edits(name, "adjust")
        overrides = [(edit.value, edit.version) for edit in adjustments]
        overrides += [self.totals[name]] if name in self.totals else []
        if any(set_on != version and (name, amount, version) not in self.confirmed for amount, set_on in overrides):
            return None
        if name in self.totals:
            return self.totals[name][0]
        if len(marks) != 1 or len(adjustments) > 1:
            return None
        ranking = sorted((other.points for other in self.versions.values()), reverse=True)
        bonus = self.bonus if version.points in ranking[: math.ceil(0.3 * len(ranking))] else 0
        written = {"@full": 10, "@none": 0, "vague": 10 + self.vague_points}[marks.pop()]
        return version.points + written + bonus + sum(edit.value for edit in adjustments)


class Term:
    def __init__(self, directory, platform, seed):
        self.random = random.Random(f"{platform} {seed}")
        self.platform = platform
        self.has_file_times = seed % 2 == 0  # some platforms date every file alike
        self.room = Classroom(directory)
        self.model = Model()
        self.unused_points = self.random.sample(range(1, 100), 99)
        self.amounts = iter(range(1, 1000))
        self.extraction_numbers = itertools.count()
        self.history = {name: [] for name in NAMES}
        self.laptops = []  # each with its edits
        self.backups = {}
        self.change_prices(is_graded=False)
        self.add_download(NAMES[:3])
        self.grade_download()

    def add_download(self, names=None):
        """A new download, in which some students have handed in for the first time, or again."""
        versions = dict(self.model.downloads[-1]) if self.model.downloads else {}
        for name in names or self.random.sample(NAMES, 2):
            new = Version(self.unused_points.pop(), f"{ANSWER} {next(self.amounts)}")
            old = versions.get(name, new)
            options = [new, Version(old.points, new.text), Version(new.points, old.text), *self.history[name][-2:-1]]
            versions[name] = self.random.choice(options)
            self.history[name].append(versions[name])
        self.model.downloads.append(versions)
        hour = len(self.model.downloads)
        files = {
            name: {NB: answer(version.points), "ANSWERS.md": sheet(version.text)} for name, version in versions.items()
        }
        if self.platform == "gradescope":
            numbers = {name: 100 * NAMES.index(name) + len(self.history[name]) for name in files}
            times = {name: {":created_at": f"2027-01-01 00:{len(self.history[name]):02}:00"} for name in files}
            download = gradescope_export(
                {numbers[name]: (files[name], [(name, f"s{name}", "")], times[name]) for name in files}
            )
        elif self.platform == "moodle":
            download = folders(
                **{f"{name}_{NAMES.index(name) + 1}_assignsubmission_file": files[name] for name in files}
            )
        else:
            download = folders(**files)
        self.room.save_zip(f"download-{hour}.zip", download, hour if self.has_file_times else 0)

    def grade_download(self, index=None):
        """Any download, in any order."""
        count = len(self.model.downloads)
        index = self.random.choice([count - 1, self.random.randrange(count)]) if index is None else index
        path = self.room.folder / f"download-{index + 1}.zip"
        if self.platform == "directories":  # extracted just before it is graded, with new file times
            shutil.unpack_archive(path, path := self.room.folder / f"extracted-{next(self.extraction_numbers)}")
        self.room.grade(path, roster="Name\n" + "\n".join(NAMES))
        self.model.graded.add(index)

    def resubmit_work(self):
        self.add_download()
        self.grade_download()

    def grade_out_of_order(self):
        """Skip a download, or else grade one that was skipped."""
        skipped = sorted(set(range(max(self.model.graded))) - self.model.graded)
        if not skipped:
            self.add_download()
            self.add_download()
        self.grade_download(skipped[-1] if skipped else len(self.model.downloads) - 1)

    def change_prices(self, is_graded=True):
        model = self.model
        model.vague_points, model.bonus = -self.random.randint(1, 9), self.random.choice([0, 3, 5])
        question = QUESTION.replace("points = -3", f"points = {model.vague_points}")
        self.room.configure(f"competition = {{ points = {model.bonus}, top_share = 0.3 }}\n{question}")
        if is_graded:
            self.room.grade()

    def get_shown_versions(self, session):
        """What a marker sees, which may be a provisional choice. A row whose files are lost shows nothing."""
        return {
            row.label: Version(int(row.code[NB].split()[-1]), row.answers["questions.why"].text)
            for row in session.gradebook.rows
            if row.code and row.has_files and row.answers["questions.why"].text
        }

    def edit_rows(self, directory, marker, edits, kind):
        """Mark or adjust as the browser does."""
        session = ReviewSession(ResultsDirectory(directory), marker)
        client = create_app(Site(session, (1, 1), False, "token")).test_client()
        shown = self.get_shown_versions(session)
        row_count = self.random.choice([2, len(NAMES)]) if kind == "mark" else 1
        for name in self.random.sample(sorted(shown), min(len(shown), row_count)):
            row = next(row for row in session.gradebook.rows if row.label == name)
            if kind == "mark":
                value = self.random.choice(["@full", "@none", "vague"])
                written = row.answers["questions.why"]
                session.set(written.subject, written.mark, Mark((value,)), written.mark.change_ids)
            else:
                value = next(self.amounts) / 4
                register = row.members[0].overrides.get_register(session.gradebook.marks, "adjust")
                form = {
                    "was:decision:adjust": "",
                    "decision:adjust": value,
                    "decision:reason": "x",
                    "seen": " ".join(register.change_ids),
                }
                assert (
                    client.post(
                        f"/students/{row.id}?token=token", data=form, environ_base={"SERVER_PORT": "80"}
                    ).status_code
                    == 303
                )
            edits.add(Edit(name, kind, shown[name], value, frozenset(edits)))
        fresh = ReviewSession(ResultsDirectory(directory), marker)
        assert session.gradebook.results == fresh.gradebook.results

    def mark_answers(self, kind="mark"):
        self.repair_marks()
        self.edit_rows(self.room.out, "main", self.model.edits, kind)
        self.room.grade()

    def adjust_total(self):
        self.mark_answers("adjust")

    def override_total(self):
        shown = self.get_shown_versions(ReviewSession(ResultsDirectory(self.room.out), ""))
        for name in self.random.sample(sorted(shown), min(len(shown), 1)):
            if self.model.totals.pop(name, None) is None:
                self.model.totals[name] = (next(self.amounts) / 4 + 0.1, shown[name])
        self.room.decide(
            "".join(f'{name} = {{ reason = "x", total = {total} }}\n' for name, (total, _) in self.model.totals.items())
        )
        self.room.grade()

    def mark_on_laptop(self):
        self.repair_marks()
        marker = f"laptop{next(self.amounts)}"
        directory = shutil.copytree(self.room.out, self.room.folder / marker)
        edits = set(self.model.edits)
        self.edit_rows(directory, marker, edits, self.random.choice(["mark", "adjust"]))
        self.laptops.append((directory, edits))

    def merge_marks(self):
        if self.laptops:
            directory, edits = self.random.choice(self.laptops)
            if edits:
                mark(self.room.out, "--merge", directory)
                self.model.edits |= edits

    def damage_file(self):
        paths = sorted(
            [
                *self.room.out.glob("staff-marks/*"),
                *self.room.out.glob(".uploads/*"),
                *self.room.out.glob(".cache/nb-*"),
            ]
        )
        marker_files = [path for path in paths if path.suffix == ".jsonl"]
        path = self.random.choice(marker_files if marker_files and self.random.random() < 0.7 else paths)
        content = path.read_bytes()
        if path.suffix == ".jsonl":
            self.backups.setdefault(path, content)
        damaged = self.random.choice(
            [
                None,
                content[:-30],
                content[: self.random.randrange(len(content) + 1)],
                b"".join(content.splitlines(True)[1:]),
            ]
        )
        path.unlink() if damaged is None else path.write_bytes(damaged)
        self.room.grade()

    def repair_marks(self):
        for path, content in self.backups.items():
            path.write_bytes(content + (path.read_bytes() if path.exists() else b"").rpartition(b"\n")[0] + b"\n")
        self.backups.clear()

    def answer_open_questions(self):
        """Staff answer what they can, truthfully."""
        self.repair_marks()
        session = ReviewSession(ResultsDirectory(self.room.out), "main")
        shown = self.get_shown_versions(session)
        for row in session.gradebook.rows:
            version = self.model.versions.get(row.label)
            if version and shown.get(row.label) == version:
                session.respond(
                    [item.id for item in row.open_questions if item.code in ("upload-order", "stale-override")],
                    "confirm",
                )
                amounts = [edit.value for edit in self.model.list_unreplaced_edits(row.label, "adjust")]
                amounts += self.model.totals.get(row.label, ())[:1]
                self.model.confirmed |= {(row.label, amount, version) for amount in amounts}
        self.grade_download(max(self.model.graded))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("platform", ["folders", "directories", "moodle", "gradescope"])
def test_a_final_total_is_the_models_and_every_change_is_listed(tmp_path, platform, seed):
    term = Term(tmp_path, platform, seed)
    room = term.room
    steps = [
        term.add_download,
        term.grade_download,
        term.resubmit_work,
        term.change_prices,
        term.adjust_total,
        term.override_total,
        term.damage_file,
    ]
    steps += [
        term.mark_on_laptop,
        *[term.grade_out_of_order, term.merge_marks, term.answer_open_questions] * 2,
        *[term.mark_answers] * 3,
    ]
    final_count = 0
    for step_index in range(STEP_COUNT):
        before = room.column("total", by="students")
        state_time = (room.out / "gradebook.json").stat().st_mtime_ns
        step = term.random.choice(steps)
        step()
        where = f"step {step_index}, {step.__name__}"

        rows = {row["students"]: row for row in room.table()}
        if (room.out / "gradebook.json").stat().st_mtime_ns != state_time:
            expected = {
                rows[name]["submission"]: (total, rows[name]["total"])
                for name, total in before.items()
                if total != rows[name]["total"]
            }
            assert {name: change[:2] for name, change in room.get_changes().items()} == expected, where
        for name in term.model.versions:
            questions = room.result(rows[name]["submission"])["open_questions"]
            assert (rows[name]["total_is"] == "final") == (not questions), where
            if not questions:
                assert float(rows[name]["total"]) == pytest.approx(term.model.compute_total(name)), f"{where}, {name}"
                final_count += 1
        changes = ReviewSession(ResultsDirectory(room.out), "").gradebook.marks.changes.values()
        if sum(change.kind != "review" for change in changes) < len(term.model.edits):
            assert room.get_review_codes() & {"lost-marks", "damaged-marks"}, where
    assert final_count >= 5
