"""A student's documents. A PDF or a picture is drawn again as images, so that no browser ever opens the file."""

import subprocess
import sys
import tempfile
import threading
from functools import lru_cache
from pathlib import Path, PurePosixPath

import msgspec
from flask import Blueprint, Response, abort, send_file, url_for

from autograder.findings import printable
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.gradebook.upload_index import Document
from autograder.intake.entries import Entry
from autograder.pages.html import templates
from autograder.pages.marking.document_text import extract_text
from autograder.pages.marking.page_images import INDEX, PICTURE_SUFFIXES, Drawn
from autograder.pages.marking.site import site
from coursekit.files import digest, write_whole

pages = Blueprint("documents", __name__, url_prefix="/documents/<string(length=16):files>/<string(length=16):name>")
DRAWING_SECONDS = 30
MAX_CHARACTERS = 100_000  # of a text file that are shown
# Any other file is downloaded as .txt, so that opening it runs nothing.
DOWNLOAD_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".ods", ".odp", ".pages", ".pptx", ".xlsx", *PICTURE_SUFFIXES)
one_at_a_time = threading.Lock()


def is_drawable(document: Document) -> bool:
    return PurePosixPath(document.path).suffix.lower() in (".pdf", *PICTURE_SUFFIXES)


def text_of(document: Document) -> str | None:
    """Return None if it has no text that can be shown."""
    text = None if is_drawable(document) else extract_text(document, _entry(document.files, document.hash))
    if text is None:
        return None
    ending = "\n[The rest is in the download.]" if len(text) > MAX_CHARACTERS else ""
    return printable(text, MAX_CHARACTERS) + ending


@pages.get("/download")
def download(files: str, name: str) -> Response:
    """Under a name of ours, which gives away no student."""
    entry = _entry(files, name)
    suffix = entry.path.suffix.lower() if entry.path.suffix.lower() in DOWNLOAD_SUFFIXES else ".txt"
    headers = {"Content-Disposition": f'attachment; filename="document-{name[:6]}{suffix}"'}
    return Response(entry.read(), mimetype="application/octet-stream", headers=headers)


@pages.get("/pages")
def all_pages(files: str, name: str) -> str:
    """A piece of a page, which is fetched after the rest is shown."""
    drawn = _drawn(files, name)
    addresses = [url_for(".one_page", files=files, name=name, number=number) for number in range(len(drawn.texts))]
    return templates().get_template("marking/page_images.html").render(drawn=drawn, addresses=addresses)


@pages.get("/<int:number>.png")
def one_page(files: str, name: str, number: int) -> Response:
    if number >= len(_drawn(files, name).texts):
        abort(404, "There is no such page.")
    return send_file(_cache(name) / f"{number}.png")


def _entry(files: str, name: str) -> Entry:
    try:
        return _load_entries_by_hash(site().session.directory, files)[name]
    except (KeyError, FileNotFoundError):
        abort(404, "There is no such document.")


@lru_cache(maxsize=2)  # a page asks for each document of one upload in turn
def _load_entries_by_hash(directory: ResultsDirectory, files: str) -> dict[str, Entry]:
    entries = directory.load_entries(files)
    if entries is None:
        raise FileNotFoundError(files)  # so that it is not cached
    return {digest(entry.read()): entry for entry in entries}


def _cache(name: str) -> Path:
    return site().session.directory.cache / "documents" / digest(name)


def _drawn(files: str, name: str) -> Drawn:
    index = _cache(name) / INDEX
    if not index.exists():
        with one_at_a_time:
            if not index.exists():
                _draw(_entry(files, name), index)
    return msgspec.json.decode(index.read_bytes(), type=Drawn)


def _draw(entry: Entry, index: Path) -> None:
    """In another process, since a damaged file can crash or hang the library."""
    command = [
        sys.executable,
        "-m",
        "autograder.pages.marking.page_images",
        str(index.parent),
        entry.path.suffix.lower(),
    ]
    with tempfile.TemporaryDirectory() as empty:  # so that no module in the working folder is imported
        try:
            subprocess.run(
                command, input=entry.read(), cwd=empty, capture_output=True, timeout=DRAWING_SECONDS, check=True
            )
        except subprocess.SubprocessError:
            write_whole(index, msgspec.json.encode(Drawn(texts=[], count=0)))
