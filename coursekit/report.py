"""Writing a page about a student's own model. It is one file, which needs no network."""

from collections.abc import Collection, Iterable
from html import escape
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from coursekit.files import write_whole


def write_page(path: Path, template: str, **values: object) -> None:
    """`template` is a path in this package. It extends report.html."""
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    pages.filters["marking"] = _marking
    pages.filters["percent"] = "{:.1%}".format
    write_whole(path, pages.get_template(template).render(values))


def _marking(words: Iterable[str], marked: Collection[str]) -> Markup:
    escaped = {escape(word) for word in marked}
    all_words = escape(" ".join(words)).split()
    return Markup(" ".join([f"<mark>{word}</mark>" if word in escaped else word for word in all_words]))
