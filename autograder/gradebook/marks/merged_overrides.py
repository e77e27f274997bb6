"""Overrides made in the browser, laid over those in decisions.toml."""

from collections.abc import Collection
from dataclasses import dataclass

from autograder.gradebook.marks.log import OVERRIDE_KINDS, Marks, Register, RegisterKey
from autograder.gradebook.overrides import GradeOverride
from autograder.gradebook.review_items import make_item_id

FILE = "decisions.toml"
ABOUT_UPLOADS = ("students", "remove")  # the keys that do not follow the person
ABOUT_PEOPLE = tuple(key for key in GradeOverride.__struct_fields__ if key not in ABOUT_UPLOADS)
TEXT_KEYS = ("reason", "comment")  # where markers differ, the text of each is kept


@dataclass(frozen=True)
class MergedOverride:
    """About one person or one upload."""

    subjects: Collection[str]
    from_toml: GradeOverride
    keys: Collection[str]  # of GradeOverride, that can be set for it

    def get_register(self, marks: Marks, key: str) -> Register:
        return marks.get_register(RegisterKey(self.subjects, "decision", key), self.from_toml.given.get(key), FILE)

    def get_points_register(self, marks: Marks, item_id: str) -> Register:
        return marks.get_register(
            RegisterKey(self.subjects, "points", item_id), self.from_toml.points.get(item_id), FILE
        )

    def resolve(self, marks: Marks, confirmed_ids: Collection[str]) -> tuple[GradeOverride, list[Register]]:
        """Return the override that is in force, and the conflicts.

        A key that is in conflict is not set. If `confirmed_ids` has the conflict, the value in decisions.toml applies.
        """
        changes = marks.get_changes_about(self.subjects)
        changed_keys = {(change.kind, change.key) for change in changes if change.kind in OVERRIDE_KINDS}
        if not changed_keys:
            return self.from_toml, []

        given = self.from_toml.given
        points = dict(self.from_toml.points)
        conflicts = []
        for kind, key in sorted(changed_keys):
            if (key if kind == "decision" else "points") not in self.keys:
                continue
            table, register = (
                (given, self.get_register(marks, key))
                if kind == "decision"
                else (points, self.get_points_register(marks, key))
            )
            if kind == "decision" and key in TEXT_KEYS:
                table[key] = " ".join(register.values)
            elif not register.is_conflict or make_conflict_id(register) not in confirmed_ids:
                table.pop(key, None)
                if register.value is not None:
                    table[key] = register.value
                if register.is_conflict:
                    conflicts.append(register)
        given["points"] = points
        return GradeOverride(**given), conflicts


def make_conflict_id(register: Register) -> str:
    """It covers the markers' changes alone, so that writing the chosen value in decisions.toml does not change it."""
    return make_item_id("conflict", sorted(change.id for change in register.changes if change.at))
