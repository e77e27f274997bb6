"""A plain class: a folder, archive or file for each student, named after them."""

from autograder.intake.items import Item
from autograder.intake.platforms.platform import Listing, Platform
from autograder.intake.submission import Student, Submission


class Folders(Platform):
    name = "folders"
    title = "a folder"
    is_on_time_by_default = True  # staff put them there

    def claims(self, listing: Listing) -> list[Item]:
        return []  # it gets whatever no platform claims

    def read(self, items: list[Item], listing: Listing) -> list[Submission]:
        submissions: dict[str, Submission] = {}
        for item in items:
            if item.stem not in submissions:
                submissions[item.stem] = Submission(item.stem, students=[Student(item.stem)])
            submissions[item.stem].entries += item.contents()
        return list(submissions.values())
