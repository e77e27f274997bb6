"""Each documented way to install, in a new environment and with no data."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from support.commands import NB, ROOT, TEXTBOOK, autograder, copy_key, edit, read_csv, run, write_files
from support.pythons import LATEST_VERSION, MINIMUM_VERSION, STAFF_VERSION, find_python, run_uv_pip

from autograder.bundles.requirements import get_grading_python_version, read_project_table

DEMO_TOTALS = ["100", "60", "0", "60", "0", "67", "72"]


def assert_demo_passed(output, directory):
    assert output.splitlines()[-1] == f"Report: {directory / 'demo-results/report.html'}"
    assert [row["total"] for row in read_csv(directory / "demo-results/grades.csv")] == DEMO_TOTALS


def run_git(directory, *arguments):
    return subprocess.run(["git", *arguments], cwd=directory, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def repository(tmp_path):
    """A git repository with one commit, of the files in the working tree that git does not ignore."""
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git and a checkout")
    names = run_git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    files = {name: (ROOT / name).read_bytes() for name in names if (ROOT / name).is_file()}
    directory = write_files(tmp_path / "repository", files)
    run_git(directory, "init")
    run_git(directory, "add", "--all")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.edu"]
    run_git(directory, *identity, "commit", "--no-gpg-sign", "--no-verify", "--message=Snapshot")
    return directory


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_demo_in_a_fresh_clone(repository):
    find_python(STAFF_VERSION)
    # An enclosing `make test` exports its variables.
    excluded = {"MAKEFLAGS", "MAKELEVEL", "PYTHON", "PYTHONPATH", "VENV", "PYTHONDONTWRITEBYTECODE"}
    environment = {name: value for name, value in os.environ.items() if name not in excluded}
    environment["PIP_COMPILE"] = "0"  # only the modules that the demo imports are compiled
    process = subprocess.run(["make", "demo"], cwd=repository, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    assert_demo_passed(process.stdout, repository)
    assert f"version = {STAFF_VERSION}." in (repository / ".venv/pyvenv.cfg").read_text()
    assert not run_git(repository, "status", "--porcelain")


def read_installed_files(site_packages):
    """Return the content of this package's code, default course and metadata, by relative path."""
    patterns = ("autograder/**/*", "coursekit/**/*", "nlp_coursework-*/METADATA", "nlp_coursework-*/entry_points.txt")
    paths = [path for pattern in patterns for path in site_packages.glob(pattern) if path.is_file()]
    return {path.relative_to(site_packages).as_posix(): path.read_bytes() for path in paths if path.suffix != ".pyc"}


@pytest.mark.xdist_group("installed")
def test_a_git_url_installs_the_same_files_as_the_wheel(repository, installed, tmp_path):
    """The next test runs the demo on those files."""
    target = tmp_path / "site-packages"
    run("-m", "pip", "install", "--no-deps", "--no-compile", "--target", target, f"git+{repository.as_uri()}")
    files = read_installed_files(target)
    assert "autograder/template/course.toml" in files
    assert files == read_installed_files(next(installed.parents[1].glob("**/site-packages")))


@pytest.mark.xdist_group("installed")
def test_installed_package_without_torch(installed, course, tmp_path):
    assert subprocess.run([installed, "-c", "import torch"], capture_output=True).returncode
    options = {"python": installed, "cwd": tmp_path}
    assert_demo_passed(autograder("demo", **options).stdout, tmp_path)
    autograder("init", "mine", **options)
    assert not [file for file in tmp_path.glob("mine/**/*.py") if "from autograder" in file.read_text()]
    assert "exists already" in autograder("init", "mine", ok=False, **options).stderr
    settings = tmp_path / "mine/course.toml"
    settings.write_text(settings.read_text().replace("synthetic = false", "synthetic = true"))
    options["cwd"] = copy_key(course, write_files(tmp_path / "mine", {".course/secret": "for tests"}))
    assert "[rnn] extra" in autograder("grade", "solutions", "--out", "out", "--unconfined", ok=False, **options).stdout
    [row] = read_csv(tmp_path / "mine/out/grades.csv")
    assert (row["status"], row["total"], row["nb.best"], row["rnn.model"]) == ("error", "", "25", "")
    autograder("grade", "solutions", "--out", "out", "--unconfined", "--only", "nb", **options)
    assert read_csv(tmp_path / "mine/out/grades.csv")[0]["total"] == "95"
    autograder("mark", "out", "--accept-remaining", **options)
    assert read_csv(tmp_path / "mine/out/grades.csv")[0]["total"] == "100"


@pytest.fixture(scope="module")
def student_bundle(course, tmp_path_factory):
    path = tmp_path_factory.mktemp("release") / "students.zip"
    autograder("release", "--course", course, "--only", "nb", "--out", path)
    return path


@pytest.mark.xdist_group("student versions")
@pytest.mark.parametrize("version", [MINIMUM_VERSION, LATEST_VERSION])
def test_a_student_installs_checks_and_packs_on_another_python(student_bundle, tmp_path, version):
    shutil.unpack_archive(student_bundle, tmp_path)
    pip_settings = {"PIP_ONLY_BINARY": ":all:"}
    run("install.py", python=find_python(version), cwd=tmp_path, env=os.environ | pip_settings)
    student = {"python": next(tmp_path.glob(".venv/[bS]*/python*")), "cwd": tmp_path}
    assert run("--version", **student).stdout.startswith(f"Python {version}.")

    write_files(tmp_path, {NB: edit(TEXTBOOK, ("math.log(prior)", "prior"))})
    output = autograder("check", "--only", "nb.multinomial", ok=False, **student).stdout
    assert "24/30" in output
    assert "A small change at line" in output
    write_files(tmp_path, {NB: TEXTBOOK})
    assert "Total: 85 of the 85" in autograder("check", **student).stdout
    warnings = autograder("pack", **student).stderr
    is_newer = tuple(map(int, version.split("."))) > sys.version_info[:2]
    assert f"grading runs Python {get_grading_python_version()}" in warnings if is_newer else not warnings
    assert zipfile.ZipFile(tmp_path / "submission.zip").namelist() == [NB]


def test_the_lowest_nltk_imports_and_the_lowest_chardet_reads_utf_16(tmp_path):
    """`make test-lowest` tests every lower bound. These two libraries have broken releases just below theirs."""
    core = read_project_table()["optional-dependencies"]["core"]
    requirements = [line for line in core if line.startswith(("nltk", "chardet"))]
    run_uv_pip("install", "--resolution=lowest-direct", "--no-deps", "--target", tmp_path, *requirements)
    script = f"""
import chardet, nltk
from coursekit.decoding import decoded
assert chardet.__file__.startswith({str(tmp_path)!r}) and nltk.__file__.startswith({str(tmp_path)!r})
print(decoded('"Last Name"\\t"Username"\\r\\n"Lee"\\t"alee"'.encode("utf-16")))
"""
    output = run("-c", script, env=os.environ | {"PYTHONPATH": str(tmp_path)}).stdout
    assert output.splitlines() == ['"Last Name"\t"Username"', '"Lee"\t"alee"']
