"""Puts the default course inside the wheel. An editable install reads it from the checkout."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class DefaultCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        layout = runpy.run_path(str(root / "autograder/course/layout.py"))
        for name in layout["template_files"](root):
            build_data["force_include"][str(root / name)] = f"autograder/template/{name.as_posix()}"
