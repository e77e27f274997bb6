"""A class with written work, and the real `autograder mark` serving it."""

import io
import re
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import redirect_stdout
from urllib.parse import urlencode

import typst

from autograder import cli
from autograder.gradebook.marks.log import Mark
from autograder.gradebook.session import ReviewSession
from autograder.gradebook.storage.directory import ResultsDirectory
from support.classroom import NO_BONUS, Classroom, answer
from support.commands import NB

QUESTION = """
[questions.why]
title = "Why it works"
prompt = "Say why `-b` helps."
points = 10
answer = "MODEL ANSWER"
rubric.vague = { points = -3, text = "Too vague" }
rubric.wrong = { points = -6, text = "Wrong cause" }
"""
SETTINGS = f'writeups = "wait"\n{NO_BONUS}{QUESTION}'
ANSWER = "Repeats say little about a review, so counting each word once keeps any one word from deciding it."
DESCRIPTION = "# I use bigrams and negation marks, and I weigh the words near the end of a review twice as much.\n"
WHY = "/questions/questions.why"


def sheet(text):
    return f"# Written answers\n\n## questions.why: Why it works (10 points)\n\n> Say why `-b` helps.\n\n{text}\n"


def work(points=50, text=ANSWER):
    """It earns `points` for its code, and has no description to mark."""
    return {NB: answer(points), "ANSWERS.md": sheet(text)}


def folders(**students):
    return {f"{name}/{path}": content for name, files in students.items() for path, content in files.items()}


def pdf(words):
    return typst.compile(words.encode(), ignore_system_fonts=True)


def mark(folder, *options):
    """A `mark` that does not serve. Returns what it printed."""
    with redirect_stdout(io.StringIO()) as printed:
        cli.main(["mark", str(folder), *map(str, options)])
    return printed.getvalue()


def copy_for(room, marker):
    """The results on another laptop, which has no course."""
    return shutil.copytree(room.out, room.folder / marker / "results")


class Server:
    def __init__(self, folder, marker="ann", *options):
        command = [sys.executable, "-m", "autograder", "mark", folder, "--marker", marker, *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder.parent)
        self.process.stdout.readline()
        self.address = self.process.stdout.readline().strip()
        self.origin, self.token = self.address.split("/?token=")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        """As Ctrl-C does, unless it has been killed."""
        self.process.terminate()
        self.printed = self.process.communicate(timeout=60)[0]
        assert self.process.returncode in (0, -9)

    def request(self, path, form=None, token=None, **headers):
        """Returns the status and the page, after any redirection."""
        token = self.token if token is None else token
        headers["Cookie"] = f"autograder-mark-{self.origin.rpartition(':')[2]}={token}"
        body = None if form is None else urlencode(form, doseq=True).encode()
        request = urllib.request.Request(self.origin + path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                self.path = response.url.removeprefix(self.origin)
                self.headers = response.headers
                return response.status, response.read().decode(errors="replace")
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def page(self, path):
        status, page = self.request(path)
        assert status == 200, page
        return page

    def student(self, name):
        """The path of their page."""
        return re.search(r'href="(/students/\w+)"', self.page(f"/students?{urlencode({'find': name})}"))[1]

    def answer(self, name, question=WHY):
        return self.student(name).replace("/students", question)

    def form(self, path):
        """The page's main form, untouched."""
        form = re.search(r'<form class="(rubric|screen)".*?</form>', self.page(path), re.DOTALL)[0]
        hidden = dict(re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', form))
        return hidden | {name.removeprefix("was:"): value for name, value in hidden.items()}

    def give(self, name, item, **more):
        path = self.answer(name)
        status, page = self.request(path, self.form(path) | {"add": item} | more)
        assert status == 200, page

    def respond(self, path, code, response="confirm"):
        """Press the first button of the open question or notice `code` on the page at `path`."""
        block = self.page(path).partition(f'data-code="{code}"')[2].partition("data-code=")[0]
        item_ids = re.search(r'name="ids" value="([^"]*)"', block)[1]
        assert f'value="{response}"' in block
        assert self.request("/attention", {"ids": item_ids, "response": response})[0] == 200

    def comment_on_line(self, name, text, file_number=1):
        path = self.student(name)
        content = re.search(r'name="work" value="(\w+)"', self.page(f"{path}?file={file_number}&line=1"))[1]
        assert self.request(f"{path}/lines", {"file": file_number, "line": 1, "work": content, "text": text})[0] == 200

    def decide(self, name, **decisions):
        path = self.student(name)
        return self.request(
            path,
            self.form(path) | {key if ":" in key else f"decision:{key}": value for key, value in decisions.items()},
        )


def three_students(folder):
    room = Classroom(folder, SETTINGS)
    room.grade(folders(ann=work(50), bo=work(60), cy=work(70, "TODO")))
    return room


def give(folder, marker, name, *items):
    session = ReviewSession(ResultsDirectory(folder), marker)
    own = session.gradebook.row_named[name].answers["questions.why"]
    session.set(own.subject, own.mark, Mark(items), seen=[change.id for change in own.mark.changes])
