"""The Makefile's choice of Python."""

import os
import shutil
import subprocess
import sys

import pytest
from support.commands import ROOT, write_files
from support.pythons import MINIMUM_VERSION

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="needs make")
# Runs the code after `-c` as Python 3.12 would.
OLD_PYTHON = f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 12, 9)\nexec(sys.argv[2])\n"


@pytest.fixture
def checkout(tmp_path):
    names = ("Makefile", "pyproject.toml", "requirements.txt", ".python-version")
    return write_files(tmp_path, {name: (ROOT / name).read_bytes() for name in names})


def run_failing_make(checkout, *arguments):
    """Return the first line of standard error. The variables of an enclosing `make test` are not passed on."""
    process = subprocess.run(
        ["make", *arguments], cwd=checkout, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True
    )
    assert process.returncode
    assert "pip" not in process.stdout
    return process.stderr.splitlines()[0]


@pytest.mark.parametrize("target", ["setup", "demo"])
def test_the_version_in_the_version_file_is_required(checkout, target):
    write_files(checkout, {".python-version": "3.99\n"})
    assert "python3.99 is missing" in run_failing_make(checkout, target)
    assert not (checkout / ".venv").exists()


@pytest.mark.parametrize("target", ["setup", "demo"])
def test_an_unsupported_python_is_refused(checkout, target):
    write_files(checkout, {"python3": OLD_PYTHON})
    (checkout / "python3").chmod(0o755)
    assert f"older than Python {MINIMUM_VERSION}" in run_failing_make(checkout, target, "PYTHON=./python3")
    assert not (checkout / ".venv").exists()


def test_an_environment_of_an_unsupported_python_is_refused(checkout):
    write_files(checkout, {".venv/pyvenv.cfg": "", ".venv/bin/python": OLD_PYTHON})
    (checkout / ".venv/bin/python").chmod(0o755)
    assert "Delete .venv" in run_failing_make(checkout, "demo")
