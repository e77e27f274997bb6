"""Seeded property tests of the two readers that a submission can feed: the worker protocol, and archives."""

import gzip
import io
import tarfile
import tracemalloc
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.commands import zipped

from autograder.findings import Failure
from autograder.intake import archives
from autograder.intake.archives import Unpacker
from autograder.intake.entries import Entry, Refused
from autograder.parts.nb.mistakes import MISTAKES
from autograder.parts.nb.protocol import ProbeAnswers
from autograder.sandbox.client import decode, read_frame
from autograder.sandbox.errors import explain
from autograder.sandbox.inside.serve import encode
from autograder.sandbox.protocol import Frame, Raised, Reply

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["value", "error", "answers", "remarks", "type"]), inner)
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(st.binary() | JSON.map(encode) | st.builds(lambda value: encode({"value": value}), JSON))
@example(b'{"value":' + b"[" * 100_000)
@example(b'{"value": {"answers": [NaN], "remarks": {}}}')
@example(b'{"output": "\xff\\ud800"}')
def test_a_reply_is_typed_data_or_the_students_failure(body):
    for stream in (body, len(body).to_bytes(4, "big") + body):
        with suppress(Failure):
            answers = decode(decode(read_frame(io.BytesIO(stream)) or b"", Reply).value, ProbeAnswers)
            assert all(isinstance(own, str) for own in answers.answers)


@given(
    st.builds(
        Raised,
        st.text(),
        st.text(),
        st.lists(st.builds(Frame, st.text(), st.integers(), st.text(), st.text())),
        st.text() | st.sampled_from(["missing-file", *(mistake.id for mistake in MISTAKES)]),
        st.dictionaries(st.sampled_from(["file", "name", "returned"]), st.text()),
    )
)
def test_an_error_is_always_short_and_cannot_drive_a_terminal(raised):
    found = explain(raised, MISTAKES, ["numpy"])
    assert found.kind == "error" and len(found.example) < 6000
    assert "\x1b" not in found.title + found.help + found.example


def listed(name, content):
    return list(Unpacker().expand([Entry(PurePosixPath(name), len(content), lambda: content)]))


def tarred(files, kind=tarfile.REGTYPE):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.type, member.linkname = len(data), kind, "/etc/hostname"
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


FILES = {"a/NaiveBayes.py": b"print(1)\n" * 20, "b.zip": zipped({"c.py": "x"})}
SAMPLES = {"x.zip": zipped(FILES), "x.tar": tarred(FILES)[:3072], "x.tgz": gzip.compress(tarred(FILES))}
SAMPLES["bzip2.zip"] = zipped(FILES, zipfile.ZIP_BZIP2)


@settings(max_examples=400)
@given(
    st.sampled_from(list(SAMPLES)),
    st.lists(st.tuples(st.integers(0, 3071), st.integers(0, 255)), max_size=6),
    st.integers(0, 40),
)
def test_a_damaged_archive_is_read_or_refused(name, changes, cut):
    content = bytearray(SAMPLES[name])
    for position, value in changes:
        content[position % len(content)] = value
    for entry in listed(name, bytes(content[: len(content) - cut])):
        assert entry.path.parts[0] == name
        with suppress(Refused):
            assert len(entry.read()) <= max(entry.size, 0)


@given(
    st.lists(st.sampled_from(["..", ".", "", "a", "C:", "\\", "x.py"]), min_size=1, max_size=40)
    .map("/".join)
    .filter(bool)
)
def test_no_name_leads_out(name):
    for entry in listed("x.zip", zipped({name: "x"})) + listed("x.tar", tarred({name: b"x"})):
        assert ".." not in entry.path.parts and not entry.path.is_absolute()


def test_a_bzip2_bomb_is_inflated_no_further_than_it_claims():
    content = bytearray(zipped({"a.py": bytes(20 << 20)}, zipfile.ZIP_BZIP2))
    size_field = content.rindex(b"PK\x01\x02") + 24
    content[size_field : size_field + 4] = (100).to_bytes(4, "little")
    [entry] = listed("x.zip", bytes(content))
    tracemalloc.start()
    with pytest.raises(Refused, match="checksum"):
        entry.read()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10 << 20


def test_links_are_not_followed():
    link = zipfile.ZipInfo("NaiveBayes.py")
    link.external_attr = 0o120777 << 16
    entries = listed("x.zip", zipped({link: "/etc/hostname"})) + listed("x.tar", tarred({"a.py": b""}, tarfile.SYMTYPE))
    assert [entry.problem.code for entry in entries] == ["link", "link"]


@pytest.mark.parametrize("excess", ["nesting", "files", "size", "inflated"])
def test_limits_are_named(excess, monkeypatch):
    monkeypatch.setattr(archives, "MAX_ARCHIVE_MB", 1)
    monkeypatch.setattr(archives, "MAX_FILES", 50)
    content = zipped({"a.py": "x"})
    for _ in range(9):
        content = zipped({"x.zip": content})
    name, content = {
        "nesting": ("x.zip", content),
        "files": ("x.zip", zipped({str(number): "" for number in range(51)})),
        "size": ("x.zip", zipped({"inner.zip": bytes(2 << 20)})),
        "inflated": ("x.tgz", gzip.compress(bytes(2 << 20))),
    }[excess]
    [entry] = listed(name, content)
    assert ("archives deep" if excess == "nesting" else "past the limit") in entry.problem.message
