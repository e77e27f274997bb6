"""`autograder data`: downloading, verifying and listing data sets."""

from pathlib import Path

from coursekit import datasets
from coursekit.console import CourseError


def fetch_or_list(names: list[str]) -> None:
    """Download the named sets. With no name, say which are on this machine."""
    for name in names:
        if name.lower() not in datasets.DATASETS:
            raise CourseError(f"there is no data set named {name!r}. The sets are {', '.join(datasets.DATASETS)}.")
    for name in map(str.lower, names or datasets.DATASETS):
        path = datasets.fetch(name) if names else datasets.find(name)
        print(f"{name:13} {_state(name, path)}")
        print(f"{'':13} {datasets.DATASETS[name].credit}")


def _state(name: str, path: Path | None) -> str:
    if path is None:
        return f"not here: run `autograder data {name}`"
    if datasets.verify(name, path):
        return f"{path} (verified)"
    return f"{path} (a local form or sample, with no checksum)"
