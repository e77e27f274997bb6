"""Blackboard: a flat zip of ASSIGNMENT_USERNAME_attempt_STAMP_FILENAME, and the Grade Centre's upload."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from autograder.intake.entries import Entry, Refused
from autograder.intake.exclusions import PLATFORM_FILE
from autograder.intake.items import Item
from autograder.intake.platforms.platform import Export, Grade, Listing, NeedsSheet, Platform, grade_column, number
from autograder.intake.sheets import Sheet
from autograder.intake.submission import Receipt, Student, Submission
from coursekit.decoding import decoded

NAME_LINE = re.compile(r"[^:]*:(?P<name>.*)\((?P<username>[^()]+)\)\s*")
FILE_LINES = re.compile(r"^[ \t]*Original filename: (.+)\n[ \t]*Filename: (.+)", re.MULTILINE)
ASSIGNMENT_HEADER = re.compile(r"(?P<title>.+?) *\[.*\] *\|\d+")
TYPED_TEXT = re.compile(r"^(?:Submission Field|Comments):(.*)", re.MULTILINE | re.DOTALL)
NOTHING_TYPED = re.compile(r"^(Comments:|There (is|are) no student (submission text data|comments) .*)", re.MULTILINE)
MAX_RECEIPT_BYTES = 1 << 20


@dataclass
class Attempt:
    """What an attempt's receipt says. Titles and user names both hold underscores, so its prefix cannot be split."""

    name: str = ""
    username: str = ""
    file_names: dict[str, str] = field(default_factory=dict)  # the student's, by Blackboard's
    typed_text: str = ""  # in its submission field and its comments


class Blackboard(Platform):
    name = "blackboard"
    title = "Blackboard"
    item_name = re.compile(r"(?P<prefix>.+?)_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
    id_kind = "login"
    import_ids = ("login",)

    def read(self, items: list[Item], listing: Listing) -> list[Submission]:
        by_attempt = defaultdict(list)
        for item in items:
            by_attempt[self.fields(item).group("prefix", "stamp")].append(item)
        return [self._submission(prefix, stamp, own) for (prefix, stamp), own in by_attempt.items()]

    def _submission(self, prefix: str, stamp: str, items: list[Item]) -> Submission:
        receipts = [item for item in items if not self.fields(item)["file"]]
        attempt = _read_receipt(receipts[0], prefix) if receipts else Attempt()
        submission = Submission(attempt.username or prefix, receipt=Receipt(self.name))
        submission.students = [Student(attempt.name or submission.name, attempt.username)]
        if attempt.username:
            submission.receipt.assignment = prefix[: -len(attempt.username) - 1]
        with suppress(ValueError):
            submission.receipt.handed_in = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
        for item in items:
            if item in receipts:
                submission.entries += [_keep_typed_text(entry, attempt.typed_text) for entry in item.entries]
            else:
                submission.entries += item.renamed(attempt.file_names.get(item.name) or self.fields(item)["file"])
        return submission

    def owns(self, sheet: Sheet) -> bool:
        has_own_columns = sheet.positions({"Last Access": (), "Availability": ()})
        has_assignment = any(map(ASSIGNMENT_HEADER.fullmatch, sheet.header))
        return "login" in sheet.positions() and bool(has_own_columns or has_assignment)

    def export(self, grades: list[Grade], sheet: Sheet | None, titles: list[str]) -> Export:
        """Only this assignment's column, so that an upload cannot put back old grades in the others."""
        column = grade_column(sheet, ASSIGNMENT_HEADER, titles) if sheet else ""
        if not sheet or not column:  # a header without the column's id would make a new column, of text
            raise NeedsSheet(
                "Download the Grade Centre and name it with --worksheet. "
                "If no column there has the assignment's title, add --grade-column."
            )
        positions = sheet.positions()
        kept = sorted(positions[name] for name in ("last", "first", "login") if name in positions)
        by_username = {grade.person.ids["login"].casefold(): grade for grade in grades}
        export = Export([*(sheet.header[position] for position in kept), column])
        for person, row in sheet.listed():
            grade = by_username.get(person.ids.get("login", "").casefold())
            if grade and grade.total is not None:
                export.rows.append([*(row[position] for position in kept), number(grade.total)])
                export.accepted.append(grade)
        return export


def _read_receipt(item: Item, prefix: str) -> Attempt:
    """Students write the comments in it, so only its first line says whose it is, and the prefix must agree."""
    if item.entries[0].size > MAX_RECEIPT_BYTES:
        return Attempt()
    try:
        text = decoded(item.entries[0].read())
    except Refused:
        return Attempt()
    typed = TYPED_TEXT.search(text.rpartition("\nFiles:")[0] or text)
    attempt = Attempt(typed_text=NOTHING_TYPED.sub("", typed[1]).strip() if typed else "")
    for original, renamed in FILE_LINES.findall(text):
        attempt.file_names[renamed.strip()] = re.split(r"[/\\]", original.strip())[-1]
    first_line = text.strip().partition("\n")[0][:1000]
    owner = NAME_LINE.fullmatch(first_line)
    if owner and prefix.casefold().endswith(f"_{owner['username'].casefold()}"):
        attempt.name = owner["name"].strip()
        attempt.username = owner["username"]
    return attempt


def _keep_typed_text(receipt: Entry, text: str) -> Entry:
    """Return `receipt` as a file that holds only `text`, which may be written work. With none, it is excluded."""
    content = text.encode(errors="replace")
    return (
        replace(receipt, size=len(content), reader=partial(bytes, content))
        if text
        else receipt.set_aside(PLATFORM_FILE)
    )
