"""Listing zip and tar archives in memory, within limits."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import time
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.intake.entries import (
    MAX_DEPTH,
    TOO_DEEP,
    Entry,
    Refused,
    corpus_problem,
    refusing_damage,
    tidy,
)
from autograder.intake.exclusions import EMPTY, IS_LINK, OVER_LIMIT, UNREADABLE, UNSAFE_PATH, Exclusion

MAX_ARCHIVE_MB = 256  # of all archives in one submission
MAX_FILES = 50_000
MAX_NESTING = 4  # archives within archives
MAX_NAME = 255
ZIP_MEMBER_SIGNATURE = b"PK\x01\x02"
# How a compressed tar begins, and what opens it.
TAR_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
ZIP_IS_LOCKED = 1 << 0
ZIP_NAME_IS_UTF8 = 1 << 11
ZIP_DEFLATE64 = 9  # Windows uses it for large archives
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, ZIP_DEFLATE64)


class Unpacker:
    """Opens the archives in one submission, within its limits."""

    def __init__(self) -> None:
        self.bytes_left = MAX_ARCHIVE_MB << 20
        self.files_left = MAX_FILES

    def expand(self, entries: Iterable[Entry], nesting: int = 0) -> Iterator[Entry]:
        """The entries, with each archive standing as a folder of the same name."""
        for entry in entries:
            if not entry.is_archive:
                yield entry
                continue
            if nesting >= MAX_NESTING:
                yield entry.sealed(Exclusion(OVER_LIMIT, f"is more than {MAX_NESTING} archives deep"))
                continue
            try:
                members = self.open(entry)
            except Refused as refusal:
                yield entry.sealed(refusal.exclusion)
                continue
            inside = [_inside(entry, member) for member in members] or [entry.set_aside(EMPTY)]
            yield from self.expand(inside, nesting + 1)

    def open(self, archive: Entry) -> list[Entry]:
        self._spend(size=archive.size)
        content = archive.read()
        with refusing_damage():
            if archive.path.suffix.lower() == ".zip":
                self._spend(files=content.count(ZIP_MEMBER_SIGNATURE))  # counted before any is parsed
                return list_zip(io.BytesIO(content))
            for signature, opener in TAR_COMPRESSIONS.items():
                if content.startswith(signature):
                    content = opener(io.BytesIO(content)).read(self.bytes_left + 1)
                    self.bytes_left -= len(content)  # what was inflated counts, even if it is then refused
                    self._spend()
            members = list(_list_tar(content))
        self._spend(files=len(members))
        return tidy(members)

    def _spend(self, size: int = 0, files: int = 0) -> None:
        if size > self.bytes_left or files > self.files_left:
            raise Refused(f"is past the limit of {MAX_ARCHIVE_MB} MB and {MAX_FILES} files in archives")
        self.bytes_left -= size
        self.files_left -= files


def _inside(archive: Entry, member: Entry) -> Entry:
    origin = f"{archive.origin}/{member.path}" if archive.origin else ""
    return replace(member, path=archive.path / member.path, attempt=archive.attempt, origin=origin)


def list_zip(source: Path | io.BytesIO) -> list[Entry]:
    archive = zipfile.ZipFile(source)  # stays open while its entries are alive
    corpora = _corpora(archive.namelist())
    entries = list(corpora.values())
    for member in archive.infolist():
        if _folder_of(member.filename) in corpora:
            continue
        name = member.filename
        if not member.flag_bits & ZIP_NAME_IS_UTF8:
            with suppress(UnicodeError):  # macOS and Info-ZIP write UTF-8 without saying so
                name = name.encode("cp437").decode()
        if name.endswith(("/", "\\")):
            entries += _member(f"{name}*", 0, bytes, EMPTY)
            continue
        problem = IS_LINK if stat.S_ISLNK(member.external_attr >> 16) else None
        modified_at = time.mktime((*member.date_time, 0, 0, -1))
        for entry in _member(name, member.file_size, partial(_read_zipped, archive, member), problem, modified_at):
            if member.flag_bits & ZIP_IS_LOCKED:
                entry = entry.sealed(Exclusion(UNREADABLE, "is locked with a password"))
            elif member.compress_type not in ZIP_METHODS:
                entry = entry.sealed(Exclusion(UNREADABLE, "is compressed in an unusual way"))
            entries.append(entry)
    return tidy(entries)


def _corpora(names: Iterable[str]) -> dict[str, Entry]:
    """One entry for each folder of a corpus. Many students hand in thousands of reviews, which are slow to list."""
    corpora = {}
    for folder, count in Counter(map(_folder_of, names)).items():
        problem = corpus_problem(folder, count)
        if problem:
            [corpora[folder]] = _member(f"{folder}/*", 0, bytes, problem)
    return corpora


def _folder_of(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[0]


def _read_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Never more than the member claims to hold."""
    if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with archive.open(member) as stream:
            return stream.read(member.file_size)

    # zipfile lacks Deflate64, and would inflate a bzip2 bomb whole. So it is asked only for the compressed bytes.
    as_stored = zipfile.ZipInfo(member.orig_filename)
    as_stored.header_offset = member.header_offset
    as_stored.file_size = as_stored.compress_size = member.compress_size
    compressed = archive.read(as_stored)
    if member.compress_type == zipfile.ZIP_BZIP2:
        content = bz2.BZ2Decompressor().decompress(compressed, member.file_size)
    else:
        content = _inflate64(compressed, member.file_size)
    if zlib.crc32(content) != member.CRC:
        raise ValueError("its checksum is wrong")
    return content


def _inflate64(compressed: bytes, size: int) -> bytes:
    from stream_inflate import stream_inflate64  # here, since few uploads need it

    inflate, _, _ = stream_inflate64()
    content = bytearray()
    for chunk in inflate([compressed]):
        content += chunk
        if len(content) >= size:
            break
    return bytes(content[:size])


def _list_tar(content: bytes) -> Iterator[Entry]:
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        members = list(islice(archive, MAX_FILES + 1))
        if len(members) > MAX_FILES:
            raise ValueError(f"it holds more than {MAX_FILES} files")
        corpora = _corpora(member.name for member in members)
        yield from corpora.values()
        for member in members:
            if _folder_of(member.name) in corpora:
                continue
            if member.isdir():
                yield from _member(f"{member.name}/*", 0, bytes, EMPTY)
                continue
            data = memoryview(content)[member.offset_data : member.offset_data + member.size]
            problem = None if member.isfile() and not member.issparse() else IS_LINK
            yield from _member(member.name, member.size, data.tobytes, problem, member.mtime)


def _member(
    name: str, size: int, reader: Callable[[], bytes], problem: Exclusion | None, modified_at: float = 0
) -> Iterator[Entry]:
    """The member under a safe path, or nothing if it has no name."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    is_absolute = re.match(r"[/\\]|[A-Za-z]:[/\\]", name)
    if is_absolute or ".." in parts:
        parts = [part for part in parts if part != ".."][-1:]
        problem = Exclusion(UNSAFE_PATH, "has a path that leads out of the archive")
    if any(len(part) > MAX_NAME for part in parts):
        parts = [part[:MAX_NAME] for part in parts]
        problem = Exclusion(UNSAFE_PATH, "has too long a name")
    if len(parts) > MAX_DEPTH:
        parts = parts[:MAX_DEPTH]
        problem = TOO_DEEP
    if parts and parts != ["*"]:
        yield Entry(PurePosixPath(*parts), size, reader, problem=problem, modified_at=modified_at)
