"""What students are told when their code raises an exception, or is stopped."""

import re
from collections.abc import Sequence

from msgspec import structs

from autograder.findings import Catalogue, Finding, Mistake, place_in, printable
from autograder.sandbox.protocol import Frame, Raised

FRAMES_SHOWN = 10
NO_PACKAGE = r"^ModuleNotFoundError: No module named '(\w+)'"
PYTHON_2_SIGNS = (
    r"Missing parentheses in call to '(print|exec)'",
    r"^SyntaxError.*\n(.*\bprint +[^(= ]|except [\w.]+ *, *\w+ *:|.*<>|raise \w+ *,|.*lambda *\(\w+ *,)",
    r"^TabError",
    r"name '(xrange|unicode|basestring|raw_input|long|cmp|reduce|file)' is not defined",
    r"no attribute '(iteritems|iterkeys|itervalues|has_key|maxint)'",
    r"No module named '(cPickle|sets|StringIO)'",
)


def _error(mistake_id: str, title: str, advice: str = "", pattern: str = "") -> Mistake:
    return Mistake(mistake_id, title, advice, kind="error", error_pattern=pattern)


# An exception gets the first of these whose pattern it matches.
ERRORS = Catalogue(
    _error("not-written", "This is not written yet", "Replace the stub with your own code.", r"^NotImplementedError"),
    _error(
        "python-2",
        "This is Python 2 code",
        "The course runs Python 3: write print(x), range() and dict.items(), and indent with spaces.",
        "|".join(PYTHON_2_SIGNS),
    ),
    _error(
        "missing-package",
        "The code imports $package, which this part does not allow",
        "It allows $allowed. If that is a file of yours, hand it in beside your answer.",
        NO_PACKAGE,
    ),
    _error(
        "nltk-data",
        "The code reads one of NLTK's data sets, which grading does not have",
        "`nltk.download` put it on your machine alone. Save the words in a file beside your answer, and read that.",
        r"^LookupError: \s*\*{10}",
    ),
    _error(
        "breakpoint",
        "The code stops in the debugger",
        "Remove the `breakpoint()` or `set_trace()` at this line, or just before it.",
        r"^BdbQuit",
    ),
    _error(
        "encoding",
        "Python cannot read the file, because it is not saved as UTF-8",
        "Save it again with the encoding UTF-8. In PowerShell, `>` writes UTF-16.",
        r"^SyntaxError: .*(saved as UTF-16|'utf-8' codec can't decode)",
    ),
    _error(
        "hard-coded-path",
        "The code opens a path that is not there when it is graded",
        "Use a path relative to your answer file. The grader passes the data in.",
        r"^(FileNotFound|NotADirectory|Permission)Error: \[\w+ \d+\] [^:\n]+: ",
    ),
    _error("forbidden", "The code does something that grading forbids", "There is no network.", r"^PermissionError"),
    _error("memory", "The code ran out of memory", "Keep counts, and not a copy for each word.", r"^MemoryError"),
    _error("recursion", "The code calls itself without end", "", r"^RecursionError"),
    _error("input", "The code waits for typed input", "Nobody is at the keyboard during grading.", r"^EOFError"),
    _error("exit", "The code exits", "Keep a script's work under `if __name__ == '__main__':`.", r"^SystemExit"),
    _error(
        "syntax", "Python cannot read the file", "Fix the line shown, or the one above.", r"^(Syntax|Indentation)Error"
    ),
    _error("exception", "The code raises an error", "", r"^"),
    _error("hides-package", "Your file $file hides the package $package", "Give it another name."),
    _error("missing-file", "$file was not handed in", "`autograder pack` puts every answer in the zip."),
    _error(
        "crash", "The process ended in the middle of grading", "Do not call os._exit, and return from each function."
    ),
    _error(
        "bad-reply",
        "The code gave the grader something that it could not use",
        "Return the types that the handout asks for.",
    ),
    _error(
        "hidden-failure",
        "The code did not finish on the hidden tests",
        "Their details are withheld. Check that your code copes with input unlike the examples.",
    ),
)
OVER_LIMIT = Catalogue(
    _error(
        "timeout",
        "The code was stopped: it used more than $limit seconds",
        "Look for a loop that never ends, or work that is repeated for every word.",
    ),
    _error("memory", "The code was stopped: it used more than $limit MB of memory"),
    _error("processes", "The code was stopped: it used more than $limit processes"),
    _error("disk", "The code was stopped: it used more than $size MB or $files files on disk"),
)


def explain(raised: Raised, part_mistakes: Catalogue, packages: Sequence[str]) -> Finding:
    """The finding for an exception in a worker. A part's own errors are tried before those that any code can have."""
    errors = Catalogue(*(mistake for mistake in part_mistakes if mistake.kind == "error"))
    if raised.mistake:
        return _named_by_driver(raised, errors)

    summary = printable(f"{raised.type}: {raised.message}")
    failing_line = raised.frames[-1].source[:200] if raised.frames else ""
    for catalogue in (errors, ERRORS):
        for mistake in catalogue:
            if mistake.error_pattern and re.search(mistake.error_pattern, f"{summary}\n{failing_line}"):
                missing = re.match(NO_PACKAGE, summary) if mistake.id == "missing-package" else None
                finding = (
                    refused_package(missing[1], packages, summary)
                    if missing
                    else catalogue.finding(mistake.id, summary)
                )
                return with_frames(finding, raised.frames)
    raise AssertionError("the pattern of `exception` matches everything")


def refused_package(package: str, allowed: Sequence[str], example: str = "") -> Finding:
    *others, last = ["the standard library", *allowed]
    listed = f"{', '.join(others)} and {last}" if others else f"{last} alone"
    return ERRORS.finding("missing-package", example, package=package, allowed=listed)


def with_frames(finding: Finding, frames: list[Frame]) -> Finding:
    """The finding at the last frame's line, with the calls that led there above its example."""
    if not frames:
        return finding
    lines = []
    for frame in frames[-FRAMES_SHOWN:]:
        function = f", in {frame.function}" if frame.function else ""
        lines.append(printable(f"{place_in(frame.file, frame.line)}{function}\n    {frame.source}"))
    example = "\n".join([*lines, finding.example]).rstrip()
    return structs.replace(finding, example=example, file=frames[-1].file, line=frames[-1].line)


def _named_by_driver(raised: Raised, errors: Catalogue) -> Finding:
    blanks = {name: printable(text) for name, text in raised.blanks.items()}
    for catalogue in (errors, ERRORS):
        if raised.mistake in catalogue:
            return catalogue.finding(raised.mistake, **blanks)
    return ERRORS.finding("bad-reply")
