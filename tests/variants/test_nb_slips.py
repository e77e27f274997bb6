"""Part 1 points at the line of a fault, shows the numbers, and charges for it once."""

import ast
import dis
from contextlib import suppress
from types import CodeType

import pytest
from support.commands import (
    NB,
    ROOT,
    TEXTBOOK,
    autograder,
    edit,
    finding_ids,
    grade,
    judge_in,
    make_course,
    write_files,
)

from autograder.checks.slips.worker import edits
from autograder.checks.slips.worker.compiling import Compiler
from autograder.pages.text import describe
from autograder.parts.nb import textbook
from autograder.parts.nb.slips import find_slip
from autograder.sandbox.inside import student

EXACT_TASKS = ("nb.multinomial", "nb.stopwords", "nb.binary", "nb.signal_words")
FORMULA = "math.log((count + 1) / (total + size))"
DECISION = '        return "pos" if scores["pos"] >= scores["neg"] else "neg"'
FROM_ZERO = """        top, winner = 0, "neg"
        for label, score in scores.items():
            if score > top:
                top, winner = score, label
        return winner"""
NO_BRACKETS = edit(TEXTBOOK, (FORMULA, "math.log(count + 1 / (total + size))"))
# The text to replace, the slip, and the start of the line that has it.
SLIPS = {
    "operator": (FORMULA, "math.log((count + 1) / (total * size))", "score += math.log"),
    "name": ("self.counts[label][word]\n", "self.counts[label][label]\n", "count = self"),
    "equals": ("score += math", "score = math", "score = math.log((count"),
    "logarithm": (FORMULA, "(count + 1) / (total + size)", "score += (count"),
    "range": ("for word in testing:", "for word in testing[1:]:", "for word in testing"),
    "indentation": ("            self.vocabulary.add", "        self.vocabulary.add", "self.vocabulary.add"),
    "crash": (DECISION, f"    {DECISION}", 'return "pos" if'),
}


def line_of(start, source):
    return next(number for number, line in enumerate(source.splitlines(), 1) if line.strip().startswith(start))


def plain_fault(judge, source, **files):
    task = judge({NB: source, **files}, "nb.multinomial")["nb.multinomial"]
    return next(finding for finding in task.verdict.findings if finding.is_fault)


@pytest.mark.parametrize("kind", SLIPS)
def test_a_slip_gets_its_line_and_is_paid_for_once(judge, kind):
    old, new, start = SLIPS[kind]
    source = edit(TEXTBOOK, (old, new))
    tasks = judge({NB: source}, "nb.multinomial", "nb.binary", "nb.signal_words")
    [fault] = [finding for task in tasks.values() for finding in task.verdict.findings if finding.is_fault]
    assert (fault.file, fault.line) == (NB, line_of(start, source))
    assert fault.code.startswith(start) and fault.code in describe(fault)
    assert tasks["nb.multinomial"].points in (15, 24) and tasks["nb.signal_words"].points == 10
    assert tasks["nb.binary"].points == (10 if tasks["nb.binary"].verdict.at_chance else 20)


def test_the_obvious_comes_first_and_a_useless_model_keeps_half_of_what_relies_on_it(judge):
    source = edit(TEXTBOOK, (DECISION, FROM_ZERO))
    tasks = judge({NB: source}, *EXACT_TASKS, "nb.best")
    [fault] = tasks["nb.multinomial"].verdict.findings
    assert (fault.title, fault.line) == ("It always answers neg", line_of("top, winner = 0", source))
    assert "Your probabilities are right" in fault.example
    assert [task.points for task in tasks.values()] == [15, 5, 10, 10, 15]
    assert not tasks["nb.best"].verdict.hidden_figures  # mended code enters no competition


def test_a_slip_in_counting_is_not_named_as_a_mistake_in_scoring(judge):
    counting = "self.counts[classifier][word] = self.counts[classifier].get(word, -1) + 1"
    fault = plain_fault(judge, edit(TEXTBOOK, ("self.counts[classifier][word] += 1", counting)))
    assert (fault.id, fault.code) == ("slip", counting)


def test_a_slip_in_a_helper_file_is_found_there(judge):
    source = edit(
        TEXTBOOK, (FORMULA, "smoothed(count, total, size)"), ("import math", "import math\nfrom sums import *")
    )
    helper = "from math import log\n\ndef smoothed(count, total, size):\n    return log((count + 1) / total + size)\n"
    fault = plain_fault(judge, source, **{"NB/sums.py": helper})
    assert (fault.file, fault.line) == ("NB/sums.py", 4)
    assert "sums.py, line 4)" in fault.example


def test_a_slow_import_inside_a_function_does_not_hide_the_line(judge):
    source = edit(NO_BRACKETS, ("        scores = {}", "        import numpy\n        scores = {}"))
    assert plain_fault(judge, source).line == line_of("score += math", source)


def test_two_faults_at_once_get_the_numbers(judge):
    source = edit(TEXTBOOK, (FORMULA, "math.log((count * count + 1) / (total + size * size))"))
    fault = plain_fault(judge, source)
    [marked] = [line for line in fault.example.splitlines() if "<- the first difference" in line]
    assert not fault.line and marked.startswith("P(") and "| pos)" in marked
    assert f"(line {line_of('score += math', source)})" in marked
    assert all(row in fault.example for row in ("tokens, N", "vocabulary, V", "count of ", "P(neg)", "score(neg)"))


def test_another_smoothing_constant_is_no_difference(judge):
    source = edit(TEXTBOOK, (FORMULA, "math.log((count + 3) / (total + 3 * size))"), (DECISION, FROM_ZERO))
    example = plain_fault(judge, source).example
    assert "first difference" not in example and "Another constant" in example


def test_a_model_that_depends_on_order_is_not_accused_of_changing_words(judge):
    source = edit(
        TEXTBOOK, ("for word in testing:", "for word in testing[1:-1] or testing:"), ("+ size)", "+ size + 7)")
    )
    tasks = judge({NB: source}, *EXACT_TASKS)
    assert {mistake for task in tasks.values() for mistake in finding_ids(task)} == {"wrong-answer"}


def test_each_view_shows_the_line_and_never_the_edit(course, tmp_path):
    work = write_files(tmp_path / "ann", {NB: NO_BRACKETS})
    line = line_of("score += math", NO_BRACKETS)
    [finding] = grade(work, tmp_path / "out", course)["ann"]["result"]["tasks"][0]["verdict"]["findings"]
    assert (finding["file"], finding["line"]) == (NB, line)
    pages = [(tmp_path / "out" / name).read_text() for name in ("ann/feedback.html", "ann/result.json")]
    for view in (*pages, autograder("check", work, "--only", "nb.multinomial", "--course", course, ok=False).stdout):
        assert f"line {line}" in view and "math.log(count + 1 / (total + size))" in view
        assert "(count + 1)" not in view


def test_a_course_can_switch_the_line_off(course, judge, tmp_path):
    quiet = make_course(tmp_path / "course", "show_lines = false", like=course)
    row = grade(write_files(tmp_path / "ann", {NB: NO_BRACKETS}), tmp_path / "out", quiet)["ann"]
    assert float(row["nb.multinomial"]) == judge({NB: NO_BRACKETS}, "nb.multinomial")["nb.multinomial"].points
    assert row["nb.binary"] == "20"
    told = str(row["result"]["tasks"])
    assert "the first difference" in told and "line" not in told.replace("baseline", "")


@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        ("        scores = {}", "        breakpoint()\n        scores = {}", "breakpoint"),
        ("class NaiveBayes", "raise LookupError('\\n' + '*' * 70)\nclass NaiveBayes", "nltk-data"),
        ("        scores = {}", "        import nowhere; nowhere.load()\n        scores = {}", "missing-package"),
    ],
)
def test_an_error_has_its_cause_and_its_place(judge, old, new, mistake):
    fault = plain_fault(judge, edit(TEXTBOOK, (old, new)))
    assert (fault.id, fault.code) == (mistake, new.splitlines()[0].strip())


def test_a_file_in_utf_16_is_told_so(judge):
    fault = plain_fault(judge, TEXTBOOK.encode("utf-16"))
    assert (fault.id, fault.line, fault.code) == ("encoding", 1, TEXTBOOK.splitlines()[0])


@pytest.mark.parametrize(
    ("loop", "points", "start"),
    [
        ("while self.naiveBayesBool:\n            while self.naiveBayesBool:\n                pass\n            pass", 0, "while self"),
        ("turn = 0\n        while self.naiveBayesBool:\n            turn += 1\n            if turn < 0:\n                break", 10, "if turn"),
    ],
    ids=["endless", "slip"],
)  # fmt: skip
def test_a_timeout_has_the_head_of_its_loop_or_the_line_of_its_slip(course, tmp_path, loop, points, start):
    hurried = make_course(tmp_path, "limits.call_seconds = 1", like=course)
    source = edit(TEXTBOOK, ("        scores = {}", f"        {loop}\n        scores = {{}}"))
    task = judge_in(hurried, {NB: source}, "nb.binary")["nb.binary"]
    [finding] = task.verdict.findings
    assert (finding.id, task.points) == ("timeout", points)
    assert finding.code.startswith(start) and "while self.naiveBayesBool:" in finding.example


def test_a_classify_that_never_ends_does_not_cost_the_signal_words(course, tmp_path):
    hurried = make_course(tmp_path, "limits.call_seconds = 1", like=course)
    source = edit(
        TEXTBOOK, ("        scores = {}", "        while True:\n            self.tries = 1\n        scores = {}")
    )
    assert judge_in(hurried, {NB: source}, "nb.signal_words")["nb.signal_words"].points == 10


def test_an_import_that_is_never_used_costs_nothing(judge):
    imports = (
        "import math, nowhere\nimport psutil as installed\nfrom itertools import izip\nimport autograder, no_plots"
    )
    fallback = "try:\n    from faster import log\nexcept ImportError:\n    log = math.log\nlog(1)"
    unused_in_grading = f"{fallback}\n\n\ndef draw():\n    no_plots.show()\n\n\nclass NaiveBayes"
    source = edit(TEXTBOOK, ("import math", imports), ("class NaiveBayes", unused_in_grading))
    helper = "import speedups\n\ndef log(number):\n    return speedups.log(number)\n"
    task = judge({NB: source, "NB/faster.py": helper}, "nb.multinomial")["nb.multinomial"]
    assert task.points == 30
    assert [finding.title.split()[0] for finding in task.verdict.findings] == ["nowhere", "psutil", "autograder"]


@pytest.mark.parametrize(
    ("answer", "old", "new", "marked"),
    [
        ("two_of_each", "_total + v)", "_total)", "2/1 = 2 (line 52)"),
        ("arrays", "+ size)", ")", "2 (line 43)"),
        ("log_odds", "odds < 0", "odds < -2", None),
    ],
)
def test_the_numbers_are_found_however_the_answer_is_written(judge, answer, old, new, marked):
    source = edit((ROOT / f"benchmarks/mutants/answers/nb_{answer}.py").read_text(), (old, new))
    rows = [row for row in plain_fault(judge, source).example.splitlines() if "first difference" in row]
    assert [marked in row and row.startswith("P(fun | pos)") for row in rows] == ([True] if marked else [])


def test_of_two_edits_that_mend_a_slip_the_quick_one_is_taken(judge, monkeypatch):
    """`update(training)` is right too, and would make the best model take a minute on the real reviews."""
    slips = []
    monkeypatch.setattr(textbook, "find_slip", lambda *a, **k: slips.append(find_slip(*a, **k)) or slips[-1])
    source = edit(TEXTBOOK, ("self.vocabulary.add(word)", "self.vocabulary.update(word)"))
    judge({NB: source}, "nb.multinomial")
    taken = slips[0].edit
    tree = ast.parse(source)
    edits.make(edits.candidates(NB, tree, [taken.line])[taken.number].changes())
    assert "update(training)" not in ast.unparse(tree) and "update(words)" not in ast.unparse(tree)
    assert taken.line == line_of("self.vocabulary.update", source)


def test_compiling_one_function_gives_the_code_of_the_whole_edited_file(tmp_path, monkeypatch):
    def operations(code):
        """Calls are left out: Python compiles `math.log(x)` in another way where it has seen the import."""
        return [(own.opname, own.argrepr) for own in dis.get_instructions(code) if "_OP" in own.opname]

    def functions(code):
        inner = [own for own in code.co_consts if isinstance(own, CodeType)]
        yield from ((own.co_name, own.co_names, own.co_varnames, operations(own)) for own in inner)
        for own in inner:
            yield from functions(own)

    tree = ast.parse(TEXTBOOK)
    monkeypatch.setattr(student, "_scratch", tmp_path, raising=False)
    monkeypatch.setitem(student.compiled, NB, student.compile_tree(NB, tree))
    compiler = Compiler(NB, tree)
    compared = 0
    for candidate in edits.candidates(NB, tree, range(200))[::7]:
        with suppress(SyntaxError):
            spliced = compiler.with_changes(candidate.changes())
            with edits.changed(candidate.changes()):
                assert list(functions(spliced)) == list(functions(student.compile_tree(NB, tree)))
            compared += 1
    assert compared > 100
