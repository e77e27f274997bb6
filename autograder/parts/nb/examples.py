"""Showing a probe's question as an example that a student can work by hand."""

import re

from autograder.parts.nb.protocol import NEGATIVE, NO_LABEL, POSITIVE, Labelled, Probe

LABEL_NAMES = {POSITIVE: "pos", NEGATIVE: "neg", NO_LABEL: "no label"}
MAX_REVIEWS = 12
MAX_WORDS = 40


def all_questions(probes: list[Probe]) -> list[tuple[Probe, str]]:
    """In the order of the letters that answer them."""
    return [(probe, question) for probe in probes for question in probe.questions]


def worked_example(reviews: Labelled, question: str, expected: str, given: str, why: str = "") -> str:
    """`expected` and `given` are letters. `why` follows the expected label."""
    lines = ["Train on:"]
    for label, text in reviews[:MAX_REVIEWS]:
        lines.append(f"  {label}: {_shortened(text)}")
    if len(reviews) > MAX_REVIEWS:
        lines.append(f"  and {len(reviews) - MAX_REVIEWS} more")
    lines.append(f"Classify: {_shortened(question)}")
    lines.append(f"Expected: {LABEL_NAMES[expected]} {why}".strip())
    lines.append(f"Given:    {LABEL_NAMES[given]}")
    return "\n".join(lines)


def first_difference(probes: list[Probe], expected: str, given: str, why: str = "") -> str:
    """The first question on which two strings of answers differ."""
    for (probe, question), expected_letter, given_letter in zip(all_questions(probes), expected, given):
        if expected_letter != given_letter:
            return worked_example(probe.reviews, question, expected_letter, given_letter, why)
    return ""


def probe_in(example: str) -> Probe | None:
    """The one that a worked example shows, unless it is shortened."""
    question = re.search(r"^Classify: (.*)", example, re.MULTILINE)
    reviews = re.findall(r"^  (pos|neg): (.*)", example, re.MULTILINE)
    is_shortened = re.search(r"^  and \d+ more| \.\.\. \(\d+ words\)", example, re.MULTILINE)
    return Probe(reviews, [question[1]]) if question and reviews and not is_shortened else None


def _shortened(text: str) -> str:
    words = text.split()
    return text if len(words) <= MAX_WORDS else f"{' '.join(words[:8])} ... ({len(words)} words)"
