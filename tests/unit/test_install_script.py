"""A bundle's install.py, with mocks of pip and venv."""

import runpy
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from support.commands import PARTS, ROOT, write_files

from autograder.bundles import build, code
from autograder.course.course import Course


class InstallHarness:
    """Runs install.py in `directory`. As with pip, a command installs nothing if one requirement is unavailable."""

    def __init__(self, directory, monkeypatch):
        self.directory = directory
        self.monkeypatch = monkeypatch
        self.unavailable = ()
        self.commands = []
        self.installed = []
        self.create_venv = Mock()
        parts = [PARTS[name] for name in ("nb", "rnn", "spans")]
        write_files(directory, code.packaging(Course(ROOT), parts, True) | {"install.py": build.script("install.py")})
        monkeypatch.setattr(subprocess, "run", self.run_pip)
        monkeypatch.setattr("venv.create", self.create_venv)
        monkeypatch.setattr(sys, "platform", "linux")

    def run_pip(self, command):
        self.commands.append(" ".join(command[5:]).replace(f"{self.directory}/", ""))
        target = command[-1]
        lines = Path(target).read_text().splitlines() if "--requirement" in command else [target]
        has_failed = any(line.startswith(self.unavailable) for line in lines)
        self.installed += [] if has_failed else lines
        return subprocess.CompletedProcess(command, int(has_failed))

    def run_script(self, *arguments):
        self.monkeypatch.setattr(sys, "argv", ["install.py", *map(str, arguments)])
        runpy.run_path(str(self.directory / "install.py"), run_name="__main__")

    def has_installed(self, package):
        return any(line.startswith(package) for line in self.installed)


@pytest.fixture
def installer(tmp_path, monkeypatch):
    return InstallHarness(tmp_path, monkeypatch)


def list_failures(output):
    return [line for line in output.splitlines() if "could not be installed" in line]


def test_pytorch_comes_from_its_index_before_the_packages_that_depend_on_it(installer, capsys):
    installer.run_script()
    assert installer.commands == [
        str(installer.directory),
        "--retries=1 --requirement torch.txt",
        "--quiet --requirement with-torch.txt",
        "--quiet --requirement requirements-optional.txt",
    ]
    assert "--index-url https://download.pytorch.org/whl/cpu" in installer.installed
    assert "torch" not in (installer.directory / "pyproject.toml").read_text()
    assert not list_failures(capsys.readouterr().out)


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_part_1_installs_without_pytorch_and_nothing_falls_back_on_cuda(installer, monkeypatch, capsys, platform):
    monkeypatch.setattr(sys, "platform", platform)
    installer.unavailable = ("torch",)
    installer.run_script()
    assert installer.installed[0] == str(installer.directory)
    assert len([command for command in installer.commands if "torch" in command]) == 1
    output = capsys.readouterr().out
    [failure] = list_failures(output)
    assert failure.startswith("PyTorch")
    assert "Ready" in output


@pytest.mark.parametrize("package", ["wordcloud", "transformers"])
def test_a_package_that_fails_is_named_and_the_others_are_installed(installer, capsys, package):
    installer.unavailable = (package,)
    installer.run_script()
    output = capsys.readouterr().out
    [failure] = list_failures(output)
    assert failure.startswith(package)
    assert "Ready" in output
    for other_package in {"torch", "matplotlib", "transformers", "wordcloud"} - {package}:
        assert installer.has_installed(other_package)


@pytest.mark.parametrize("package", ["torch", "matplotlib"])
def test_gradescopes_environment_fails_without_a_required_package(installer, package):
    installer.unavailable = (package,)
    with pytest.raises(SystemExit, match="1"):
        installer.run_script(installer.directory / "venv")


def test_an_update_does_not_recreate_the_active_environment(installer, monkeypatch):
    installer.run_script()
    installer.create_venv.assert_called_once()
    installer.installed.clear()
    monkeypatch.setattr(sys, "prefix", str(installer.directory / ".venv"))
    installer.run_script()
    installer.create_venv.assert_called_once()
    assert installer.installed[0] == str(installer.directory)


def test_an_environment_of_another_python_version_is_refused(installer):
    write_files(installer.directory, {".venv/pyvenv.cfg": "home = /usr/bin\nversion = 3.11.2\n"})
    with pytest.raises(SystemExit, match=r"\.venv .* Delete it"):
        installer.run_script()
    assert not installer.commands


@pytest.mark.parametrize("arguments", [[], ["--here"]])
def test_an_unsupported_python_is_refused_before_anything_changes(installer, monkeypatch, arguments):
    monkeypatch.setattr(sys, "version_info", (3, 12, 9))
    with pytest.raises(SystemExit, match=r"3\.13 or later.* 3\.12\."):
        installer.run_script(*arguments)
    installer.create_venv.assert_not_called()
    assert not installer.commands
