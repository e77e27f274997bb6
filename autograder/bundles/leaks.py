"""Searching a bundle for what must not be in it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

import msgspec

from autograder.course.course import Course
from autograder.course.keys import Key
from autograder.course.layout import TEMPLATE
from autograder.course.skeletons import read_solution
from autograder.intake.entries import ARCHIVES
from coursekit.console import CourseError
from coursekit.files import files_under

CODE_RUN = 30  # names, numbers and signs in a row; shorter runs are shared by any two programs
TEXT_RUN = 12  # words in a row
IMPORT_STATEMENT = re.compile(rb"(?m)^\s*(from [\w.]+ )?import (\([^)]*\)|.*)")

TokenRun = tuple[bytes, ...]


def refuse_solutions(course: Course, files: Mapping[str, bytes]) -> None:
    """Raise if any of the files holds the secret, or code from solutions/ that students are not given."""
    secret_runs = _secret_runs(course)
    openings = {run[:2] for run in secret_runs}  # a quick first test
    for name, content in files.items():
        if name.lower().endswith((*ARCHIVES, ".gz")):
            raise _refusal(name, "files that cannot be searched")
        if course.secret.encode() in content:
            raise _refusal(name, "the course's secret")
        if b"=" not in content or name.endswith(".key"):  # a corpus, and no code
            continue
        tokens = _code_tokens(content)
        for start, opening in enumerate(pairwise(tokens)):
            if opening not in openings:
                continue
            run = tuple(tokens[start : start + CODE_RUN])
            if run in secret_runs:
                quoted = b" ".join(run[:10]).decode(errors="replace")
                raise _refusal(name, f"code from {secret_runs[run]}, at `{quoted}`")


def _secret_runs(course: Course) -> dict[TokenRun, str]:
    """Each run of tokens that only staff may see, and the file that it is from."""
    secret: list[tuple[str, bytes]] = []
    given: list[bytes] = []
    for part in course.parts.values():
        given += [course.file(name).read_bytes() for name in part.provided]
        for name in part.files:
            solution = read_solution(course, part, name)
            if "raise NotImplementedError" not in solution.skeleton:
                raise _refusal(name, f"solution code: solutions/{name} has no marked region")
            secret.append((f"solutions/{name}", solution.removed.encode()))
            given.append(solution.skeleton.encode())

    # All of any other file there is secret: the references' own modules, the key makers and the variants.
    answer_files = [f"solutions/{name}" for name in course.answer_files]
    for root in {TEMPLATE, course.root}:
        for file in files_under(root / "solutions"):
            name = file.relative_to(root).as_posix()
            if file.suffix in (".py", ".toml") and name not in answer_files:
                secret.append((name, file.read_bytes()))

    runs = {}
    for name, source in secret:
        runs.update(dict.fromkeys(_runs(_code_tokens(source), CODE_RUN), name))
    for run in _runs(_code_tokens(b"\n".join(given)), CODE_RUN):  # a variant repeats what its skeleton shows
        runs.pop(run, None)
    return runs


def refuse_held_out(files: Mapping[str, bytes], keys: Iterable[Key]) -> None:
    """Raise if any of the files holds a held-out text. It is known by its opening words."""
    openings = set()
    public_texts: list[str] = []
    for key in keys:
        public_texts += _strings_in(key.public)
        for text in _strings_in(key.hidden):
            words = _words(text[:300].encode())
            if len(words) >= TEXT_RUN:
                openings.add(tuple(words[:TEXT_RUN]))

    public_words = b""
    for name, content in files.items():
        for opening in openings.intersection(_runs(_words(content), TEXT_RUN)):
            public_words = public_words or b" ".join(_words(" ".join(public_texts).encode()))
            if b" ".join(opening) not in public_words:  # two corpora can share a sentence
                raise _refusal(name, "held-out data")


def _refusal(name: str, what: str) -> CourseError:
    return CourseError(f"no bundle was written: {name} holds {what}.")


def _runs(tokens: list[bytes], length: int) -> Iterator[TokenRun]:
    return zip(*(tokens[start:] for start in range(length)))


def _code_tokens(source: bytes) -> list[bytes]:
    """The same whatever the layout, and even if the code is commented out or quoted."""
    source = IMPORT_STATEMENT.sub(b"", source.replace(b"\\n", b"\n"))
    return re.findall(rb"\w+|[^\w\s#\"'\\]", source)


def _words(text: bytes) -> list[bytes]:
    return re.findall(rb"[a-z]+", text.lower().replace(b"<br", b" "))


def _strings_in(half: object) -> Iterator[str]:
    unvisited = [msgspec.msgpack.decode(msgspec.msgpack.encode(half))]  # as plain lists and dicts
    while unvisited:
        value = unvisited.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            unvisited += value.values()
        elif isinstance(value, list):
            unvisited += value
