"""Imports run one way, with no cycle, and the grader starts without the extras."""

import ast

import pytest
from importlinter.cli import lint_imports
from support.commands import ROOT, run

# These folders are not packages, so the layers in pyproject.toml cannot cover them.
MAY_IMPORT = {
    "NB": {"coursekit"},
    "RNN": {"coursekit"},
    "labs": {"coursekit"},
    "examples": {"coursekit"},
    "extras": {"coursekit", "autograder"},
    "solutions/NB": {"coursekit"},
    "solutions/RNN": {"coursekit"},
    "solutions/labs": {"coursekit"},
    "solutions/parts": {"coursekit", "autograder"},
    "coursekit": {"coursekit"},
    "autograder": {"coursekit", "autograder"},
}
OURS = {"coursekit", "autograder", "NB", "RNN", "labs", "solutions", "examples", "tests", "benchmarks"}


def imported_modules(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def modules_loaded_by(code):
    return set(run("-c", f"import sys\n{code}\nprint(*sys.modules)", cwd=ROOT).stdout.split())


def test_the_layers_hold():
    assert lint_imports(config_filename=str(ROOT / "pyproject.toml"), no_cache=True) == 0


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_between_the_top_folders_run_one_way(folder):
    files = list((ROOT / folder).rglob("*.py"))
    assert files
    for file in files:
        packages = {module.partition(".")[0] for module in imported_modules(file)}
        assert packages & OURS <= MAY_IMPORT[folder], file


def test_an_added_part_uses_only_the_documented_interface():
    for file in ROOT.glob("extras/**/*.py"):
        assert {name for name in imported_modules(file) if name.startswith("autograder")} <= {"autograder.authoring"}


def test_no_key_maker_imports_another_part():
    for file in ROOT.glob("solutions/parts/*/*.py"):
        parts = {module.split(".")[2] for module in imported_modules(file) if module.startswith("autograder.parts.")}
        assert parts <= {file.parent.name}, file


def test_the_grader_loads_no_extra_and_no_code_of_a_worker():
    loaded = modules_loaded_by("import autograder.commands.staff.grade as g; g.Course.find(None)")
    assert not {"torch", "nltk", "transformers", "matplotlib"} & loaded
    assert not [module for module in loaded if module.endswith((".worker", ".inside"))]


def test_help_loads_no_part():
    assert not {"numpy", "autograder.parts"} & modules_loaded_by("import autograder.cli")
