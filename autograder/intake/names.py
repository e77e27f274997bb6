"""Names as students, browsers and platforms change them."""

import re
import unicodedata
from collections.abc import Iterable

# What a platform or a browser adds to the name of a file that it has seen before: "-2" or " (1)".
REPEAT_MARK = re.compile(r"( ?\(\d+\)|-\d+){1,3}(?=\.|/|$)")
OLD_COPY = re.compile(r"\b(old|backup|bak|drafts?|previous)\b", re.IGNORECASE)
# Words that say nothing of whose work it is.
IMPERSONAL = r"""
      (homework|hw|assignment|project|part|piece|batch|version|attempt|downloads?|late|try|tests?)\d*
    | (class|run|round)\d* | (pa|v)\d+
    | (re)?submissions? | answers? | solutions? | uploads? | coursework | work | code | src | files | folder
    | final | new | best | copy | my | students | stragglers? | archive | nlp | first | second | again
"""


def plain_name(name: str) -> str:
    """The same for MyAnswer.py, my_answer.PY, MyAnswer-2.py and MyAnswer.py.txt."""
    name = REPEAT_MARK.sub("", name.lower())
    name = name.replace(".py.txt", ".py").replace(".py.py", ".py")
    return re.sub(r"[\s_-]", "", name)


def without_suffix(name: str) -> str:
    return re.sub(r"(\.tar)?\.\w{1,5}$", "", name) or name


def could_be_person(name: str, course_words: Iterable[str]) -> bool:
    """False for submission (1), hw2_final, or a name made of `course_words`, such as an answer file's."""
    longest_first = sorted(map(plain_name, course_words), key=len, reverse=True)
    words = "|".join(rf"{re.escape(word)}\d*" for word in longest_first)
    rest = re.sub(f"{words}|{IMPERSONAL}", "", plain_name(name), flags=re.VERBOSE)
    return bool(rest) and not OLD_COPY.search(name)


def letters(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
