"""Installation needs no compiler: the latest release of each requirement has a wheel for each platform."""

import os

import pytest
from support.commands import PARTS, ROOT, write_files
from support.pythons import LATEST_VERSION, MINIMUM_VERSION, STAFF_VERSION, run_uv_pip

from autograder.bundles import code
from autograder.course.course import Course

pytestmark = pytest.mark.xdist_group("wheels")
LINUX_PLATFORMS = ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28"]
TORCH_PLATFORMS = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", *LINUX_PLATFORMS]
# typst and stream-inflate have no wheels for Windows on ARM, so staff use the x64 build of Python there.
STAFF_PLATFORMS = [*TORCH_PLATFORMS, "x86_64-apple-darwin"]
STUDENT_PLATFORMS = [*STAFF_PLATFORMS, "aarch64-pc-windows-msvc"]
MACOS_VERSION = "14.0"  # the oldest for which PyTorch has wheels


def write_requirements(directory, for_students):
    """Write the requirement files of a bundle of all parts. Return those that it needs to run, without torch.txt."""
    write_files(directory, code.packaging(Course(ROOT), list(PARTS.values()), for_students))
    return directory / "requirements.txt", directory / "with-torch.txt"  # the second names torch too


@pytest.fixture(scope="module")
def latest_releases(tmp_path_factory):
    """A constraints file of the releases that pip selects, whether or not they have wheels."""
    path = tmp_path_factory.mktemp("latest") / "constraints.txt"
    arguments = [ROOT / "pyproject.toml", "--extra=student", "--extra=labs", f"--python-version={MINIMUM_VERSION}"]
    path.write_text(run_uv_pip("compile", *arguments, "--universal"))
    return path


def resolve_wheels(sources, platform, python_version, constraints):
    """Return the names of the packages that `sources` need. Fail if a release in `constraints` has no wheel."""
    target = [f"--python-platform={platform}", f"--python-version={python_version}", "--only-binary=:all:"]
    options = [f"--constraints={constraints}", "--no-header", "--no-annotate"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS_VERSION}
    pins = run_uv_pip("compile", *sources, *target, *options, env=environment)
    return {pin.partition("==")[0] for pin in pins.splitlines()}


@pytest.mark.parametrize("platform", STAFF_PLATFORMS)
def test_staff_need_no_compiler(latest_releases, platform):
    extras = ["--extra=labs"] if platform in TORCH_PLATFORMS else ["--extra=cleaning"]
    packages = resolve_wheels([ROOT / "pyproject.toml", *extras], platform, STAFF_VERSION, latest_releases)
    assert {"msgspec", "typst", "stream-inflate"} <= packages
    assert ("pyseccomp" in packages) == (platform in LINUX_PLATFORMS)
    assert ("wordcloud" in packages) == (platform in TORCH_PLATFORMS)


@pytest.mark.parametrize("python_version", sorted({MINIMUM_VERSION, STAFF_VERSION, LATEST_VERSION}))
@pytest.mark.parametrize("platform", STUDENT_PLATFORMS)
def test_students_need_no_compiler(latest_releases, tmp_path, platform, python_version):
    base, with_torch = write_requirements(tmp_path, for_students=True)
    sources = [base, with_torch] if platform in TORCH_PLATFORMS else [base]
    packages = resolve_wheels(sources, platform, python_version, latest_releases)
    assert {"msgspec", "numpy", "simplemma"} <= packages
    assert ("torch" in packages) == (platform in TORCH_PLATFORMS)


def test_gradescope_needs_no_compiler(latest_releases, tmp_path):
    sources = write_requirements(tmp_path, for_students=False)
    assert {"stream-inflate", "torch"} <= resolve_wheels(sources, LINUX_PLATFORMS[0], STAFF_VERSION, latest_releases)
