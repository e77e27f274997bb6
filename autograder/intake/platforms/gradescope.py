"""Gradescope's export: a folder submission_ID for each submission, and a YAML file that says whose it is."""

import re
from datetime import UTC, datetime
from typing import Any

from autograder.intake.entries import Entry, Refused
from autograder.intake.exclusions import PLATFORM_FILE, Exclusion
from autograder.intake.items import Item
from autograder.intake.platforms.platform import Listing, Platform
from autograder.intake.submission import Receipt, Student, Submission
from coursekit.console import CourseError

METADATA = "submission_metadata.yml"
EXPORT_FOLDER = re.compile(r"assignment_\d+(?=_export)")
LATE_LINE = re.compile(r"^(\d+) days? late: .*\Z", re.MULTILINE)  # all that a bundle of 0.2 or earlier recorded

Record = dict[str, Any]


class Gradescope(Platform):
    name = "gradescope"
    title = "Gradescope"
    item_name = re.compile(r"submission_\d+")
    id_kind = "sid"
    lists_members = True

    def claims(self, listing: Listing) -> list[Item]:
        return super().claims(listing) if self.own_files(listing) else []

    def own_files(self, listing: Listing) -> dict[str, Exclusion]:
        return {item.name: PLATFORM_FILE for item in listing.items if item.name == METADATA}

    def read(self, items: list[Item], listing: Listing) -> list[Submission]:
        import yaml  # here, since no other platform needs it

        metadata = next(item for item in listing.items if item.name == METADATA)
        contents = {item.name: item.renamed("") for item in items}
        try:
            text = re.sub(rb"(?m)^\.\.\.\r?$", b"", metadata.entries[0].read())  # it can hold stray "..." lines
            # The base loader builds nothing but text, lists and tables, so an id keeps its leading zeros.
            records = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
            names = contents | records
            submissions = [self._submission(name, contents.get(name, []), records.get(name, {})) for name in names]
        except (yaml.YAMLError, Refused, AttributeError, TypeError, ValueError) as error:
            raise CourseError(f"{METADATA} cannot be read: {' '.join(str(error).split())}") from error
        assignment = EXPORT_FOLDER.match(listing.folder)
        for submission in submissions:
            submission.receipt.assignment = assignment[0] if assignment else ""
        return submissions

    def _submission(self, name: str, entries: list[Entry], written: Record) -> Submission:
        record = _table(written)
        students = []
        for submitter in map(_table, record.get("submitters", [])):
            students.append(Student(submitter.get("name", ""), submitter.get("sid", ""), submitter.get("email", "")))
        receipt = Receipt(self.name, handed_in=_moment(record.get("created_at", "")))
        for earlier in map(_table, record.get("history", [])):
            if "id" in earlier:
                receipt.earlier_names.append(f"submission_{earlier['id']}")
        _read_results(record, receipt)
        return Submission(name, entries, students, receipt)


def _table(written: object) -> Record:
    """Without the colon that Ruby puts before a key, and without the keys that are null."""
    if not isinstance(written, dict):
        return {}
    return {key.removeprefix(":"): value for key, value in written.items() if value not in ("", "~", "null")}


def _read_results(record: Record, receipt: Receipt) -> None:
    """The export has no due dates or extensions, but our own results there say how late the submission was."""
    results = _table(record.get("results", {}))
    extra_data = _table(results.get("extra_data", {}))
    scores = {"score": record.get("score", ""), "tests": results.get("tests", [])}
    scores = _table(extra_data.get("before_marking", scores))  # or staff's marks would be counted twice
    receipt.score = float(scores["score"]) if "score" in scores else None
    for test in map(_table, scores.get("tests", [])):
        name = test.get("name", "")
        receipt.test_scores[name] = receipt.test_scores.get(name, 0) + float(test.get("score", 0))
    receipt.manual_question_ids = list(map(str, extra_data.get("manual_questions", [])))
    receipt.needs_time_zone = extra_data.get("needs_time_zone") == "true"
    said = LATE_LINE.search(results.get("output", "").strip())
    if "days_late" in extra_data:
        receipt.days_late = int(extra_data["days_late"])
    elif said:
        receipt.days_late = int(said[1])


def _moment(text: str) -> datetime | None:
    import yaml

    moment = yaml.safe_load(text)
    if not moment:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
