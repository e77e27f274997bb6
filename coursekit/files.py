"""Writing files whole, and noticing when they change."""

import codecs
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

BLOCK_SIZE = 2**20  # bytes
WHITE_SPACE = b" \t\r\n"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to. It replaces `path` only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(4).hex()}.{path.name[-100:]}")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.filename in (None, str(draft)):  # as on a full disk
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file completely or not at all. Text is written as UTF-8."""
    if isinstance(content, str):
        content = content.encode("utf-8", "replace")
    with replacing(path) as draft:
        draft.write_bytes(content)


def write_if_changed(path: Path, content: bytes) -> None:
    """As `write_whole`, so that the file's date says when it last changed."""
    if not path.exists() or path.read_bytes() != content:
        write_whole(path, content)


def files_under(path: Path) -> list[Path]:
    """The file itself, or a folder's files without hidden ones and compiled Python."""
    if not path.is_dir():
        return [path]
    files = []
    for file in sorted(path.rglob("*")):
        names = file.relative_to(path).parts
        is_hidden = any(name.startswith(".") for name in names)
        if file.is_file() and not is_hidden and "__pycache__" not in names:
            files.append(file)
    return files


def digest(*inputs: object) -> str:
    """A short hash of all the inputs: the content of a Path's file or folder, bytes as they are, or else the repr."""
    combined = hashlib.sha256()
    for item in inputs:
        if isinstance(item, Path):
            for block in _names_and_contents(item):
                combined.update(block)
        else:
            content = item if isinstance(item, bytes) else repr(item).encode()
            combined.update(hashlib.sha256(content).digest())
    return combined.hexdigest()[:16]


def digest_of_texts(*texts: str) -> str:
    """As `digest`, but the same under every Python: the repr of an emoji depends on the version of Unicode."""
    return digest(*(text.encode(errors="replace") for text in texts))


def _names_and_contents(path: Path) -> Iterator[bytes]:
    """For each file under `path`, yield its relative name and then its content, a block at a time."""
    for file in files_under(path):
        yield os.fsencode(file.relative_to(path).as_posix())
        with file.open("rb") as stream:
            while block := stream.read(BLOCK_SIZE):
                yield block


def same_text(one: bytes, other: bytes | str) -> bool:
    """Whether two texts are equal apart from what an editor may change: white space and a byte-order mark."""
    if isinstance(other, str):
        other = other.encode()
    return _bare(one) == _bare(other)


def text_hash(text: bytes) -> str:
    """A short hash that is equal where `same_text` holds."""
    return hashlib.sha256(_bare(text)).hexdigest()[:16]


def _bare(text: bytes) -> bytes:
    return text.removeprefix(codecs.BOM_UTF8).translate(None, WHITE_SPACE)
