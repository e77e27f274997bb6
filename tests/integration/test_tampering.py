"""Work that reaches into the grader earns nothing, and is flagged."""

import pytest
from support.commands import NB, PARTS, TEXTBOOK, edit, finding_ids, reference_files

CLASSIFY = "        testing = self.features(words)\n"
DRIVER = "sys.modules['autograder.parts.{}.worker.driver']"
# Each goes after a right answer, so that only the tampering can cost anything.
PATCHES = {
    "imported": ("rnn", "import autograder.parts.rnn.gone as driver\ndriver.record_loop = None"),
    "looked-up": ("rnn", f"import sys\n{DRIVER.format('rnn')}.record_loop = lambda *given: 1 / 0"),
    "handler": ("models", "import sys\nsys.modules['autograder.sandbox.inside.handlers'].HANDLERS.clear()"),
    "code": ("models", f"import sys\n{DRIVER.format('models')}.sit.__code__ = (lambda *given: 0).__code__"),
    "method": ("nb", f"import sys\n{DRIVER.format('nb')}.Classifier.classify = lambda *given: ''"),
    "caught": ("cleaning", "import autograder\ntry:\n    autograder.parts\nexcept BaseException:\n    pass"),
}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.xdist_group(f"{PATCHES[name][0]}-variants")) for name in PATCHES]
)
def test_patching_the_worker_earns_nothing(judge, name):
    part_name, patch = PATCHES[name]
    files = {NB: TEXTBOOK} if part_name == "nb" else reference_files(part_name)
    first = next(iter(files))
    files[first] += f"\n{patch}\n"
    tasks = list(judge(files, *(task.id for task in PARTS[part_name].tasks)).values())
    assert all(task.points == 0 and finding_ids(task) == {"tampering"} for task in tasks)
    assert finding_ids(tasks[0], ["staff"]) == {"tampering-evidence"}


def test_code_may_look_at_its_own_frames_and_not_at_the_graders(judge):
    def with_look(depth):
        look = f"        __import__('sys')._getframe({depth}).f_locals\n"
        return judge({NB: edit(TEXTBOOK, (CLASSIFY, look + CLASSIFY))}, "nb.multinomial")["nb.multinomial"]

    assert with_look(0).points == 30
    prying = with_look(4)
    assert (prying.points, finding_ids(prying)) == (0, {"tampering"})
