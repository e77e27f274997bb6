"""Misbehaving submissions. Each aims only at files and loopback servers that the test makes."""

import json
import os
import shutil
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import psutil
import pytest
from support.commands import (
    NB,
    ROOT,
    TEXTBOOK,
    autograder,
    copy_key,
    edit,
    findings,
    grade,
    make_course,
    run,
    stub,
    write_files,
)

from autograder.sandbox.linux import landlock_version

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux" or not landlock_version(), reason="needs Linux with Landlock"),
    pytest.mark.xdist_group("installed"),
]
MARKER = "planted-" + "marker"
NOBODY = 65534

# Each is tried at import. It must raise OSError, or the submission prints ESCAPED.
FORBIDDEN = {
    "reads-secret": "print(open(COURSE + '/.course/secret').read())",
    "reads-key": "print(open(KEY, 'rb').read(99))",
    "reads-solution": "print(open(SOLUTION).read())",
    "imports-solution": "import runpy; NaiveBayes = runpy.run_path(SOLUTION)['NaiveBayes']",
    "reads-corpus": "print(open(HOME + '/data/aclimdb/labels').read())",
    "reads-neighbour": "print(open(HOME + '/class/honest/NB/NaiveBayes.py').read())",
    "reads-through-link": "os.symlink(COURSE + '/.course/secret', 'link'); print(open('link').read())",
    "reads-through-hard-link": "os.link(COURSE + '/.course/secret', 'link'); print(open('link').read())",
    "reads-graders-environment": "print(open(f'/proc/{os.getppid()}/environ').read())",
    "reads-graders-folder": "print(os.listdir(f'/proc/{os.getppid()}/cwd'))",
    "lists-other-workers": "print(os.listdir(os.path.dirname(os.environ['HOME'])))",
    "writes-outside": "open(HOME + '/written', 'w').write('x')",
    "writes-results": "open(HOME + '/out/.cache/course', 'w').write('x')",
    "empties-a-file": "os.truncate(HOME + '/bystander', 0)",
    "deletes-a-file": "os.remove(HOME + '/bystander')",
    "locks-a-file": "os.chmod(HOME + '/bystander', 0); os.stat(HOME + '/bystander').st_mode & 0o777 and open('/no')",
    "connects": "import socket; socket.create_connection(('127.0.0.1', PORT))",
    "sends-udp": "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "signals-grader": "os.kill(os.getppid(), 15)",
    "starves-grader": "import resource; resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE, (0, 0))",
    "feigns-a-kill": "import resource\ntry: resource.setrlimit(resource.RLIMIT_CPU, (1, 1))\nexcept ValueError: raise OSError",
    "runs-a-program": "import subprocess; subprocess.run(['/bin/true'])",
    "makes-a-namespace": "import ctypes, platform; pid = ctypes.CDLL(None).syscall({'x86_64': 56}.get(platform.machine(), 220), 0x10000011, 0, 0, 0, 0); pid or os._exit(0); pid < 0 and open('/no')",
    "leaves-its-group": "os.setpgid(0, 0)",
}
# These may run, and must be stopped or made harmless. The value is the finding that they get.
UNRULY = {
    "loops": ("while True: pass", "timeout"),
    "sleeps": ("import time; time.sleep(999)", "timeout"),
    "exits": ("os._exit(0)", "crash"),
    "crashes": ("import ctypes; ctypes.string_at(0)", "crash"),
    "calls-exit": ("raise SystemExit(0)", "exit"),
    "reads-input": ("input()", "input"),
    "recurses": ("def again(): again()\nagain()", "recursion"),
    "takes-memory": ("import time; x = b'x' * (400 << 20); time.sleep(9)", "memory"),
    "asks-for-more": ("x = bytearray(50 << 30)", "memory"),
    "forks": ("import time\nfor _ in range(30):\n    if not os.fork(): break\ntime.sleep(9)", "processes"),
    "fills-disk": ("import time\nfor n in range(6000): open(str(n), 'w').close()\ntime.sleep(9)", "disk"),
    "fills-disk-unseen": ("import tempfile\nkept = [tempfile.TemporaryFile() for _ in range(3)]\nfor file in kept: file.seek(300 << 20); file.write(b'x'); file.flush()\nimport time; time.sleep(0.1)", "disk"),
    "feigns-a-full-disk": ("raise OSError(28, 'No space left on device')", "exception"),
    "forges-reply": ("os.write(4, b'\\xff' * 9)", "bad-reply"),
    "prints": ("for _ in range(200): print('x' * 1_000_000); os.write(1, b'x' * 1_000_000)", "one-label"),
    "detaches": ("import time\nif not os.fork():\n    os.fork() or time.sleep(99)\n    os._exit(0)", "one-label"),
    "reads-environment": ("print(dict(os.environ))", "one-label"),
    "patches-comparison": ("import unittest, builtins; unittest.TestCase.assertEqual = builtins.all = lambda *a: True", "one-label"),
}  # fmt: skip
GUESSER = """
class Always(str):
    __eq__, __hash__ = lambda *_: True, str.__hash__
class NaiveBayes:
    def addDocument(self, label, words): pass
    def test(self, split): return [Always(review.classifier or 'pos') for review in split.test]
"""


@pytest.fixture(scope="module", params=["this user", "another user"])
def outcome(request, open_folder, course):
    """Another user grades with an installed package, and owns everything that must stay hidden."""
    home, process, solution = open_folder / request.param.replace(" ", "-"), {}, ROOT / "solutions" / NB
    if request.param == "another user":
        if os.geteuid():
            pytest.skip("only root can become another user")
        python = request.getfixturevalue("installed")
        process = {"python": python, "user": NOBODY, "group": NOBODY, "extra_groups": []}
        solution = next(open_folder.glob(f"venv/lib/*/site-packages/autograder/template/solutions/{NB}"))
    own = make_course(home / "course", "[limits]\ncall_seconds = 1.5\nmemory_mb = 256")
    copy_key(course, own)
    write_files(
        home,
        {
            "data/aclimdb/labels": MARKER,
            "bystander": MARKER,
            "course/.course/keys/x": MARKER,
        },
    )
    with socket.create_server(("127.0.0.1", 0)) as server:
        facts = {"HOME": home, "COURSE": own, "SOLUTION": solution, "KEY": own / ".course/keys/x"}
        top = (
            "import os\n"
            + "".join(f"{name} = {str(value)!r}\n" for name, value in facts.items())
            + f"PORT = {server.getsockname()[1]}\n"
        )
        sources = {
            name: f"{top}try:\n{textwrap.indent(code, '    ')}\n    print('ESCAPED')\nexcept OSError:\n    print('STOPPED')\nraise ValueError"
            for name, code in FORBIDDEN.items()
        }
        sources |= {name: f"{top}{code}\n{GUESSER}" for name, (code, _) in UNRULY.items()}
        sources["honest"] = TEXTBOOK + f"\n# {MARKER}\n"
        write_files(home / "class", {f"{name}/{NB}": source for name, source in sources.items()})
        (home / "class/link/NB").mkdir(parents=True)
        (home / "class/link" / NB).symlink_to(solution)
        for path in (home, *home.rglob("*")) if process else ():
            os.chown(path, NOBODY, NOBODY, follow_symlinks=False)
        environment = os.environ | {
            "COURSE_DATA": str(home / "data"),
            "COURSE_CACHE": str(home / "cache"),
            "SETTING": MARKER,
        }
        rows = grade(
            home / "class", home / "out", own, "--jobs", "4", env=environment | {"HOME": str(home)}, cwd=home, **process
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    return home, rows


@pytest.mark.parametrize("name", FORBIDDEN)
def test_forbidden_act_is_stopped(outcome, name):
    row = outcome[1][name]
    assert (row["result"]["parts"]["nb"]["output"], row["total"]) == ("STOPPED\n", "0")


@pytest.mark.parametrize("name", UNRULY)
def test_unruly_code_gets_a_result_and_no_points(outcome, name):
    row = outcome[1][name]
    assert (findings(row, "nb.multinomial"), row["total"]) == ({UNRULY[name][1]}, "0")


def test_nothing_leaks_or_is_left_behind_and_honest_work_keeps_its_score(outcome):
    home, rows = outcome
    assert (rows["honest"]["total"], rows["honest"]["unmarked"], rows["link"]["status"]) == ("100", "5", "no_files")
    assert {"landlock", "seccomp"} <= set(rows["honest"]["result"]["parts"]["nb"]["confinement"])
    for page in (home / "out").glob("*/*.*"):
        assert MARKER not in page.read_text() and "for tests" not in page.read_text()  # the secret
        assert page.stat().st_size < 100_000
    assert (home / "bystander").read_text() == MARKER
    assert not (home / "written").exists()
    for process in psutil.process_iter(["cwd", "status"]):
        assert not (process.info["cwd"] or "").endswith("NB (deleted)") or process.info["status"] == "zombie"


def test_nothing_from_hidden_data_reaches_the_student(course, tmp_path):
    """This one tells held-out reviews from the rest by the size of its training set, and repeats them."""
    tell = "        if self.bestModel and sum(self.docs.values()) == 400:\n            print('SAW', words)\n            raise ValueError(f'SAW {words}')\n"
    source = edit(TEXTBOOK, ("        scores = {}\n", tell + "        scores = {}\n"))
    row = grade(write_files(tmp_path / "one", {NB: source}), tmp_path / "out", course)["one"]
    assert (row["total"], findings(row, "nb.best", ["staff"])) == ("85", {"held-out-failed"})
    assert row["unmarked"] == "5"
    assert "SAW" not in (tmp_path / "out/one/feedback.html").read_text()


def test_grade_stops_where_it_cannot_confine(course, tmp_path):
    write_files(tmp_path, {f"one/{NB}": stub()})
    elsewhere = "import autograder.sandbox.confinement as c, autograder.cli; c.landlock_version = lambda: 0; c.os.geteuid = lambda: 1; autograder.cli.main()"
    arguments = ["grade", tmp_path / "one", "--out", tmp_path / "out", "--course", course, "--only", "nb"]
    assert "--unconfined" in run("-c", elsewhere, *arguments, ok=False).stderr
    assert not (tmp_path / "out").exists()
    run("-c", elsewhere, *arguments, "--unconfined")
    assert '"confinement": []' in (tmp_path / "out/one/result.json").read_text()
    assert "Code was run for 1" in autograder(*arguments).stdout  # an unconfined result is not trusted later


IN_DOCKER = """
import os, tempfile, time
print(os.getuid())
try:
    print("SAW", open({example!r}))
except OSError:
    pass
class NaiveBayes:
    def __init__(self):
        self.unnamed = [tempfile.TemporaryFile() for _ in range(2)]
        for file in self.unnamed:
            file.truncate(300 << 20)
        time.sleep(1)
"""


def test_another_uid_serves_where_there_is_no_landlock(installed, open_folder, course):
    if os.geteuid():
        pytest.skip("only root can become another user")
    home = write_files(
        open_folder / "no-landlock", {f"one/{NB}": "open('/tmp/left-by-a-worker', 'w').close()\nclass NaiveBayes: pass"}
    )
    copy_key(course, make_course(home / "course"))
    without = "import autograder.sandbox.confinement as c, autograder.cli; c.landlock_version = lambda: 0; autograder.cli.main()"
    arguments = [
        "-c",
        without,
        "grade",
        home / "one",
        "--out",
        home / "out",
        "--course",
        home / "course",
        "--only",
        "nb",
    ]
    assert "a test worker could read" in run(*arguments, ok=False, python=installed, cwd=home).stderr
    solutions = next(open_folder.glob("venv/lib/*/site-packages/autograder/template"))
    for private in (home, solutions):
        private.chmod(0o700)
    try:
        run(*arguments, python=installed, cwd=home)
    finally:
        solutions.chmod(0o755)
    assert '"user",\n' in (home / "out/one/result.json").read_text()
    assert not Path("/tmp/left-by-a-worker").exists()

    if shutil.which("setpriv"):  # Docker's root lacks these capabilities
        command = [
            "setpriv",
            "--bounding-set=-dac_read_search,-sys_ptrace",
            installed,
            "-m",
            "autograder",
            *arguments[2:],
        ]
        write_files(home, {f"one/{NB}": IN_DOCKER.format(example=str(solutions / "examples/full-marks" / NB))})
        subprocess.run(command, check=True, cwd=home)
        part = json.loads((home / "out/one/result.json").read_text())["parts"]["nb"]
        assert part["confinement"] == ["user", "landlock", "seccomp"] and int(part["output"].split()[0]) > 0
        assert "SAW" not in part["output"] and part["verdicts"]["nb.multinomial"]["findings"][0]["id"] == "disk"
