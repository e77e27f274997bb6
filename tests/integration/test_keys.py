"""A key is made again, and a submission run again, when code that its verdicts depend on changes, and only then."""

import shutil

import pytest
from support.commands import (
    ROOT,
    autograder,
    begun_skeletons,
    grade,
    make_course,
    read_csv,
    reference_files,
    run,
    write_files,
)

from autograder.course.layout import template_files

VERSIONS = """
from autograder.course.course import Course
from autograder.course.imports import code_version, part_modules
from autograder.course.starter import load_starter
course = Course.find(None)
for part in course.parts.values():
    print(part.name, code_version(part_modules(load_starter(course, part))))
"""


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project to edit. Python imports it first when it runs in this folder."""
    for package in ("autograder", "coursekit"):
        shutil.copytree(ROOT / package, tmp_path / package)
    return write_files(tmp_path, {name: (ROOT / name).read_bytes() for name in template_files(ROOT)})


def touch_up(*files):
    assert files
    for file in files:
        file.write_text(file.read_text(encoding="utf-8") + "\n# edited\n", encoding="utf-8")


@pytest.mark.parametrize(
    ("pattern", "outdated"),
    [
        ("coursekit/**/plots.py", set()),
        ("autograder/pages/*.py", set()),
        ("autograder/parts/cleaning/mistakes.py", {"cleaning"}),
        ("autograder/checks/networks/worker/observing.py", {"models", "ablation"}),
        ("coursekit/reviews/sharing.py", {"nb"}),
    ],
)
def test_an_edit_outdates_only_the_parts_that_use_it(checkout, pattern, outdated):
    before = set(run("-c", VERSIONS, cwd=checkout).stdout.splitlines())
    touch_up(*checkout.glob(pattern))
    after = set(run("-c", VERSIONS, cwd=checkout).stdout.splitlines())
    assert {line.split()[0] for line in after - before} == outdated


def test_grading_follows_those_edits(checkout):
    write_files(
        make_course(checkout / "mine"), {f"one/{name}": text for name, text in begun_skeletons("cleaning").items()}
    )

    def remakes_and_reruns():
        command = ("grade", "mine/one", "--out", "out", "--course", "mine", "--only", "cleaning", "--unconfined")
        done = autograder(*command, cwd=checkout)
        return "Making the key" in done.stderr, "Code was run for 1" in done.stdout

    assert remakes_and_reruns() == (True, True)
    touch_up(*checkout.glob("coursekit/**/plots.py"))
    assert remakes_and_reruns() == (False, False)
    touch_up(checkout / "solutions/parts/cleaning/make_key.py")
    assert remakes_and_reruns() == (True, True)


def test_an_upgrade_that_takes_an_exported_total_to_0_is_listed(checkout):
    """The earlier release has a name that the answer reads, and the later one does not."""
    module = checkout / "coursekit/cleaning/__init__.py"
    later_source = module.read_text(encoding="utf-8")
    module.write_text(f"{later_source}\nREMOVED_NAME = 1\n", encoding="utf-8")
    course = make_course(checkout / "mine", "questions.cleaning_results.enabled = false")
    [source] = reference_files("cleaning").values()
    source += "\nimport coursekit.cleaning\nOFFSET = coursekit.cleaning.REMOVED_NAME\n"
    submission = write_files(checkout / "ann", {"cleaning.py": source})
    row = grade(submission, checkout / "out", course, only="cleaning", cwd=checkout)["ann"]
    assert (row["total"], row["total_is"]) == ("16", "final")

    module.write_text(later_source, encoding="utf-8")
    grade(submission, checkout / "out", course, only="cleaning", cwd=checkout)
    changes = read_csv(checkout / "out/changes.csv")
    assert changes == [{"submission": "ann", "previous_total": "16", "total": "0", "cause": "regrade"}]
    assert 'data-code="exported-total-changed"' in (checkout / "out/report.html").read_text(encoding="utf-8")
