"""Finding the description of the best model in the student's code."""

import io
import re
import tokenize
from collections.abc import Iterable
from contextlib import suppress

from autograder.findings import printable
from coursekit.decoding import decoded

# Staff judge a description. This only tells one from a title or a name: a few words do, if they name a heuristic.
HEURISTIC = re.compile(
    r"(?i)heuristic|best|negat|(bi|tri|n-?)gram|pair|contrast|intensif|feature|weight|lexicon|\bstem|idf|positional"
)
MIN_WORDS = 3
MIN_WORDS_WITHOUT_HEURISTIC = 20
MIN_WORDS_ELSEWHERE = 5
MAX_CHARACTERS = 4000
FOR_TOOLS = re.compile(r"!|.*coding[:=]|noqa|type:")


def description_at_top(source: bytes, skeleton: str) -> str:
    """What the student added to the top of the file, if it is long enough to describe anything."""
    text = "\n".join(_comments(decoded(source), top_only=True))
    for line in _comments(skeleton, top_only=True):
        text = text.replace(line, "")
    text = re.sub(r"\n{2,}", "\n", text).strip()
    enough = MIN_WORDS if HEURISTIC.search(text) else MIN_WORDS_WITHOUT_HEURISTIC
    return printable(text, MAX_CHARACTERS) if _word_count(text) >= enough else ""


def description_elsewhere(sources: Iterable[bytes], skeleton: str) -> str:
    """All of the student's own comments and docstrings, if one of them is a sentence about a heuristic."""
    given = set(_comments(skeleton))
    lines = [line for source in sources for line in _comments(decoded(source)) if line not in given]
    is_described = any(HEURISTIC.search(line) and _word_count(line) >= MIN_WORDS_ELSEWHERE for line in lines)
    return printable("\n".join(lines), MAX_CHARACTERS) if is_described else ""


def _word_count(text: str) -> int:
    return len(re.findall(r"[^\W\d]{2,}", text))


def _comments(source: str, top_only: bool = False) -> list[str]:
    """The lines of comments and docstrings. The top of a file ends at its first method or function."""
    lines: list[str] = []
    in_class = False
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(io.StringIO(source[:100_000], newline=None).readline):
            if token.string == "class":
                in_class = True
            if top_only and token.string == "def" and (in_class or lines):
                break
            is_docstring = token.type == tokenize.STRING and token.line.lstrip().startswith(token.string[:3])
            if is_docstring or token.type == tokenize.COMMENT:
                lines += [line.strip("#\"' \t") for line in token.string.splitlines()]
    return [line for line in lines if line and not FOR_TOOLS.match(line)]
