"""How an edit is named between the grader and a worker. Its text never leaves the worker."""

from msgspec import Struct

from autograder.sandbox.protocol import Request


class Edit(Struct, frozen=True):
    file: str
    line: int
    number: int  # among the edits of that line, which every worker lists in the same order


class Mend(Request[None]):
    """From now on, run the student's code with this edit. The file is left alone, so no traceback shows the edit."""

    edit: Edit
