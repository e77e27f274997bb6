"""Putting probes together as a suite, with the family's answers to them.

A course's secret must go on giving the same suite, so nothing here may change the order in which numbers are drawn.
"""

import random
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import DecodeError, convert, msgpack, to_builtins

from autograder import __version__
from autograder.parts.nb.key import Behaviour, KnownModel, Suite
from autograder.parts.nb.protocol import Probe
from coursekit.datasets import cache_folder
from coursekit.files import digest, write_whole

from .family import behaviour, make_family
from .formula import BINARY, Model, Questions
from .probes import MADE_UP, UNSEEN, WORDS, Design, draw_probe, draw_templates, keep_close_calls, size, tiny_probes
from .signal_probes import draw_signal_probes
from .workings import workings

SMALL_PROBES = 36
TIE_PROBE = Probe([("pos", "fun plot"), ("neg", "dull plot")], ["plot", "fun", "dull"])
PADDING = [("pos", " ".join(MADE_UP[:15])), ("neg", " ".join(MADE_UP[15:30]))]
# A question is obvious if all of these agree on it, by this margin.
SENSIBLE_MODELS = [
    Model(),
    Model(counting=BINARY),
    Model(prior="prior-missing"),
    Model(total="total-of-both"),
    Model(constant=0.1, unknown_words=1),
]
OBVIOUS_MARGIN = 0.7


def usable_stop_words(stop_list: list[str]) -> list[str]:
    """Those that no other cleaning of tokens would drop."""
    return [word for word in stop_list if word.isalpha() and len(word) > 2]


def make_suite(rng: random.Random, stop_list: list[str], padded: bool) -> Suite:
    """In a `padded` suite, every corpus has thirty more words."""

    def pad(probes: list[Probe]) -> list[Probe]:
        return [Probe(probe.reviews + PADDING, probe.questions) for probe in probes] if padded else probes

    small = [keep_close_calls(probe, closest=3, others=8) for probe in pad(_draw_small_probes(rng))]
    small = sorted((probe for probe in small if probe.questions), key=size)
    long = keep_close_calls(_draw_long_probe(rng), closest=1, others=16)
    probes = [*pad([TIE_PROBE, *tiny_probes()]), *small, long]
    questions = Questions(probes)

    first_stop_word, second_stop_word = rng.sample(usable_stop_words(stop_list), 2)
    signal = draw_signal_probes(rng)
    small_templates = draw_templates(rng, wanted=4, reviews_in_a_class=range(1, 4))
    templates = draw_templates(rng, wanted=5, reviews_in_a_class=range(17, 24, 2))
    suite = Suite(
        probes=probes,
        family=_family(probes, questions, max_mistakes=1 if padded else 2),
        obvious=_obvious(questions),
        close_calls=small[::4],
        underflow=_underflow_probe(),
        templates=pad(templates),
        small_templates=pad(small_templates),
        stop_list=stop_list,
        stop_words=(first_stop_word, second_stop_word),
        signal=signal,
        workings=workings(probes[:-1]),
    )
    return _without_stop_words(suite)


def _family(probes: list[Probe], questions: Questions, max_mistakes: int) -> list[KnownModel]:
    """It takes most of a key's time, and an edit of the reference or the corpus leaves it as it was. So it is kept."""
    here = Path(__file__).parent
    name = digest(msgpack.encode(probes), max_mistakes, here / "family.py", here / "formula.py", __version__)
    path = cache_folder() / "data/nb-families" / name  # workers cannot read `data`
    with suppress(OSError, DecodeError):
        return msgpack.decode(path.read_bytes(), type=list[KnownModel])
    family = make_family(questions, max_mistakes)
    with suppress(OSError):
        write_whole(path, msgpack.encode(family))
    return family


def _without_stop_words(suite: Suite) -> Suite:
    """A course's stop list may hold a word of the probes, such as `plot`. There it then becomes `plots`."""
    ours = {*WORDS, *UNSEEN, *MADE_UP}
    taken = ours.union(suite.stop_list)
    new_name = {}
    for word in ours.intersection(suite.stop_list):
        new_name[word] = f"{word}s"
        while new_name[word] in taken:
            new_name[word] += "s"
    if not new_name:
        return suite

    def renamed(value: Any) -> Any:
        if isinstance(value, str):
            return " ".join(new_name.get(word, word) for word in value.split(" "))
        if isinstance(value, dict):
            return {renamed(key): renamed(item) for key, item in value.items()}
        return [renamed(item) for item in value] if isinstance(value, list | tuple) else value

    fields = renamed(to_builtins(suite, builtin_types=[bytes]))
    fields |= {"stop_list": suite.stop_list, "stop_words": suite.stop_words}
    return convert(fields, Suite)


def _draw_small_probes(rng: random.Random) -> list[Probe]:
    vocabularies = [WORDS[: rng.randint(4, 12)] for _ in range(SMALL_PROBES)]
    probes = []
    for words in vocabularies:
        design = Design(words=words, reviews=range(1, 8), review_length=range(1, 12), question_length=range(1, 9))
        probes.append(draw_probe(rng, design))
    return probes


def _draw_long_probe(rng: random.Random) -> Probe:
    words = rng.sample(MADE_UP, 1500)
    design = Design(words=words, reviews=range(5, 12), review_length=range(300, 1200), question_length=range(500, 2500))
    probe = draw_probe(rng, design)
    # Each review opens with words that say nothing, so that a model which reads only so far is found out.
    probe.reviews = [(label, f"{' '.join(rng.choices(WORDS, k=600))} {text}") for label, text in probe.reviews]
    return probe


def _underflow_probe() -> Probe:
    positive = " ".join(MADE_UP[:300])
    negative = " ".join(MADE_UP[300:600])
    return Probe([("pos", positive), ("neg", negative)], [positive, negative])


def _obvious(questions: Questions) -> Behaviour:
    margins = np.array([questions.margins(model) for model in SENSIBLE_MODELS])
    least_positive = margins.min(axis=0).clip(min=0)
    least_negative = margins.max(axis=0).clip(max=0)
    return behaviour(np.where(margins[0] > 0, least_positive, least_negative), doubt=OBVIOUS_MARGIN)
