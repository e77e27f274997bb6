"""What is done to a text before a model reads it."""

from collections.abc import Callable
from dataclasses import dataclass

from coursekit.text.tokens import tokenize
from coursekit.text.words import NEGATORS, lemma, stem

# The student's function.
Treat = Callable[[str, bool, Callable[[str], str] | None], list[str]]

KEPT = NEGATORS | {"t"}  # "can't" is "can t" where an article has lost its apostrophes


@dataclass(frozen=True, kw_only=True)
class Treatment:
    remove_stop_words: bool = False
    keep_negators: bool = False
    reduce: Callable[[str], str] | None = None  # from a word to its lemma or stem

    def apply(self, text: str, treat: Treat) -> str:
        if not self.keep_negators:
            return " ".join(treat(text, self.remove_stop_words, self.reduce))
        tokens: list[str] = []
        for token in tokenize(text):
            tokens += treat(token, token.lower() not in KEPT, self.reduce)
        return " ".join(tokens)


BASELINE = "none"
CONTROL = "none, other seeds"  # any gain that this shows is noise
BOTH = "both"
TREATMENTS = {
    BASELINE: Treatment(),
    CONTROL: Treatment(),
    "stop words": Treatment(remove_stop_words=True),
    "stop words, negators kept": Treatment(remove_stop_words=True, keep_negators=True),
    "lemmas": Treatment(reduce=lemma),
    BOTH: Treatment(remove_stop_words=True, reduce=lemma),
}
STEMMING = {"stems": Treatment(reduce=stem)}
