"""Each part's result, kept by a hash of what it came from, so that no work is graded twice."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from autograder.grading.results import UNGRADED, PartResult
from coursekit.files import write_whole


class Cache:
    """Results are looked for in all the folders, and written to the first. With no folders, nothing is kept."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self.folders = folders

    def get(self, name: str) -> PartResult | None:
        for folder in self.folders:
            with suppress(OSError, msgspec.DecodeError):
                result = msgspec.json.decode((folder / f"{name}.json").read_bytes(), type=PartResult)
                if name.endswith(f"-{result.inputs}"):  # or else the file is damaged
                    break
        else:
            return None
        if folder != self.folders[0]:  # so that the shards need not be named again
            self.put(name, result)
        return result

    def put(self, name: str, result: PartResult) -> None:
        if self.folders and result.status not in UNGRADED:
            write_whole(self.folders[0] / f"{name}.json", msgspec.json.encode(result))


class StudentsCache(Cache):
    """For `check`. It keeps the latest few, and none with an error, which may be mended outside the answer."""

    KEPT = 40

    def put(self, name: str, result: PartResult) -> None:
        if result.status == "ok":
            super().put(name, result)
            oldest_first = sorted(self.folders[0].glob("*.json"), key=lambda path: path.stat().st_mtime)
            for path in oldest_first[: -self.KEPT]:
                path.unlink(missing_ok=True)
