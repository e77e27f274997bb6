"""Turning the bytes of a file that a person saved into text."""

from collections.abc import Iterable
from itertools import islice

# What Excel and Notepad write. With more to choose from, a short list of names is often misread.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
LINES_EXAMINED = 1000


def encoding_of(lines: Iterable[bytes]) -> str:
    """The encoding of a file with these lines."""
    # Plain ASCII says nothing, and the one accent in a large file may come last.
    with_accents = (line for line in lines if not line.isascii())
    evidence = b"".join(islice(with_accents, LINES_EXAMINED))
    if not evidence:
        return "utf-8"
    import chardet  # here, since most files never need it

    return chardet.detect(evidence, include_encodings=ENCODINGS, max_bytes=len(evidence))["encoding"] or "utf-8"


def decoded(content: bytes) -> str:
    return content.decode(encoding_of([content]), "replace")
