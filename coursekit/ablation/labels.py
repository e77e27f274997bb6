"""Statistics of one label's texts: how long they are, and which tokens give the label away."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from coursekit.corpora.labelled import LabelledTexts
from coursekit.text.tokens import tokenize

# The student's function: from (texts, labels, label, count) to the tokens that best give that label away.
Giveaways = Callable[[list[str], list[int], int, int], list[str]]

GIVEAWAYS_PER_LABEL = 8


@dataclass(frozen=True, kw_only=True)
class Giveaway:
    token: str
    share_inside: float  # of this label's texts that hold the token
    share_outside: float  # of all other texts that hold it


@dataclass(frozen=True, kw_only=True)
class LabelSummary:
    name: str
    lengths: list[int]  # of each of its texts, in words
    giveaways: list[Giveaway]  # the best first


def summarise_label(corpus: LabelledTexts, label: int, find_giveaways: Giveaways | None) -> LabelSummary:
    tokens = list(find_giveaways(corpus.texts, corpus.labels, label, GIVEAWAYS_PER_LABEL)) if find_giveaways else []
    wanted = set(tokens)

    lengths = []
    texts_inside: Counter[str] = Counter()  # by token
    texts_outside: Counter[str] = Counter()
    for text, text_label in zip(corpus.texts, corpus.labels):
        present = wanted.intersection(tokenize(text.lower()))
        if text_label == label:
            lengths.append(len(text.split()))
            texts_inside.update(present)
        else:
            texts_outside.update(present)

    size_inside = len(lengths)
    size_outside = max(1, len(corpus) - size_inside)
    giveaways = []
    for token in dict.fromkeys(tokens):
        share_inside = texts_inside[token] / size_inside
        share_outside = texts_outside[token] / size_outside
        giveaways.append(Giveaway(token=token, share_inside=share_inside, share_outside=share_outside))
    return LabelSummary(name=corpus.classes[label], lengths=lengths, giveaways=giveaways)
