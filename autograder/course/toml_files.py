"""Reading TOML that people edit, with errors that name the key."""

import tomllib
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from coursekit.console import CourseError
from coursekit.decoding import decoded

Amount = Annotated[float, Meta(ge=0, le=1e6)]
Moment = Annotated[datetime, Meta(tz=True)]


class Table(Struct, forbid_unknown_fields=True, frozen=True):
    """A table in which a misspelt key is an error."""


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decoded(path.read_bytes()))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CourseError(f"{path} is not valid TOML: {error}") from error


def convert[T](value: object, expected: type[T] | Any, path: Path, where: str = "") -> T:
    """Check the value of the key `where` against a type."""
    try:
        return msgspec.convert(value, expected)
    except msgspec.ValidationError as error:
        problem, _, inner_key = str(error).partition(" - at `$")
        problem = problem.replace("Object contains unknown field", "unknown key").replace("Object missing", "missing")
        if "timezone component" in problem or "datetime" in problem:
            problem = "write a date, a time and an offset from UTC, as in 2027-02-15T23:59:00-05:00"
            problem += ". With `timezone` in course.toml, the offset is optional."
        key = (where + inner_key.rstrip("`")).lstrip(".")
        raise CourseError(f"{path}: {key}: {problem}" if key else f"{path}: {problem}") from error


def merged(defaults: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """The defaults with the changes laid over them, table by table."""
    table = defaults | changes
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(defaults.get(key), dict):
            table[key] = merged(defaults[key], value)
    return table
