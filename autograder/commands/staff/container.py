"""`autograder grade --container`: the same command, run on Linux in Docker or Podman."""

import csv
import io
import shutil
import subprocess
import sys
import tempfile
from dataclasses import fields
from pathlib import Path, PurePath

from autograder.bundles.container import build_context
from autograder.bundles.requirements import get_grading_python_version
from autograder.checks.part import Part
from autograder.commands.options import GradeOptions, part_names
from autograder.course.course import Course
from autograder.course.layout import TEMPLATE
from coursekit import datasets
from coursekit.console import CourseError, warn
from coursekit.files import digest, write_whole

HOST = "/host"  # see the Containerfile
DATA = f"{HOST}/.data"


def grade_in_container(course: Course, path: Path | None, options: GradeOptions) -> None:
    engine = shutil.which("podman") or shutil.which("docker")
    if not engine:
        raise CourseError("--container needs Docker or Podman, and neither is installed.")
    if course.root == TEMPLATE:
        raise CourseError("--container needs a course's folder. Make one with `autograder init`, and run this there.")
    parts = course.select(part_names(options.only))
    options.out.mkdir(mode=0o700, parents=True, exist_ok=True)
    mounts = _mounts(course, parts, path, options)
    image = _built_image(engine, course, parts)

    command = [engine, "run", "--rm", "--init", "--network=none", "--security-opt=label=disable", *mounts]
    command += [f"--env=COURSE_DATA={DATA}", "--env=COURSE_OFFLINE=1"]
    command += [image, inside(course.state), inside(options.out), "grade", *_arguments(course, path, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace") as process:
        assert process.stdout
        for line in process.stdout:
            print(line.replace(inside(options.out), str(options.out.resolve())), end="", flush=True)
    if process.returncode:
        sys.exit(process.returncode)


def inside(path: Path) -> str:
    """Where a path of the host's lies in the container. It is the same in every run, since the ledger remembers it."""
    return below_host(path.resolve())


def below_host(path: PurePath) -> str:
    from_root = path.as_posix().lstrip("/")
    if path.drive.endswith(":"):
        from_root = from_root.replace(":", "", 1)
    return f"{HOST}/{from_root}"


def _mounts(course: Course, parts: list[Part], path: Path | None, options: GradeOptions) -> list[str]:
    """The container has no network, so missing data is downloaded now."""
    read_only = [
        course.root,
        path,
        options.roster,
        options.worksheet,
        options.decisions,
        *options.merge,
        *options.archive,
        *options.base_code,
    ]
    targets = {}
    for part in course.with_sources(parts):
        for key, file in course.own_data(part).items():
            if not file.is_relative_to(course.root):
                raise CourseError(f"with --container, write {part.name}.{key} as a path from the course's folder.")
            read_only.append(file)
        for name in course.datasets(part):
            found = datasets.fetch(name)
            targets[f"{DATA}/{datasets.DATASETS[name].folder}/{found.name}"] = found
    writable = {inside(folder): folder for folder in (course.state, options.out)}
    targets |= {inside(source): source for source in read_only if source} | writable

    mounts = []
    for target, source in sorted(targets.items()):
        if not source.exists():
            raise CourseError(f"{source} does not exist.")
        settings = ["type=bind", f"source={source.resolve()}", f"target={target}"]
        if target not in writable:
            settings.append("readonly")
        row = io.StringIO()
        csv.writer(row).writerow(settings)  # both engines read this as CSV, and a path can hold a comma
        mounts.append(f"--mount={row.getvalue().strip()}")
    return mounts


def _arguments(course: Course, path: Path | None, options: GradeOptions) -> list[str]:
    arguments = [inside(path)] if path else []
    arguments.append(f"--course={inside(course.root)}")
    for field in fields(options):
        value = getattr(options, field.name)
        name = f"--{field.name.replace('_', '-')}"
        if not value or field.name == "container":
            continue
        if value is True:
            arguments.append(name)
        elif isinstance(value, tuple):
            arguments += [name, *map(inside, value)]
        else:
            arguments.append(f"{name}={inside(value) if isinstance(value, Path) else value}")
    return arguments


def _built_image(engine: str, course: Course, parts: list[Part]) -> str:
    """Its name changes with anything in it, so it is never out of date."""
    files = build_context(course, parts)
    python_version = get_grading_python_version()
    image = f"localhost/nlp-coursework:{digest(python_version, *sorted(files.items()))}"
    if subprocess.run([engine, "image", "inspect", image], capture_output=True).returncode == 0:
        return image
    warn("Building the container's image. This is done once, and takes some minutes.")
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            write_whole(Path(folder, name), content)
        command = [engine, "build", f"--build-arg=PYTHON_VERSION={python_version}", "--tag", image]
        command += ["--file", str(Path(folder, "Containerfile")), folder]
        if subprocess.run(command, stdout=sys.stderr).returncode:
            raise CourseError(
                f"the image for Python {python_version} could not be built. The lines above say why. "
                f"Is {Path(engine).stem} running?"
            )
    return image
