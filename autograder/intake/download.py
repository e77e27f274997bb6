"""Telling one submission from a class, and finding which platform a class's download came from."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from autograder.course.course import Course
from autograder.course.starter import load_starter
from autograder.intake.archives import Unpacker, list_zip
from autograder.intake.candidates import first_definition
from autograder.intake.entries import Entry, Refused, refusing_damage
from autograder.intake.exclusions import SYSTEM_FILE, Exclusion
from autograder.intake.gathering import gather
from autograder.intake.items import Item, top_items
from autograder.intake.names import could_be_person, plain_name
from autograder.intake.notebooks.cells import is_notebook, read_cells
from autograder.intake.platforms.known import FOLDERS, PLATFORMS
from autograder.intake.platforms.platform import Listing, Platform
from autograder.intake.submission import Download, Student, Submission, read_submission
from coursekit.console import CourseError

MAX_WRAPPERS = 8  # folders and archives that hold nothing but the next one
NUMBERED_PART = re.compile(r"part[ _-]?\d", re.IGNORECASE)
SINGLE = "single"  # as a platform's name: the whole download is one submission


@dataclass
class DownloadReader:
    course: Course
    known: Container[str]  # the names and ids of the class so far
    platform: str = ""  # where staff have named it

    def read(self, path: Path, skip: Path) -> Download:
        """The submissions in a folder, archive or file. `skip` is the folder for results, in case it lies there."""
        whole = read_submission(path, skip)
        if all(entry.problem == SYSTEM_FILE for entry in whole.entries):
            raise CourseError(f"{path} holds no submissions.")
        download = self._one_of_a_platforms(whole) if path.is_dir() else None
        download = download or self._class_or_one(whole, path)
        if self.platform not in ("", SINGLE, FOLDERS.name) and not download.is_class:
            raise CourseError(f"nothing in {path} is named as a download from {self.platform} is.")
        download.submissions.sort(key=lambda submission: (submission.name.casefold(), submission.name))
        return download

    def _one_of_a_platforms(self, folder: Submission) -> Download | None:
        """Staff may name one student's folder within a download."""
        item = Item(folder.name, [entry.moved(folder.name, *entry.path.parts) for entry in folder.entries])
        return self._as_class(Listing([item], folder="", known=self.known))

    def _class_or_one(self, whole: Submission, path: Path) -> Download:
        """Go down through the wrappers until there is a class, or one student's work."""
        levels = [Download([whole], is_class=False)]  # the download, and each wrapper in it, as one submission
        strays: dict[str, Exclusion] = {}  # that lie beside the wrappers
        entries = whole.entries
        for depth in range(MAX_WRAPPERS):
            items = top_items(entries)
            download = self._as_class(Listing(items, folder=levels[-1].submissions[0].name, known=self.known))
            if download:
                download.strays |= strays
                return download
            uploads = [item for item in items if not item.why_not_upload]
            if len(uploads) != 1 or self._is_own_work(uploads[0]):
                break
            [wrapper] = uploads
            strays = strays | {item.name: item.why_not_upload for item in items if item.why_not_upload}
            if depth or path.is_dir():
                levels.append(Download([Submission(wrapper.stem, wrapper.contents())], is_class=False, strays=strays))
            entries = _unwrap(wrapper, path if depth == 0 else None)
        return self._one_student(levels, path)

    def _as_class(self, listing: Listing) -> Download | None:
        if self.platform == SINGLE:
            return None
        uploads = [item for item in listing.items if not item.why_not_upload]
        platform, claimed = self._platform_of(listing, uploads)
        if not claimed:
            is_class = len(uploads) > 1 and (self.platform or not self._is_one_submission(uploads))
            if not is_class or self.platform not in ("", FOLDERS.name):
                return None

        # Staff may add folders to a platform's download, for work that came by e-mail.
        others = [item for item in listing.items if item not in claimed]
        plain = FOLDERS.read([item for item in others if not item.why_not_upload], listing)
        for submission in plain:
            if self._is_answer_name(submission.name):
                submission.students = []
        from_platform = platform.read([item for item in listing.items if item in claimed], listing)
        strays = {item.name: item.why_not_upload for item in others if item.why_not_upload}
        return Download(from_platform + plain, strays=strays | platform.own_files(listing))

    def _platform_of(self, listing: Listing, uploads: list[Item]) -> tuple[Platform, set[Item]]:
        """The platform whose names fit most of the uploads, and its items. One odd name proves nothing."""
        if self.platform:
            named = PLATFORMS[self.platform]
            return named, set(named.claims(listing))
        claims = {platform: set(platform.claims(listing)) for platform in PLATFORMS.values()}
        for platform in sorted(claims, key=lambda platform: -len(claims[platform])):
            claimed = claims[platform]
            explains_most = 2 * len(claimed.intersection(uploads)) > len(uploads) or not uploads
            if claimed and explains_most and platform.is_consistent(claimed, listing):
                return platform, claimed
        return FOLDERS, set()

    def _is_one_submission(self, uploads: list[Item]) -> bool:
        """It is if an answer file or a part's folder lies at the top, and students' uploads do not lie beside it."""
        others = [item for item in uploads if not self._is_own_work(item)]
        named_for_people = [item for item in others if self._could_be_person(item.stem)]
        if len(others) == len(uploads):  # as with code/ and tests/
            return not named_for_people and sum(map(self._holds_answer, uploads)) == 1
        # Beside the reference's answers, solutions/ has staff code that defines the same names as an answer does.
        staff_names = [name for name in ("keys", "parts", "variants") if name not in self.known]
        named_for_people = [item for item in named_for_people if item.name not in staff_names]
        students_uploads = list(islice(filter(self._holds_answer, named_for_people), 2))
        return len(students_uploads) < 2 and not any(item.stem in self.known for item in students_uploads)

    def _is_own_work(self, item: Item) -> bool:
        if item.is_file:
            return self._is_answer_name(item.stem) and item.name.lower().endswith((".py", ".py.txt"))
        part_folders = {name.partition("/")[0].lower() for name in self.course.answer_files}
        return item.name.lower() in part_folders or bool(NUMBERED_PART.fullmatch(item.name))

    @cached_property
    def _definitions(self) -> list[re.Pattern[bytes]]:
        starters = [load_starter(self.course, part) for part in self.course.parts.values()]
        return [first_definition(starter.skeletons[starter.part.files[0]]) for starter in starters]

    def _holds_answer(self, item: Item) -> bool:
        for entry in gather(item.entries):
            is_python = entry.path.suffix.lower() == ".py"
            is_closed_archive = entry.is_sealed and not is_notebook(entry)
            if is_closed_archive or (is_python and self._is_answer_name(entry.path.stem)):
                return True
            code = entry.read() if is_python else b""
            if is_notebook(entry) and not entry.problem:
                code = "\n".join(cell.text for cell in read_cells(entry.read())).encode()
            if any(definition.search(code) for definition in self._definitions):
                return True
        return False

    def _is_answer_name(self, stem: str) -> bool:
        return plain_name(stem) in {plain_name(PurePosixPath(name).stem) for name in self.course.answer_files}

    def _could_be_person(self, name: str) -> bool:
        course_words = [word for file in self.course.answer_files for word in file.removesuffix(".py").split("/")]
        return name in self.known or could_be_person(name, course_words)

    def _one_student(self, levels: list[Download], path: Path) -> Download:
        """Any of the wrappers may be the one with the student's name."""
        # A folder that holds one thing is most likely a class of one, and an archive most likely one student's.
        in_order = [*levels[1:2], levels[0], *levels[2:]] if path.is_dir() else levels
        known_first = sorted(in_order, key=lambda level: level.submissions[0].name not in self.known)
        for level in known_first:
            [submission] = level.submissions
            if self._could_be_person(submission.name):
                submission.students = [Student(submission.name)]
                outer_name = levels[0].submissions[0].name
                if level is not levels[0] and submission.name not in self.known and self._could_be_person(outer_name):
                    submission.other_name = outer_name
                return level
        return levels[0]


def _unwrap(wrapper: Item, given: Path | None) -> list[Entry]:
    """What a folder or an archive holds. `given` is the path that staff named, if the wrapper is it or lies in it."""
    if not wrapper.is_file:
        return wrapper.contents()
    archive = wrapper.entries[0]
    if not archive.is_archive:
        return []
    try:
        if given and archive.path.suffix.lower() == ".zip":  # a whole class's download may be of any size
            with refusing_damage():
                return list_zip(given / archive.path if given.is_dir() else given)
        return Unpacker().open(archive)
    except Refused as refusal:
        if given and given.is_file():
            raise CourseError(f"{given} {refusal}") from refusal
        return []
