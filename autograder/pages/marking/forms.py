"""Reading what a marker typed."""

import math

from flask import request

from coursekit.console import CourseError

MAX_CHARACTERS = 20_000


def typed_text(name: str) -> str:
    text = request.form.get(name, "").replace("\r\n", "\n").strip()
    if len(text) > MAX_CHARACTERS:
        raise CourseError(f"a text can have at most {MAX_CHARACTERS:,} characters.")
    return text


def is_edited(name: str) -> bool:
    """Each field comes with what it held at first. One that is left alone must not undo another marker's change."""
    return f"was:{name}" in request.form and typed_text(name) != typed_text(f"was:{name}")


def typed_number(name: str, what: str, least: float, most: float) -> float | None:
    """None if the field is empty."""
    text = typed_text(name)
    if not text:
        return None
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        raise CourseError(f"{what} must be a number from {least:g} to {most:g}, and {text[:20]!r} is not.")
    return number


def seen() -> list[str]:
    """The ids of the changes that the marker's page showed."""
    return request.form.get("seen", "").split()
