"""`grade --container`, with a stand-in for the engine that runs nothing and records what it is asked."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from support.commands import NB, PARTS, ROOT, autograder, make_course, stub, write_files

from autograder.bundles.container import build_context
from autograder.commands.staff import container
from autograder.commands.staff.container import below_host
from autograder.course.course import Course
from coursekit.console import CourseError

ENGINE = f"""#!{sys.executable}
import json, os, sys
if sys.argv[1] == "image":
    sys.exit(not os.path.exists("build.json"))
context = [os.path.join(folder, name) for folder, _, names in os.walk(sys.argv[-1]) for name in names]
json.dump(context if sys.argv[1] == "build" else sys.argv[2:], open(sys.argv[1] + ".json", "w"))
sys.exit(int(os.environ.get("STATUS", 0)) if sys.argv[1] == "run" else 0)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script")
def test_the_same_command_runs_inside_with_only_the_results_writable(tmp_path):
    course = make_course(tmp_path / "course", 'assignments.hw1 = { title = "One", parts = ["nb"] }')
    write_files(tmp_path, {f"class, 1/ann/{NB}": stub(), "roster.csv": "Name\nAnn\n", "bin/docker": ENGINE})
    command = [
        "grade",
        "class, 1",
        "--out",
        "out",
        "--course",
        course,
        "--roster",
        "roster.csv",
        "--assignment",
        "hw1",
        "--jobs",
        "2",
        "--container",
    ]
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": str(tmp_path / "bin")}}
    assert "needs Docker or Podman" in autograder(*command, ok=False, **options).stderr

    (tmp_path / "bin/docker").chmod(0o755)
    assert "Building" in autograder(*command, **options).stderr
    built = json.loads((tmp_path / "build.json").read_text())
    assert {"Containerfile", "requirements.txt", "cli.py", "make_key.py"} <= {name.rpartition("/")[2] for name in built}
    assert not [name for name in built if "secret" in name]

    arguments = json.loads((tmp_path / "run.json").read_text())
    mounts = csv.reader(word.removeprefix("--mount=") for word in arguments if word.startswith("--mount="))
    writable = {mount[1].removeprefix(f"source={tmp_path}/"): "readonly" not in mount for mount in mounts}
    assert writable == {"class, 1": False, "course": False, "course/.course": True, "out": True, "roster.csv": False}
    assert "--network=none" in arguments
    host = f"/host{tmp_path}"
    assert arguments[arguments.index("grade") + 1 :] == [
        f"{host}/class, 1",
        f"--course={host}/course",
        f"--out={host}/out",
        "--assignment=hw1",
        "--jobs=2",
        f"--roster={host}/roster.csv",
        "--shard=1/1",
    ]

    options["env"]["STATUS"] = "1"
    assert "Building" not in autograder(*command, ok=False, **options).stderr


def test_the_image_has_the_hosts_python_version_or_is_not_built(monkeypatch):
    builds = []

    def run_failing_engine(command, **_):
        if command[1] == "build":
            builds.append((command, Path(command[command.index("--file") + 1]).read_text()))
        return subprocess.CompletedProcess(command, 1)

    monkeypatch.setattr(subprocess, "run", run_failing_engine)
    for minor in (13, 14):
        monkeypatch.setattr(
            "autograder.bundles.requirements.sys", SimpleNamespace(version_info=SimpleNamespace(major=3, minor=minor))
        )
        with pytest.raises(CourseError, match=rf"Python 3\.{minor} could not be built"):
            container._built_image("docker", Course(ROOT), [PARTS["nb"]])
        command, containerfile = builds[-1]
        assert f"--build-arg=PYTHON_VERSION=3.{minor}" in command
        assert re.findall(r"(?m)^(?:ARG|FROM) .*", containerfile) == [
            "ARG PYTHON_VERSION",
            "FROM docker.io/library/python:${PYTHON_VERSION}-slim",
        ]
    first_tag, second_tag = (command[command.index("--tag") + 1] for command, _ in builds)
    assert first_tag != second_tag


@pytest.mark.parametrize("part_name", ["nb", "spans"])
def test_the_build_context_has_each_file_that_the_containerfile_copies(part_name):
    files = build_context(Course(ROOT), [PARTS[part_name]])
    copied = " ".join(re.findall(r"(?m)^COPY (.*) \S+$", files["Containerfile"].decode())).split()
    assert {name.partition("/")[0] for name in files} == {"Containerfile", *copied}
    assert b"flask" in files["requirements.txt"]
    assert (b"transformers" in files["with-torch.txt"]) == (part_name == "spans")


def test_a_windows_path_has_a_place_inside():
    assert below_host(PureWindowsPath(r"C:\Users\Zoë\hw 1")) == "/host/C/Users/Zoë/hw 1"
    assert below_host(PureWindowsPath(r"\\files\staff\hw1")) == "/host/files/staff/hw1"
