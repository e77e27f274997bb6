import os
import shutil
import sys
import tempfile
import venv
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings
from support.classroom import Classroom
from support.commands import ROOT, judge_in, make_course, run, write_files

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

REAL_DATA = os.environ.pop("COURSE_DATA", "")
REAL_DATA = str(Path(REAL_DATA).resolve()) if REAL_DATA else os.environ.get("COURSE_TEST_DATA", "")
# Only the `real_data` fixture lets a test see the corpora. The second name carries them to parallel test processes.
os.environ |= {"COURSE_TEST_DATA": REAL_DATA, "COURSE_OFFLINE": "1", "OMP_NUM_THREADS": "1"}

SLOWEST = (
    "test_term",
    "test_marking_in_a_browser",
    "test_stored",
    "test_nb_grading",
    "test_parts_alone",
    "test_course",
    "test_release",
    "test_rnn_checks",
)


def pytest_collection_modifyitems(items):
    """Long tests go first, so that one process does not wait for the other at the end."""
    items.sort(key=lambda item: item.path.stem not in SLOWEST)


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """A folder that parallel test processes share, so that each key is made once."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session", autouse=True)
def own_cache(shared):
    os.environ["COURSE_CACHE"] = str(shared / "cache")
    os.environ["XDG_DATA_HOME"] = str(shared / "user-data")  # `init` records each course there


@pytest.fixture
def real_data(monkeypatch):
    if not REAL_DATA or not Path(REAL_DATA).is_dir():
        pytest.skip("needs the real corpora: set COURSE_DATA")
    monkeypatch.setenv("COURSE_DATA", REAL_DATA)
    return Path(REAL_DATA)


@pytest.fixture(scope="session")
def course(shared):
    """A synthetic course. Do not change it: `make_course(folder, settings, like=course)` gives one that shares its keys."""
    return make_course(shared / "synthetic-course")


@pytest.fixture(scope="session")
def judge(course, tmp_path_factory):
    """With the tasks and prices of a new course."""
    new_course = make_course(tmp_path_factory.mktemp("new-course"), 'writeups = "full"', like=course)
    return partial(judge_in, new_course)


@pytest.fixture
def real_course(shared, real_data):
    return make_course(shared / "real-course", synthetic=False)


@pytest.fixture(scope="session")
def open_folder():
    """A folder that another user can enter, as pytest's own are not."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="session")
def installed(open_folder):
    """The Python of a virtual environment that has the built wheel, and no torch."""
    run("-m", "hatchling", "build", "--target", "wheel", "--directory", open_folder / "dist", cwd=ROOT)
    # With links resolved, since another user cannot follow one that lies under root's home.
    run("-m", "venv", "--without-pip", open_folder / "venv", python=Path(sys.executable).resolve())
    python = next(open_folder.glob("venv/[bS]*/python*"))
    run("-m", "pip", "--python", python, "install", "--quiet", *open_folder.glob("dist/*.whl"))
    return python


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    """A Python with our libraries and without our code, so that a bundle cannot borrow a module that it lacks."""
    folder = tmp_path_factory.mktemp("libraries-only")
    venv.create(folder, symlinks=os.name != "nt")
    libraries = [entry for entry in sys.path if entry.endswith("site-packages")]
    write_files(next(folder.glob("**/site-packages")), {"libraries.pth": "\n".join(libraries)})
    return next(folder.glob("[bS]*/python*"))


@pytest.fixture(scope="module")
def browser():
    """Chromium, for one module. Playwright's event loop would stop a later module from running a notebook."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab in Chromium, with its own cookies and storage."""
    with browser.new_page() as tab:
        tab.set_default_timeout(15_000)
        yield tab
