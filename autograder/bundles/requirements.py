"""The Python version and the packages that a bundle or the container installs, read from pyproject.toml."""

import sys
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from typing import Any, Literal

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder.checks.part import Part
from autograder.course.course import Course
from autograder.course.layout import PYPROJECT, TEMPLATE
from autograder.course.packages import Package
from coursekit.console import CourseError

# The extra that holds the grader's own dependencies.
type BaseExtra = Literal["student", "gradescope", "staff"]


@cache
def read_project_table() -> dict[str, Any]:
    """Return the `[project]` table of this package's pyproject.toml."""
    return tomllib.loads((TEMPLATE / PYPROJECT).read_text(encoding="utf-8"))["project"]


def get_grading_python_version() -> str:
    """Return MAJOR.MINOR of the running Python, which the container and Gradescope must also run."""
    return f"{sys.version_info.major}.{sys.version_info.minor}"


def get_minimum_python_version() -> str:
    """Return MAJOR.MINOR from `requires-python`."""
    return read_project_table()["requires-python"].removeprefix(">=")


def build_requirement_files(course: Course, parts: list[Part], base_extra: BaseExtra) -> dict[str, bytes]:
    """Return the requirement files for `parts` by name, in order of installation. An empty file is omitted.

    requirements.txt:          `base_extra`, and the packages of the parts that do not need PyTorch.
    torch.txt:                 PyTorch and its index.
    with-torch.txt:            the other parts' packages. Before torch.txt, they would install PyPI's CUDA build.
    requirements-optional.txt: packages that the parts work without. Only students get it.
    """
    torch_parts = [part for part in parts if "torch" in (*part.requires, *part.packages)]
    other_parts = [part for part in parts if part not in torch_parts]
    base = _merge_requirements([*_expand_extra(base_extra), *_list_part_requirements(course, other_parts)])
    lines_by_file = {"requirements.txt": base}
    if torch_parts:
        with_torch = _merge_requirements(_list_part_requirements(course, torch_parts))
        lines_by_file["torch.txt"] = _list_torch_lines(course, torch_parts)
        lines_by_file["with-torch.txt"] = [line for line in with_torch if line not in base]
    if base_extra == "student":
        lines_by_file["requirements-optional.txt"] = _merge_requirements(_list_optional_requirements(parts))
    return {name: "".join(f"{line}\n" for line in lines).encode() for name, lines in lines_by_file.items() if lines}


def _expand_extra(extra: str) -> Iterator[Requirement]:
    """Yield the requirements of `extra`, and those of the extras that it includes."""
    project = read_project_table()
    for requirement in map(Requirement, project["optional-dependencies"][extra]):
        if requirement.name == project["name"]:
            for included_extra in requirement.extras:
                yield from _expand_extra(included_extra)
        else:
            yield requirement


def _list_part_requirements(course: Course, parts: list[Part]) -> Iterator[Requirement]:
    """Yield the requirements of each part's extra, and the packages that its answers may import."""
    for part in parts:
        if part.extra:
            yield from _expand_extra(part.extra)
        for package in course.part_settings[part.name].packages:
            _require_distribution(package, part)
            try:
                yield Requirement(package.name + package.versions)
            except InvalidRequirement as error:
                raise CourseError(
                    f"{part.name}.packages: {package.name}{package.versions} is not a requirement that pip accepts."
                ) from error


def _list_optional_requirements(parts: list[Part]) -> Iterator[Requirement]:
    for part in parts:
        if (extra := f"{part.extra}-optional") in read_project_table()["optional-dependencies"]:
            yield from _expand_extra(extra)


def _merge_requirements(requirements: Iterable[Requirement]) -> list[str]:
    """Return one sorted line for each package and marker, with the intersection of its version specifiers."""
    merged: dict[tuple[str, str], Requirement] = {}
    for requirement in requirements:
        key = (canonicalize_name(requirement.name), str(requirement.marker))
        merged.setdefault(key, requirement).specifier &= requirement.specifier
    return sorted(map(str, merged.values()))


def _list_torch_lines(course: Course, parts: list[Part]) -> list[str]:
    """Return the lines of torch.txt. The version is at most the one installed here, which graded the reference."""
    # `rnn` has the lower bound, also for a part that has no extra and only allows the package.
    requirements = [*_expand_extra("rnn"), *_list_part_requirements(course, parts)]
    if find_spec("torch"):
        requirements.append(Requirement(f"torch<={metadata.version('torch').partition('+')[0]}"))
    lines = _merge_requirements(requirement for requirement in requirements if requirement.name == "torch")
    index_url = course.settings.install.torch_index
    return [f"--index-url {index_url}", *lines] if index_url else lines


def _require_distribution(package: Package, part: Part) -> None:
    """Raise CourseError if `package.name` is only a module's name, for which pip may install an unrelated package."""
    if find_spec(package.module) and not any(metadata.distributions(name=package.name)):
        raise CourseError(
            f"{part.name}.packages: pip has no {package.name} here. Write it as NAME-IN-PIP:{package.module}."
        )
