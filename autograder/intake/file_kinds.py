"""What a file of an upload may hold, judged by its path."""

import re

from autograder.intake.entries import NOTEBOOK, Entry
from autograder.intake.notebooks.cells import is_notebook

HANDOUT = "handout.pdf"
REPORT_SUFFIXES = (".pdf", ".doc", ".docx")
# A .txt file may as well be a word list, so it is searched for answers only under such a name.
TEXT_REPORT_NAME = re.compile(
    r".*\.(md|markdown|md\.txt)|readme|[^.]*(answer|write.?up|report|readme|descri|heuristic|analysis|notes)[^.]*\.txt",
    re.IGNORECASE,
)
ANSWERS_STEM = re.compile(r"answer|write.?up|question", re.IGNORECASE)
NEVER_GIVEN_TO_CODE = (*REPORT_SUFFIXES, ".png", ".jpg", ".jpeg", ".html")
RUN_OUTPUT_SUFFIXES = (".html", ".msgpack", ".png", ".pt")
# Any file that is not known to be for a program may hold written work.
CODE_SUFFIXES = (".py", ".pyc", ".pyi", NOTEBOOK)
PROGRAM_SUFFIXES = (
    *(".sh", ".bat", ".log"),
    *(".toml", ".cfg", ".ini", ".yml", ".yaml", ".lock", ".json", ".stop", ".typed"),
    *(".msgpack", ".npy", ".npz", ".pkl", ".pickle", ".pt", ".pth", ".safetensors"),
)
PROGRAM_NAME = re.compile(r"(requirements.*|(with-)?torch|glove\..*|.*\.py)\.txt|makefile|license|\*", re.I)


def is_python_source(entry: Entry) -> bool:
    """Return whether it is a .py file or a notebook."""
    return entry.path.suffix.lower() == ".py" or is_notebook(entry)


def is_binary_report(entry: Entry) -> bool:
    """Return whether it is a PDF or a Word file."""
    return entry.path.suffix.lower() in REPORT_SUFFIXES and entry.path.name != HANDOUT


def is_report(entry: Entry) -> bool:
    """Return whether its type or its name says that it is written work."""
    return is_binary_report(entry) or bool(TEXT_REPORT_NAME.fullmatch(entry.path.name))


def is_only_for_markers(entry: Entry) -> bool:
    return entry.path.suffix.lower() in NEVER_GIVEN_TO_CODE


def is_in_output_directory(entry: Entry) -> bool:
    return "output" in entry.path.parts[:-1]


def is_run_output(entry: Entry) -> bool:
    """Return whether the provided code wrote it."""
    return is_in_output_directory(entry) and entry.path.suffix in RUN_OUTPUT_SUFFIXES and not is_named_as_answers(entry)


def is_named_as_answers(entry: Entry) -> bool:
    return bool(ANSWERS_STEM.search(entry.path.stem))


def may_hold_writing(entry: Entry) -> bool:
    """Return False only if its path shows that it is code, data or configuration."""
    path = entry.path
    suffix = path.suffix.lower()
    if is_report(entry) or is_only_for_markers(entry) or (is_named_as_answers(entry) and suffix not in CODE_SUFFIXES):
        return True
    is_for_program = suffix in (*CODE_SUFFIXES, *PROGRAM_SUFFIXES) or PROGRAM_NAME.fullmatch(path.name)
    is_data = "data" in path.parts[:-1] and (path.parent.name != "data" or suffix != ".txt")
    return not (is_for_program or is_data or path.match("keys/*") or is_in_output_directory(entry))
