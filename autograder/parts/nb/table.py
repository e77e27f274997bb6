"""The table that one would work by hand for an example, beside the numbers that the student's code computed."""

import math
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.findings import Failure, printable
from autograder.parts.nb.key import NBRun, Working
from autograder.parts.nb.protocol import ANSWER_FILE, MAX_NUMBERS, Mode, Number, Probe, WatchNumbers
from coursekit.reviews.corpus import LABELS

# A score may be in another base, and negated.
SCALES = [sign / math.log(base) for base in (math.e, 2, 10) for sign in (1, -1)]
MARK = "<- the first difference"
ALL_AGREE = "Your probabilities are right. Look at what your code does with them."
OTHER_SMOOTHING = "The table adds 1 and uses V. Another constant, or V + 1, is right too, and gives other scores."


@dataclass
class Row:
    """A probability or a score."""

    name: str
    working: str  # such as "(2+1)/(3+4) = "
    value: float
    label: str
    word: str = ""
    numerator: int | None = None  # a score has none
    tokens_and_vocabulary: tuple[int, int] | None = None  # only a likelihood has these
    theirs: Number | None = None
    agrees: bool = False


def numbers_table(run: NBRun, mode: Mode, probe: Probe, question: str, working: Working) -> str:
    words = list(dict.fromkeys(question.split()))
    scores = working.scores[probe.questions.index(question)]
    probabilities = _probabilities(working, words)
    score_rows = [Row(f"score({label})", "", score, label) for label, score in zip(LABELS, scores)]

    numbers = _watch(run, mode, Probe(probe.reviews, [question]))
    _pair(probabilities, numbers)
    if len(words) > 1 and not any(number.word for number in numbers):
        # The code does not show which word a number is for, so it is asked about one word at a time.
        for position, word in enumerate(words, start=1):
            alone = _probabilities(working, [word])
            _pair(alone, _watch(run, mode, Probe(probe.reviews, [word])))
            probabilities[2 * position : 2 * position + 2] = alone[2:]
    _pair_scores(score_rows, [number for number in numbers if number.role == "compared"])
    rows = probabilities + score_rows
    remarks = []
    if any(row.theirs and _is_smoothed_otherwise(row.theirs, row) for row in probabilities):
        remarks.append(OTHER_SMOOTHING)
        for row in score_rows:
            row.agrees = True  # they cannot be compared
    can_be_seen = bool(numbers) and all(number.role != "element" for number in numbers)
    return "\n".join([*_counts(working, words), "", *_side_by_side(rows, can_be_seen, run.show_lines), *remarks])


def _watch(run: NBRun, mode: Mode, probe: Probe) -> list[Number]:
    try:
        with run.loaded_worker() as worker:
            return worker.call(WatchNumbers(mode, probe))[:MAX_NUMBERS]
    except Failure:
        return []


def _counts(working: Working, words: list[str]) -> list[str]:
    rows = [("By hand", *LABELS), ("reviews", *working.reviews), ("tokens, N", *working.tokens)]
    rows += [(f"count of {word}", *working.counts.get(word, (0, 0))) for word in words]
    lines = [f"{name:<16}{positive:>5}{negative:>5}" for name, positive, negative in rows]
    return [*lines, f"{'vocabulary, V':<16}{working.vocabulary:>5}"]


def _probabilities(working: Working, words: list[str]) -> list[Row]:
    rows = []
    all_reviews = sum(working.reviews)
    for label, reviews in zip(LABELS, working.reviews):
        rows.append(Row(f"P({label})", f"{reviews}/{all_reviews} = ", reviews / all_reviews, label, "", reviews))
    for word in words:
        for label, count, tokens in zip(LABELS, working.counts.get(word, (0, 0)), working.tokens):
            sums = f"({count}+1)/({tokens}+{working.vocabulary}) = "
            likelihood = (count + 1) / (tokens + working.vocabulary)
            sizes = (tokens, working.vocabulary)
            rows.append(Row(f"P({word} | {label})", sums, likelihood, label, word, count + 1, sizes))
    return rows


def _pair(rows: list[Row], numbers: list[Number]) -> None:
    """Give each row the student's number for its class and word: an equal one, or else one that no row has."""
    numbers = [number for number in numbers if number.role in ("logged", "quotient", "element")]
    words_are_known = any(number.word for number in numbers)

    def fitting(row: Row) -> list[Number]:
        taken = [other.theirs for other in rows if other.theirs]
        free = [number for number in numbers if not any(number is other for other in taken)]
        of_its_word = [number for number in free if number.word == row.word or not words_are_known]
        return [number for number in of_its_word if number.label in ("", row.label)]

    for row in rows:
        row.theirs = next((number for number in fitting(row) if _agrees(number, row)), None)
        row.agrees = row.theirs is not None
    _pair_prior_odds(rows, numbers)
    for row in rows:
        spare = fitting(row)
        if row.theirs is None and spare:
            row.theirs = min(spare, key=lambda number: (number.role == "quotient", number.fraction is None))


def _pair_prior_odds(rows: list[Row], numbers: list[Number]) -> None:
    """Some code divides one class's reviews by the other's, which stands for both priors."""
    priors = [row for row in rows if not row.word]
    counts = tuple(row.numerator for row in priors)
    odds = [number for number in numbers if not number.word and number.fraction in (counts, counts[::-1])]
    if odds and not any(row.agrees for row in priors):
        for row in priors:
            row.theirs = odds[0]
            row.agrees = True


def _agrees(number: Number, row: Row) -> bool:
    """Some code takes the logarithm of each numerator, and deals with the denominators apart."""
    is_numerator = number.role == "logged" and number.fraction is None and number.value == row.numerator
    return is_numerator or _same(number.value, row.value) or _is_smoothed_otherwise(number, row)


def _is_smoothed_otherwise(number: Number, row: Row) -> bool:
    """With another constant, or with room for an unknown word. Both are right."""
    if not (number.fraction and row.numerator and row.tokens_and_vocabulary) or _same(number.value, row.value):
        return False
    top, bottom = number.fraction
    tokens, vocabulary = row.tokens_and_vocabulary
    constant = top - (row.numerator - 1)
    return constant > 0 and any(_same(bottom, tokens + constant * vocabulary + room) for room in (0, 1, constant))


def _pair_scores(rows: list[Row], compared: list[Number]) -> None:
    for row in rows:
        fitting = [number for number in reversed(compared) if number.label in ("", row.label)]
        equal = [number for number in fitting if any(_same(number.value, row.value * scale) for scale in SCALES)]
        labelled = [number for number in fitting if number.label]
        row.theirs = next(iter(equal + labelled), None)
        row.agrees = bool(equal)


def _same(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-5)


def _side_by_side(rows: list[Row], can_be_seen: bool, show_lines: bool) -> list[str]:
    """A probability that was not seen is a difference, unless the code works on arrays, which are seen in part."""
    differing = [row for row in rows if not row.agrees and (row.theirs or (can_be_seen and row.numerator))]
    cells = [("", "By hand", "Your code" if any(row.theirs for row in rows) else "", "")]
    for row in rows:
        theirs = _shown(row.theirs, show_lines) if row.theirs else "not seen" if row in differing else ""
        mark = MARK if differing and row is differing[0] else ""
        cells.append((row.name, f"{row.working}{row.value:.4g}", theirs, mark))

    widths = [max(len(line[column]) for line in cells) for column in range(4)]
    lines = ["   ".join(cell.ljust(width) for cell, width in zip(line, widths)).rstrip() for line in cells]
    return lines if differing or not can_be_seen else [*lines, ALL_AGREE]


def _shown(number: Number, with_line: bool) -> str:
    text = f"{number.value:.4g}"
    if number.fraction:
        text = f"{number.fraction[0]:.4g}/{number.fraction[1]:.4g} = {text}"
    if not with_line:
        return text
    file = "" if number.file == ANSWER_FILE else f"{printable(PurePosixPath(number.file).name, 40)}, "
    return f"{text} ({file}line {number.line})"
