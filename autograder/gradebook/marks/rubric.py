"""A question's rubric: the items in course.toml, with the markers' changes and additions."""

from dataclasses import dataclass

from autograder.course.questions import Question, RubricItem
from autograder.gradebook.marks.log import COURSE, Mark, Marks, Register, RegisterKey, get_time_order

# Every rubric has these two. Neither goes with another item.
FULL = "@full"
NONE = "@none"


@dataclass(frozen=True)
class Rubric:
    question: Question
    registers: dict[str, Register]  # by item

    @property
    def items(self) -> dict[str, RubricItem]:
        """Without those that are deleted or in conflict."""
        return {key: register.value for key, register in self.registers.items() if register.value}

    @property
    def counts_up(self) -> bool:
        """From 0, and not down from full marks. Only course.toml decides this, so that no new item changes it."""
        return any(item.points > 0 for item in self.question.rubric.values())

    def get_applied_items(self, mark: Mark) -> list[RubricItem]:
        return [item for key, item in self.items.items() if key in mark.items]

    def sum_items(self, mark: Mark) -> float:
        """Return what the items of `mark` come to, which may lie outside the question's range."""
        start = 0 if self.counts_up else self.question.points
        return start + sum(item.points for item in self.get_applied_items(mark))

    def points(self, mark: Mark) -> float | None:
        """None if the mark no longer says: it has an item that is gone, or more than the question is worth."""
        max_points = self.question.points
        if mark.points is not None:
            return mark.points if mark.points <= max_points else None
        if FULL in mark.items:
            return max_points
        if NONE in mark.items:
            return 0
        if not mark.items or not self.items.keys() >= set(mark.items):
            return None
        return round(min(max(self.sum_items(mark), 0), max_points), 2)


def build_rubric(question: Question, marks: Marks) -> Rubric:
    prefix = f"{question.id}:"
    changes = [change for change in marks.get_changes_about([COURSE]) if change.kind == "rubric"]
    added = [change.key for change in sorted(changes, key=get_time_order) if change.key.startswith(prefix)]
    keys = dict.fromkeys([*question.rubric, *(key.removeprefix(prefix) for key in added)])
    return Rubric(question, {key: get_item_register(question, key, marks) for key in keys})


def get_item_register(question: Question, key: str, marks: Marks) -> Register:
    register_key = RegisterKey([COURSE], "rubric", f"{question.id}:{key}")
    return marks.get_register(register_key, question.rubric.get(key), "course.toml")


def toggle_item(mark: Mark | None, key: str) -> Mark | None:
    """Return `mark` with the item `key` if it lacked it, and otherwise without. Only FULL and NONE drop its points."""
    items = set(mark.items) if mark else set()
    if key in (FULL, NONE):
        return None if key in items else Mark((key,))
    items = (items - {FULL, NONE}) ^ {key}
    points = mark.points if mark else None
    return Mark(tuple(sorted(items)), points) if items or points is not None else None
