"""Whole classes in milliseconds: the real `grade` command in this process, with a stand-in for running answers.

`answer(n)` earns n points, up to 100, and has the held-out accuracy n/1000. Everything else is the product's own.
Each import that `Classroom.grade` writes is passed through its platform's test double.
"""

import io
import json
import re
import shutil
from contextlib import redirect_stderr, redirect_stdout
from datetime import datetime, timedelta
from html import unescape
from unittest.mock import patch

import yaml

from autograder import cli
from autograder.checks.verdict import Goal, Verdict
from autograder.commands.staff import grade as grade_command
from autograder.course.keys import Key, MissingPackages
from autograder.course.migrations import FORMAT
from autograder.grading.pipeline import Pipeline
from autograder.grading.results import PartResult
from autograder.sandbox.sandbox import Sandbox
from support.commands import NB, make_course, read_csv, write_files, zipped
from support.export_check import check_exports, read_exported_grades

ON_TIME = datetime(2027, 3, 1, 9)
FIRST_DOWNLOAD = datetime(2037, 1, 1)  # later than the time of any file that a test writes
LATE_POLICY = "due = 2027-03-01T12:00:00Z\nlate.percent_per_day = 10\nlate.canvas_policy_off = true\n"
NO_BONUS = "competition.points = 0\n"


def answer(points):
    return f"class NaiveBayes: pass  # earns {points}\n"


def network(points):
    return {"RNN/models.py": f"class RNN: pass  # earns {points}\n", "RNN/main.py": "def train_model(): pass\n"}


def _pretend_to_run(pipeline, starter, key, files):
    """Each task gets a hundred goals, so that any share of it can be earned."""
    earned = int(
        re.search(rb"earns (\d+)", files[min(n for n in starter.part.files if b"earns" in files.get(n, b""))])[1]
    )
    result = PartResult("ok", key=key.id, confinement=["pretended"], output=" ".join(sorted(files)))
    most = sum(sum(pipeline.course.points[task.id].values()) for task in starter.part.tasks)
    share = 100 * earned / most
    goals = {str(number): Goal("", value=float(number < share)) for number in range(100)}
    for task in starter.part.tasks:
        figures = {"heldout_accuracy": earned / 1000} if task.id == "nb.best" else {}
        needs_goals = share < 100 or task.goals
        result.verdicts[task.id] = Verdict(works=True, goals=goals if needs_goals else {}, hidden_figures=figures)
    if b"# implausible" in files.get(NB, b""):
        result.verdicts["nb.best"].implausible = True
    if b"# word list" in files.get(NB, b""):
        result.verdicts["nb.best"].has_prior_knowledge = True
    described = re.search(rb"# I use (.*)", files.get(NB, b""))
    if described:  # then the best model has its real goals, and meets them all
        best = result.verdicts["nb.best"]
        best.goals = {name: Goal(name, 1.0) for name in pipeline.course.points["nb.best"]}
        best.writeup = described[1].decode()
    return result


class Classroom:
    """One course, and one folder of results."""

    def __init__(self, folder, settings=NO_BONUS, format=FORMAT):
        self.format = format
        self.folder = folder
        self.out = folder / "out"
        self.downloads = 0
        self.missing = ""  # a part whose packages are not installed
        self.configure(settings)

    def configure(self, settings):
        self.course = make_course(self.folder / "course", settings, format=self.format)

    def save(self, name, content):
        """A file, or a folder if `content` maps paths to files."""
        if isinstance(content, dict):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        write_files(self.folder / name, content) if isinstance(content, dict) else write_files(
            self.folder, {name: content}
        )
        return self.folder / name

    def save_zip(self, name, files, hour):
        """A download whose files are dated `hour` hours after a fixed time."""
        return self.save(name, zipped(files, modified_at=FIRST_DOWNLOAD + timedelta(hours=hour)))

    def decide(self, text):
        write_files(self.out, {"decisions.toml": text})

    def grade(self, download=None, *options, only="nb", roster=None, worksheet=None):
        """Returns the totals by row. `download` is a path, or files to zip."""
        if isinstance(download, dict):
            self.downloads += 1
            download = self.save_zip(f"download{self.downloads}.zip", download, hour=self.downloads)
        arguments = ["grade", *([download] if download else []), "--out", self.out, "--course", self.course, *options]
        arguments += ["--only", only] if only else []
        for option, sheet in (("roster", roster), ("worksheet", worksheet)):
            if sheet:
                arguments += [
                    f"--{option}",
                    self.save(f"{option}.csv", sheet) if isinstance(sheet, str | bytes) else sheet,
                ]
        printed = io.StringIO()
        exported_before = read_exported_grades(self.out)
        with (
            patch.object(Pipeline, "_run", _pretend_to_run),
            patch.object(Pipeline, "key", lambda pipeline, starter: self._pretend_key(pipeline, starter.part.name)),
            patch.object(grade_command, "confine", lambda *_: Sandbox()),
            patch("signal.signal"),
            redirect_stdout(printed),
            redirect_stderr(printed),
        ):
            cli.main(list(map(str, arguments)))
        self.printed = printed.getvalue()
        check_exports(self.out, exported_before)
        return self.column("total")

    def _pretend_key(self, pipeline, part):
        if part == self.missing:
            raise MissingPackages(f"{part} needs torch.", remedy="Leave it out with --only.")
        pipeline._code_versions[part] = ""
        return Key("pretended", None, None)

    def refusal(self, *arguments, **options):
        try:
            self.grade(*arguments, **options)
        except SystemExit as stop:
            return str(stop.code)
        raise AssertionError("it was not refused")

    def table(self, name="grades.csv"):
        return read_csv(self.out / name)

    def column(self, name, file="grades.csv", by="submission"):
        return {row[by]: row[name] for row in self.table(file)}

    def result(self, name):
        return json.loads((self.out / name / "result.json").read_bytes())

    def get_open_questions(self):
        """The codes of each row's open questions, for the rows that have any."""
        codes = {name: self.result(name)["open_questions"] for name in self.column("total")}
        return {name: row_codes for name, row_codes in codes.items() if row_codes}

    def get_review_ids(self, code):
        """The ids that the report gives for decisions.toml, by the label of what each is about."""
        page = unescape((self.out / "report.html").read_text(encoding="utf-8"))
        return {label: item_id for item_id, label in re.findall(rf'"({code}:\w+)",  # (.*)', page)}

    def get_review_codes(self):
        return set(re.findall(r'data-code="([\w-]+)"', (self.out / "report.html").read_text(encoding="utf-8")))

    def confirm(self, code, response="confirm"):
        """Answer every item of `code` in decisions.toml, and grade again."""
        item_ids = sorted(self.get_review_ids(code).values())
        assert item_ids
        path = self.out / "decisions.toml"
        earlier = re.match(rf"{response} = (.*)\n", path.read_text(encoding="utf-8"))
        item_ids += json.loads(earlier[1]) if earlier else []
        rest = path.read_text(encoding="utf-8")[earlier.end() if earlier else 0 :]
        self.decide(f"{response} = {json.dumps(item_ids)}\n{rest}")
        return self.grade(only="")

    def get_changes(self):
        return {row.pop("submission"): tuple(row.values()) for row in self.table("changes.csv")}

    def attention(self, title=""):
        """The text of the report's items whose titles start so."""
        page = (self.out / "report.html").read_text(encoding="utf-8")
        items = page.partition('id="attention"')[2].partition("</section>")[0].split('<div class="item"')[1:]
        items = [re.sub(r'<details class="toml.*?</details>', "", item.partition(">")[2], flags=re.S) for item in items]
        texts = [" ".join(unescape(re.sub("<[^>]*>", " ", item)).split()).replace(" ;", ";") for item in items]
        return "\n".join(text for text in texts if text.startswith(title))


def gradescope_export(records, assignment=5):
    """`records` has, by submission number, its files, its submitters as (name, sid, email), and any other keys."""
    files = {}
    metadata = {}
    for number, (own, people, more) in records.items():
        files |= {f"submission_{number}/{name}": content for name, content in own.items()}
        submitters = [dict(zip((":name", ":sid", ":email"), person)) for person in people]
        metadata[f"submission_{number}"] = {":submitters": submitters, ":created_at": ON_TIME} | more
    files["submission_metadata.yml"] = yaml.safe_dump(metadata, allow_unicode=True)
    return {f"assignment_{assignment}_export/{name}": content for name, content in files.items()}


def blackboard_attempt(name, username, files, moment=ON_TIME, title="HW_1", comment=""):
    prefix = f"{title}_{username}_attempt_{moment:%Y-%m-%d-%H-%M-%S}"
    receipt = f"Name: {name} ({username})\r\nAssignment: {title}\r\nComments:\r\n{comment}\r\n\r\nFiles:\r\n"
    renamed = {}
    for original, content in files.items():
        own = f"{prefix}_{original.replace(' ', '20')}"
        receipt += f"\tOriginal filename: {original}\r\n\tFilename: {own}\r\n\r\n"
        renamed[own] = content
    return renamed | {f"{prefix}.txt": receipt}


def moodle_worksheet(*rows):
    """Each row is a participant's number, name, group and status."""
    header = "Identifier,Full name,Group,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    return header + "".join(f'Participant {row[0]},"{row[1]}",{row[2]},"{row[3]}",,100.00,-,\n' for row in rows)
