"""Written work that a student put among their code: in comments, strings or a notebook's raw cells."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import islice

from autograder.course.questions import Question
from autograder.intake.entries import Entry
from autograder.intake.file_kinds import is_named_as_answers
from autograder.intake.names import letters
from autograder.intake.notebooks.cells import is_notebook, read_cell_texts
from coursekit.decoding import decoded

MAX_SOURCE_BYTES = 400_000
MAX_COMMENTS = 1000  # of one file
MIN_WORDS_IN_NOTEBOOK = 3  # in one line of a comment
MIN_WORDS_OUTSIDE_DEFINITIONS = 12
MIN_SHARED_WORDS = 5
MIN_SHARED_FRACTION = 0.4  # of a comment's long words
COMMON_STEMS = {"about", "every", "other", "their", "there", "these", "where", "which", "would"}
# A block of comment lines, a triple-quoted string, or any other string that is as long as a sentence.
COMMENT = re.compile(
    r"""^[ \t]*#.*(?:\n[ \t]*#.*)*|#.*|("{3}|'{3})[\s\S]*?(?:\1|\Z)|(["'])\w(?:(?!\2).){60,}\2""", re.MULTILINE
)
ANSWER_LABEL = re.compile(r"^[^\w\n]*((q|question|answer)s?[^\w\n]{0,3}(\d|:)|written\b)", re.IGNORECASE | re.MULTILINE)
SETUP_COMMENT = "# Set up. Run this first, and again whenever the kernel has restarted."  # of a bundle's notebook
DEFINITION = re.compile(r"^(class|def) ", re.MULTILINE)


def extract_comments(entry: Entry) -> str:
    """Return the comments and triple-quoted strings of a Python file or a notebook, and a notebook's raw cells."""
    raw_cells = read_cell_texts(entry.read(), "raw") if is_notebook(entry) else ""
    comments = (comment[0].strip() for comment in COMMENT.finditer(_read_source(entry)))
    return "\n".join([raw_cells, *comments]).strip()


def may_answer_in_comments(entry: Entry, questions: Sequence[Question], starter_lines: Collection[str]) -> bool:
    """Return whether a Python file or a notebook has a comment that may answer one of `questions`.

    Markers see only the answer's cells of a notebook, so any comment there counts. In a Python file, a comment must
    be about a question, or be prose outside the definitions. `starter_lines` are the stripped lines of the skeletons.
    """
    if is_notebook(entry) and read_cell_texts(entry.read(), "raw").strip():
        return True
    source = _read_source(entry)
    first_definition = DEFINITION.search(source)
    for comment in islice(COMMENT.finditer(source), MAX_COMMENTS):
        lines = [
            line for line in comment[0].splitlines() if line.strip() not in starter_lines and line != SETUP_COMMENT
        ]
        text = "\n".join(lines)
        if is_notebook(entry) or is_named_as_answers(entry):
            may_answer = any(_count_words(line) >= MIN_WORDS_IN_NOTEBOOK for line in lines)
        else:
            is_header = first_definition is not None and comment.start() < first_definition.start()
            line_start = source.rfind("\n", 0, comment.start()) + 1
            follows_code = comment[0].startswith("#") and comment.start() > line_start
            is_outside = not is_header and not follows_code and not source[line_start].isspace()
            is_prose = is_outside and _count_words(text) >= MIN_WORDS_OUTSIDE_DEFINITIONS
            may_answer = is_prose or bool(ANSWER_LABEL.search(text)) or any(_is_about(text, item) for item in questions)
        if may_answer:
            return True
    return False


def _is_about(text: str, question: Question) -> bool:
    """Return whether `text` names `question`, or is largely in the words of its prompt and model answer."""
    if any(name and name in letters(text) for name in map(letters, (question.id, question.title))):
        return True
    words = _find_long_words(text)
    shared = words & _find_long_words(f"{question.title} {question.prompt} {question.model_answer}")
    return len(shared) >= max(MIN_SHARED_WORDS, MIN_SHARED_FRACTION * len(words))


@lru_cache(maxsize=64)
def _find_long_words(text: str) -> set[str]:
    """Their first letters stand in for stems."""
    return {word[:5] for word in re.findall(r"[^\W\d_]{5,}", text.casefold())} - COMMON_STEMS


def _read_source(entry: Entry) -> str:
    if is_notebook(entry):
        return read_cell_texts(entry.read(), "code")
    return "\n".join(decoded(entry.read()[:MAX_SOURCE_BYTES]).splitlines())


def _count_words(text: str) -> int:
    return len(re.findall(r"\w+", text))
