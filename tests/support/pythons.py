"""Other Python versions, and uv, for the tests of installation."""

import os
import shutil
import subprocess
import sys

import pytest

from autograder.bundles.requirements import get_minimum_python_version
from support.commands import ROOT, run

STAFF_VERSION = (ROOT / ".python-version").read_text().strip()
MINIMUM_VERSION = get_minimum_python_version()
LATEST_VERSION = "3.15"


def find_python(version):
    """Return the executable of Python `version`, such as "3.13". Skip the test if there is none on the PATH."""
    command = shutil.which(f"python{version}")
    if command:
        # A pyenv shim runs only the selected version.
        environment = os.environ | {"PYENV_VERSION": version}
        arguments = [command, "-c", "import sys; print(sys.executable)"]
        process = subprocess.run(arguments, env=environment, capture_output=True, text=True)
        if process.returncode == 0:
            return process.stdout.strip()
    pytest.skip(f"needs python{version} on the PATH")


def run_uv_pip(*arguments, **options):
    """Run `uv pip` with `arguments`, and return its standard output."""
    return run("-m", "uv", "pip", *arguments, "--quiet", "--python", sys.executable, **options).stdout
