"""What to call the rows, clusters and files that a list names."""

from collections.abc import Callable

from anyascii import anyascii

from autograder.gradebook.gradebook import Gradebook, Row
from autograder.intake.names import letters

NAMES_OF_A_CLUSTER = 3


class Labels:
    def __init__(self, gradebook: Gradebook, of_row: Callable[[Row], str] = lambda row: row.label) -> None:
        self.of_row = of_row
        self.rows = gradebook.row_named
        self.clusters = {similar.name: similar for similar in gradebook.similar}

    def __call__(self, name: str) -> str:
        if name in self.rows:
            return self.of_row(self.rows[name])
        if name not in self.clusters:
            return name
        names = self.clusters[name].cluster.names
        listed = ", ".join(map(self, names[:NAMES_OF_A_CLUSTER]))
        more = len(names) - NAMES_OF_A_CLUSTER
        return f"{listed} and {more} more" if more > 0 else listed


def make_search_text(row: Row) -> str:
    """Return all that staff may know `row` by, without case or accents, and also spelled in ASCII."""
    terms = [row.name]
    for person in row.people:
        terms += [
            person.name,
            anyascii(person.name),
            *(value for kind, value in person.ids.items() if kind != "upload"),
        ]
    return " ".join(dict.fromkeys(map(letters, terms)))
