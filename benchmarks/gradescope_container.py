"""Correct answers under a Gradescope container's limits: `python benchmarks/gradescope_container.py DIRECTORY`.

It builds the bundle in DIRECTORY, runs its setup.sh, and runs its run_autograder for each answer in a new cgroup.
It needs the real data, root, and the cgroup v1 controllers for memory and CPU.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autograder.course.migrations import FORMAT
from coursekit.files import write_whole

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = "benchmarks/mutants/answers"
ANSWER_PATHS = ("NB/NaiveBayes.py", "RNN/models.py", "RNN/main.py")
REFERENCE = tuple(f"solutions/{path}" for path in ANSWER_PATHS)
TEXTBOOK = "solutions/parts/nb/textbook.py"
# The source of each of ANSWER_PATHS.
ANSWERS = {
    "reference": REFERENCE,
    "packed": (TEXTBOOK, f"{SAMPLES}/models_packed.py", f"{SAMPLES}/main_checkpoint.py"),
    "cells": (TEXTBOOK, f"{SAMPLES}/models_cells.py", f"{SAMPLES}/main_patience.py"),
    "gather": (REFERENCE[0], f"{SAMPLES}/models_gather.py", f"{SAMPLES}/main_history.py"),
}
HIDDEN_SIZE = 128  # the samples have tiny networks, which would understate the usage
CONTROLLERS = ("memory", "cpu", "cpuacct")
CPU_PERIOD_MICROSECONDS = 100_000
SAMPLE_SECONDS = 0.1


@dataclass
class Usage:
    wall_seconds: float
    cpu_seconds: float
    anonymous_mb: int  # the peak of the memory that the kernel cannot reclaim
    total_mb: int  # the peak with the page cache, which grows until the limit
    oom_kill_count: int


def install_bundle(root: Path, settings: str) -> None:
    """Make `root` the equivalent of /autograder after Gradescope's image build."""
    course = root.parent / "course"
    write_whole(course / "course.toml", f"format = {FORMAT}\n{settings}\n")
    bundle = root.parent / "bundle.zip"
    command: list[str | Path] = [sys.executable, "-m", "autograder", "gradescope", "--out", bundle]
    subprocess.run(command, cwd=course, stdout=sys.stderr, check=True)
    shutil.rmtree(root / "source", ignore_errors=True)
    shutil.unpack_archive(bundle, root / "source")
    subprocess.run(["bash", root / "source/setup.sh"], cwd=root, stdout=sys.stderr, check=True)
    shutil.copy(root / "source/run_autograder", root)


def write_submission(root: Path, sources: tuple[str, ...]) -> None:
    shutil.rmtree(root / "submission", ignore_errors=True)
    for path, source in zip(ANSWER_PATHS, sources):
        code = re.sub(r"= \d+  # free", f"= {HIDDEN_SIZE}", (ROOT / source).read_text())
        write_whole(root / "submission" / path, code)
    if sources[0] == REFERENCE[0]:
        shutil.copy(ROOT / "solutions/NB/best_model.py", root / "submission/NB")
    write_whole(root / "submission_metadata.json", "{}")


def evict_page_cache(root: Path) -> None:
    """A cached page is charged to the cgroup that first read it, so PyTorch's libraries would otherwise be free."""
    os.sync()
    for path in root.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


@contextmanager
def create_cgroups(memory_mb: int, cpu_count: float) -> Iterator[dict[str, Path]]:
    """Yield a directory for each controller. Each is a child of this process's cgroup, whose limits still apply."""
    parents: dict[str, str] = {}
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, names, path = line.split(":", 2)
        parents |= dict.fromkeys(names.split(","), path.lstrip("/"))
    groups = {name: Path("/sys/fs/cgroup", name, parents[name], f"gradescope-{os.getpid()}") for name in CONTROLLERS}
    directories = {group.resolve() for group in groups.values()}  # two controllers can share a hierarchy
    for directory in directories:
        directory.mkdir()
    try:
        (groups["memory"] / "memory.limit_in_bytes").write_text(str(memory_mb << 20))
        (groups["memory"] / "memory.swappiness").write_text("0")
        (groups["cpu"] / "cpu.cfs_period_us").write_text(str(CPU_PERIOD_MICROSECONDS))
        (groups["cpu"] / "cpu.cfs_quota_us").write_text(str(round(cpu_count * CPU_PERIOD_MICROSECONDS)))
        yield groups
    finally:
        for directory in directories:
            directory.rmdir()


def read_counters(path: Path) -> dict[str, int]:
    return {name: int(value) for name, value in map(str.split, path.read_text().splitlines())}


def run_autograder(root: Path, memory_mb: int, cpu_count: float, timeout_seconds: float) -> Usage:
    with create_cgroups(memory_mb, cpu_count) as groups:

        def join_cgroups() -> None:
            for group in groups.values():
                (group / "cgroup.procs").write_text(str(os.getpid()))

        start = time.monotonic()
        environment = os.environ | {"TIMEOUT_SECONDS": str(timeout_seconds)}
        command: list[str | Path] = ["bash", root / "run_autograder"]
        anonymous_bytes = 0
        with subprocess.Popen(command, env=environment, stdout=sys.stderr, preexec_fn=join_cgroups) as process:
            while process.poll() is None:
                counters = read_counters(groups["memory"] / "memory.stat")
                anonymous_bytes = max(anonymous_bytes, counters["rss"] + counters["shmem"])
                time.sleep(SAMPLE_SECONDS)
        return Usage(
            wall_seconds=time.monotonic() - start,
            cpu_seconds=int((groups["cpuacct"] / "cpuacct.usage").read_text()) / 1e9,
            anonymous_mb=anonymous_bytes >> 20,
            total_mb=int((groups["memory"] / "memory.max_usage_in_bytes").read_text()) >> 20,
            oom_kill_count=read_counters(groups["memory"] / "memory.oom_control")["oom_kill"],
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="one that other users can enter; it takes up to 7 GB")
    parser.add_argument("--answers", nargs="+", choices=ANSWERS, default=list(ANSWERS))
    parser.add_argument("--memory-mb", nargs="+", type=int, default=[768])
    parser.add_argument("--cpu-count", type=float, default=0.5)
    parser.add_argument("--timeout-seconds", type=float, default=600)
    parser.add_argument("--settings", default="", help="for course.toml, such as 'install.torch_index = \"\"'")
    parser.add_argument("--skip-setup", action="store_true", help="measure the bundle that an earlier run installed")
    options = parser.parse_args()

    root = options.directory.resolve() / "autograder"
    if not options.skip_setup:
        install_bundle(root, options.settings)
    print("| Answer | Limit, MB | Status | Score | Wall, s | CPU, s | Anonymous, MB | With cache, MB | OOM kills |")
    print("|---" * 9 + "|")
    for name in options.answers:
        write_submission(root, ANSWERS[name])
        for memory_mb in options.memory_mb:
            evict_page_cache(root)
            usage = run_autograder(root, memory_mb, options.cpu_count, options.timeout_seconds)
            results_path = (root / "results/results.json").replace(root.parent / f"{name}-{memory_mb}.json")
            results = json.loads(results_path.read_bytes())
            print(
                f"| {name} | {memory_mb} | {results['extra_data']['status']} | {results['score']:g} "
                f"| {usage.wall_seconds:.0f} | {usage.cpu_seconds:.0f} "
                f"| {usage.anonymous_mb} | {usage.total_mb} | {usage.oom_kill_count} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
