"""The one result model, which feeds the terminal, JSON, CSV, HTML and Gradescope."""

from typing import Literal

from msgspec import Struct

from autograder.checks.verdict import Verdict
from autograder.course.questions import PREFIX, RubricItem
from autograder.intake.submission import Student

FORMAT = 1

# ok:         every check ran
# incomplete: the student's code stopped a check
# no_files:   nothing to grade was handed in
# choose:     staff must say which file is the answer
# unopened:   the answer may be in a file that could not be opened
# regrade:    the platform cut the run short
# error:      a fault of the grader or its machine
# These are only of a gradebook's row:
# missing:    on the roster, with no submission
# excused:    no grade is due
# whose:      staff must say whose work it is
# how_late:   staff must say how late it is
# not_run:    while marking, staff chose work that `grade` has yet to run
Status = Literal[
    "ok",
    "incomplete",
    "no_files",
    "choose",
    "unopened",
    "regrade",
    "error",
    "missing",
    "excused",
    "whose",
    "how_late",
    "not_run",
]
UNGRADED: tuple[Status, ...] = ("choose", "unopened", "regrade", "error", "not_run")


class PartResult(Struct):
    status: Status
    verdicts: dict[str, Verdict] = {}  # by task id
    output: str = ""  # the start of what the code printed on public data
    fault: str = ""  # why it is ungraded, for staff
    remedy: str = ""  # for that, at a command line
    inputs: str = ""  # a hash of all that the verdicts depend on
    key: str = ""
    confinement: list[str] = []
    seconds: float = 0.0


class GoalScore(Struct):
    text: str
    met: bool | None  # None when it was not checked here
    points: float
    max_points: float
    measured: str
    hidden: bool
    waits: bool = False  # for staff to mark it


class TaskScore(Struct):
    id: str
    title: str
    points: float | None  # None when it is ungraded
    max_points: float
    verdict: Verdict
    goals: list[GoalScore] = []
    by_staff: bool = False
    replaced_points: float | None = None  # what it had, where staff have set other points
    rubric: list[RubricItem] = []  # the items that its marker applied
    mark_adjustment: float = 0  # the mark, less what those items come to
    comment: str = ""  # from its marker

    @property
    def is_question(self) -> bool:
        return self.id.startswith(PREFIX)

    @property
    def part(self) -> str:
        """A written question is a part by itself, since it can be handed in apart from any code."""
        return self.id if self.is_question else self.id.partition(".")[0]

    @property
    def unmarked(self) -> float:
        """Its points that still wait for staff."""
        return sum(goal.max_points for goal in self.goals if goal.waits)

    @property
    def has_points(self) -> bool:
        """False for an ungraded task, and for a question that waits for staff."""
        return self.points is not None and not (self.is_question and self.unmarked)


class LineComment(Struct):
    file: str
    line: int
    code: str
    text: str


class Adjustment(Struct):
    id: str
    points: float
    reason: str


class Result(Struct, kw_only=True):
    format: int = FORMAT
    submission: str
    status: Status = "ok"
    total: float | None = None
    provisional: bool = False  # there is a total, and a question about it is open
    open_questions: list[str] = []  # their codes
    max_total: float | None = None  # without the bonus parts and the competition
    bonus_parts: list[str] = []
    course: str = ""  # a hash of the course's secret
    synthetic: bool = False
    students: list[Student] = []
    notes: list[str] = []
    reason: str = ""  # for a staff decision; students do not see it
    comment: str = ""  # from staff, for the student
    tasks: list[TaskScore] = []
    adjustments: list[Adjustment] = []
    line_comments: list[LineComment] = []
    parts: dict[str, PartResult] = {}

    @property
    def is_final(self) -> bool:
        return self.total is not None and not self.provisional

    def figures(self, with_hidden: bool = True) -> dict[str, float]:
        """Every measured figure, named TASK:FIGURE."""
        named = {}
        for task in self.tasks:
            hidden = task.verdict.hidden_figures if with_hidden else {}
            for name, value in (task.verdict.figures | hidden).items():
                named[f"{task.id}:{name}"] = value
        return named

    def unmarked(self) -> float:
        """The points that still wait for staff."""
        return sum(task.unmarked for task in self.tasks)

    def working_figure(self, name: str, with_hidden: bool) -> float | None:
        """The figure TASK:FIGURE, if it was measured and its task works."""
        task_id, _, figure = name.partition(":")
        for task in self.tasks:
            if task.id == task_id and task.verdict.works:
                hidden = task.verdict.hidden_figures if with_hidden else {}
                return hidden.get(figure, task.verdict.figures.get(figure))
        return None
