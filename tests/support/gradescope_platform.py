"""A test double of Gradescope: its rules for results.json, and a Python for setup.sh to download."""

import json
import math
import platform
import sys
import sysconfig
import tarfile
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

MAX_OUTPUT_CHARACTERS = 100_000
PYTHON_VERSION = sysconfig.get_python_version()
UNUSED_IN_STDLIB = {"site-packages", "test", "idlelib", "tkinter", "__pycache__"}

Visibility = Literal["visible", "hidden", "after_due_date", "after_published"]
Format = Literal["text", "html", "simple_format", "md", "ansi"]


class ResultEntry(Struct, forbid_unknown_fields=True):
    score: float | UnsetType = UNSET
    max_score: float | UnsetType = UNSET
    status: Literal["passed", "failed"] | UnsetType = UNSET
    name: str = ""
    name_format: Format = "text"
    number: str = ""
    output: str = ""
    output_format: Format = "text"
    tags: list[str] = []
    visibility: Visibility | UnsetType = UNSET
    extra_data: dict[str, Any] = {}


class LeaderboardEntry(Struct, forbid_unknown_fields=True):
    name: str
    value: float | str
    order: Literal["asc", "desc"] = "desc"


class Results(Struct, forbid_unknown_fields=True):
    score: float | UnsetType = UNSET
    execution_time: float = 0
    output: str = ""
    output_format: Format = "simple_format"
    test_output_format: Format = "text"
    test_name_format: Format = "text"
    visibility: Visibility = "visible"
    stdout_visibility: Visibility = "hidden"
    extra_data: dict[str, Any] = {}
    tests: list[ResultEntry] = []
    leaderboard: list[LeaderboardEntry] = []


def read_results(path):
    """Return the content of `path`. Raise unless it follows Gradescope's specification and no output would be cut."""
    results = msgspec.json.decode(path.read_bytes(), type=Results)
    if results.score is UNSET and (not results.tests or any(test.score is UNSET for test in results.tests)):
        raise ValueError("a score is required at the top level or on every test")
    if any(len(entry.output) > MAX_OUTPUT_CHARACTERS for entry in (results, *results.tests)):
        raise ValueError(f"an output exceeds {MAX_OUTPUT_CHARACTERS} characters")
    return json.loads(path.read_bytes())


def compute_published_score(results, manual_scores):
    """The top-level score overrides the tests' sum, and the manual questions are added to it."""
    autograder_score = results.get("score", math.fsum(test.get("score", 0) for test in results["tests"]))
    return round(autograder_score + sum(manual_scores), 2)


def make_uv_environment(directory, has_python):
    """Return variables with which uv's only download is a copy of this Python, or with which it has none."""
    downloads = {}
    if has_python:
        major, minor, patch = sys.version_info[:3]
        downloads[f"cpython-{major}.{minor}.{patch}-linux-{platform.machine()}-gnu"] = {
            "name": "cpython",
            "arch": {"family": platform.machine(), "variant": None},
            "os": "linux",
            "libc": "gnu",
            "major": major,
            "minor": minor,
            "patch": patch,
            "url": _archive_python(directory / "python.tar.gz").as_uri(),
        }
    index_path = directory / "downloads.json"
    index_path.write_text(json.dumps(downloads))
    return {
        "UV_PYTHON_DOWNLOADS_JSON_URL": str(index_path),
        "UV_PYTHON_PREFERENCE": "only-managed",
        "UV_CACHE_DIR": str(directory / "uv-cache"),
    }


def _archive_python(path):
    def filter_member(member):
        name = Path(member.name).name
        return None if name in UNUSED_IN_STDLIB or name.endswith(".a") else member

    prefix = Path(sys.base_prefix).resolve()
    name = f"python{PYTHON_VERSION}"
    with tarfile.open(path, "w:gz", compresslevel=0) as archive:
        for source in (prefix / "bin" / name, prefix / "lib" / name, *prefix.glob("lib/*.so*")):
            archive.add(source, Path("python", source.relative_to(prefix)), filter=filter_member)
    return path
