"""Keys: plain data computed from `solutions/`, and cached by the hash of what it came from."""

from contextlib import closing, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import PurePosixPath
from typing import Any

import msgspec
from msgspec import Raw, Struct

from autograder.checks.part import Part
from autograder.checks.run import AnyRun, Run
from autograder.course.course import Course
from autograder.course.imports import code_version, imports_in, own_checks, part_modules
from autograder.course.key_makers import key_maker_folder, load_key_maker
from autograder.course.part_files import naming_the_line
from autograder.course.starter import Starter, load_starter
from autograder.findings import Failure
from autograder.sandbox.client import CutShort
from autograder.sandbox.sandbox import Sandbox
from coursekit import datasets
from coursekit.console import CourseError, warn
from coursekit.files import digest, write_whole

KEYS_KEPT = 3  # of each part, so that going back to an earlier reference costs no wait


class StoredKey(Struct):
    id: str
    public: Raw
    hidden: Raw  # nil in the students' bundle


@dataclass
class Key:
    id: str
    public: Any  # of the part's `public_key` type
    hidden: Any  # of its `hidden_key` type, or None

    def encode(self, with_hidden: bool) -> bytes:
        hidden = self.hidden if with_hidden else None
        return msgspec.msgpack.encode({"id": self.id, "public": self.public, "hidden": hidden})


class MissingPackages(CourseError):
    pass


def key_file(part: Part) -> str:
    """Where a bundle keeps the key."""
    return f"keys/{part.name}.key"


def load_key(course: Course, starter: Starter, sandbox: Sandbox) -> Key:
    """A part's key. Outside a bundle, it is made first if it is missing, damaged or out of date."""
    part = starter.part
    _require_packages(course, part)
    if not course.is_bundle:
        return _up_to_date(course, starter, sandbox)
    path = course.root / key_file(part)
    try:
        return _decode(part, path.read_bytes())
    except msgspec.DecodeError as error:
        raise CourseError(f"{path} is damaged.", remedy="Unpack the bundle again.") from error


def _decode(part: Part, content: bytes) -> Key:
    stored = msgspec.msgpack.decode(content, type=StoredKey)
    public: Any = msgspec.msgpack.decode(stored.public, type=part.public_key)
    hidden = msgspec.msgpack.decode(stored.hidden, type=part.hidden_key | None)
    return Key(stored.id, public, hidden)


def reference_files(course: Course, part: Part) -> dict[str, bytes]:
    """The reference solution as a submission: its answer files, and the modules beside them."""
    files = {}
    for name in part.files:
        for module in sorted(course.file(f"solutions/{name}").parent.glob("*.py")):
            files[str(PurePosixPath(name).with_name(module.name))] = module.read_bytes()
    for name in part.files:  # the course may have its own copy of one, and not of another
        files[name] = course.file(f"solutions/{name}").read_bytes()
    return files


def _require_packages(course: Course, part: Part) -> None:
    missing = [module for module in part.requires if not find_spec(module)]
    if missing:
        install = "Run install.py again" if course.is_bundle else f"Install this package with its [{part.extra}] extra"
        raise MissingPackages(
            f"{part.name} needs {', '.join(missing)}.",
            remedy=f"{install}, or leave the part out with --only.",
        )
    # Without one of these, an answer that rightly imports it would fail here and pass elsewhere.
    absent = [package.name for package in course.part_settings[part.name].packages if not find_spec(package.module)]
    if absent:
        remedy = (
            "Run install.py again."
            if course.is_bundle
            else f"Check the spelling, and run `pip install {' '.join(absent)}`."
        )
        raise MissingPackages(
            f"{part.name}.packages allows {', '.join(absent)}, which cannot be imported here.", remedy
        )


def _up_to_date(course: Course, starter: Starter, sandbox: Sandbox) -> Key:
    name = starter.part.name
    key_id = _hash_of_inputs(course, starter)
    path = course.state / "keys" / f"{name}-{key_id}.key"
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return _decode(starter.part, path.read_bytes())
    content = _make(course, starter, sandbox, key_id).encode(with_hidden=True)
    write_whole(path, content)
    oldest_first = sorted(path.parent.glob(f"{name}-*.key"), key=lambda key: key.stat().st_mtime)
    for stale in oldest_first[:-KEYS_KEPT]:
        stale.unlink(missing_ok=True)
    return _decode(starter.part, content)


def _hash_of_inputs(course: Course, starter: Starter) -> str:
    part = starter.part
    sources = list(reference_files(course, part).values())
    sources += [path.read_bytes() for path in sorted(key_maker_folder(course, part).glob("*.py"))]
    modules = part_modules(starter)
    for source in sources:
        modules |= imports_in(source.decode(errors="replace"))
    data: list[object] = [datasets.fetch(name) for name in course.datasets(part)]
    for key, path in course.own_data(part).items():
        if not path.exists():
            raise CourseError(f"{course.path}: {part.name}.{key}: {path} does not exist.")
        data.append(path)
    if part.data_from:
        [other] = course.select([part.data_from])
        data.append(_hash_of_inputs(course, load_starter(course, other)))
    return digest(
        code_version(modules), own_checks(part), course.id, course.options[part.name], *sources, starter.provided, *data
    )


def _make(course: Course, starter: Starter, sandbox: Sandbox, key_id: str) -> Key:
    part = starter.part
    warn(f"Making the key for {part.name}. This is done once.")
    workspace = part.workspace(reference_files(course, part) | starter.provided)
    reference: AnyRun = Run(workspace, course.settings.limits, sandbox, public=None)
    with closing(reference), naming_the_line(key_maker_folder(course, part)):
        try:
            public, hidden = load_key_maker(course, part).make_key(course, reference)
        except Failure as failure:
            detail = " ".join(failure.cause.example.split())
            raise CourseError(f"the reference solution of {part.name} fails: {failure}. {detail}") from failure
        except CutShort as cause:
            raise CourseError(f"the key of {part.name} cannot be made. {cause}") from cause
    return Key(key_id, public, hidden)
