"""The options that say how to read a user's CSV file."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter


def _check_encoding(_type: object, name: str | None) -> None:
    if name is None:
        return
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"No encoding is called {name!r}.") from None


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    text_column: str | None = None
    """The header of the column that holds the text."""

    encoding: Annotated[str | None, Parameter(validator=_check_encoding)] = None
    """The encoding of your file, such as latin-1. UTF-8, UTF-16 and Windows-1252 are recognised."""
