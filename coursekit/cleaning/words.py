"""The word lists that answer files import from here. They are defined in coursekit/text/words.py."""

from coursekit.text.words import NEGATORS, STOP_WORDS, lemma, stem

__all__ = ["NEGATORS", "STOP_WORDS", "lemma", "stem"]
