"""The part of a cache key that describes the Python environment in which an answer runs."""

import sys
from collections.abc import Iterable
from importlib import metadata
from importlib.util import find_spec

from autograder.checks.part import Part
from autograder.course.course import Course


def describe_runtime(course: Course, parts: Iterable[Part]) -> list[str]:
    """Return the version of Python, and that of each package that answers to `parts` may import.

    No package is imported. The result holds no path, so machines with the same versions share cached results.
    """
    distribution_names: dict[str, str] = {}  # by module name
    for part in parts:
        distribution_names |= {module: module for module in part.requires}
        distribution_names |= {package.module: package.name for package in course.part_settings[part.name].packages}
    python_version = ".".join(map(str, sys.version_info[:3]))
    packages = [f"{module} {_get_version(module, name)}" for module, name in sorted(distribution_names.items())]
    return [f"{sys.implementation.name} {python_version}", *packages]


def _get_version(module: str, distribution_name: str) -> str:
    if find_spec(module) is None:
        return "missing"
    try:
        return metadata.version(distribution_name)
    except metadata.PackageNotFoundError:
        return "unversioned"
