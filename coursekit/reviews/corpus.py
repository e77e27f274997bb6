"""Reading labelled reviews from a folder or an archive, and dividing them into folds."""

import os
import random
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from coursekit.console import CourseError
from coursekit.decoding import decoded

LABELS = ("pos", "neg")
FOLDS = 10
REVIEW_FILE = (
    r"(?:txt_sentoken/|movie_reviews/)?"  # the top folder of Pang and Lee's archive, or of NLTK's
    r"(?P<label>pos|neg)/"
    r"(?!Thumbs\.db|desktop\.ini)"  # Windows leaves these in folders
    r"(?P<name>[^/.][^/]*)"  # no hidden file, and no deeper folder
)

MatchedFiles = Iterator[tuple[re.Match[str], bytes]]


class Document:
    """One review: its label, its tokens, and the name of its file."""

    def __init__(self, classifier: str = "", words: list[str] | None = None, name: str = "") -> None:
        self.classifier = classifier  # "pos" or "neg"
        self.words = [] if words is None else words
        self.name = name

    @property
    def klass(self) -> str:
        """The label, under the name that other courses' files use."""
        return self.classifier


def copies(reviews: Iterable[Document]) -> list[Document]:
    """Copy the reviews, so that a model which changes one does not change it for the next fold."""
    return [Document(review.classifier, review.words.copy(), review.name) for review in reviews]


def tokens(content: bytes) -> list[str]:
    """Split a file's content on white space."""
    return split_words(decoded(content))


def split_words(text: str) -> list[str]:
    # An interned word is stored once, and a dictionary finds it without comparing letters.
    return list(map(sys.intern, text.split()))


def normalise(review: str) -> list[str]:
    """Ordinary text as the corpus spells it: in lower case, with punctuation spaced out."""
    import html  # here, since a grading worker never needs it

    text = html.unescape(re.sub(r"<br\s*/?>", " ", review)).lower()
    text = text.translate(str.maketrans("‘’´`“”\x85…", "''''\"\"  "))
    return split_words(re.sub(r'([.,!?;:()"*])', r" \1 ", text))  # apostrophes and hyphens stay in their words


def is_lower_case(reviews: list[Document]) -> bool:
    """Going by the first few."""
    text = " ".join(word for review in reviews[:20] for word in review.words)
    return text == text.lower()


def read_reviews(path: Path) -> list[Document]:
    """The reviews in the pos/ and neg/ of a folder or an archive, in order of name."""
    reviews = []
    for (name, label), content in review_files(path).items():
        reviews.append(Document(sys.intern(label), tokens(content), name))
    return reviews


def review_files(path: Path) -> dict[tuple[str, str], bytes]:
    """The content of each review's file, by its name and label, in order of name."""
    files = {}
    labels_found = set()
    for match, content in corpus_files(path, REVIEW_FILE):
        label = match["label"].lower()
        files[match["name"], label] = content
        labels_found.add(label)

    for label in LABELS:
        if label not in labels_found:
            raise CourseError(f"{path / label} is missing or holds no reviews. {path} needs both pos/ and neg/.")
    return dict(sorted(files.items()))


def corpus_files(path: Path, pattern: str) -> MatchedFiles:
    """Yield the match and the content of each file in a folder, zip or tar whose path inside it matches `pattern`."""
    if not path.exists():
        raise CourseError(f"{path} does not exist.")
    wanted = re.compile(pattern, re.IGNORECASE)
    if path.is_dir():
        yield from _folder_files(path, wanted)
    else:
        yield from _archive_files(path, wanted)


def _folder_files(root: Path, wanted: re.Pattern[str]) -> MatchedFiles:
    for folder, _, names in os.walk(root, followlinks=True):
        inner_folder = Path(folder).relative_to(root).as_posix()
        prefix = "" if inner_folder == "." else f"{inner_folder}/"
        for name in names:
            match = wanted.fullmatch(prefix + name)
            if match:
                with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 (twice as fast as a Path)
                    yield match, file.read()


def _archive_files(path: Path, wanted: re.Pattern[str]) -> MatchedFiles:
    # These are slow to import, and neither a grading worker nor a run on a folder needs them.
    import tarfile
    import zipfile
    import zlib

    try:
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                for name in archive.namelist():
                    match = wanted.fullmatch(name)
                    if match:
                        yield match, archive.read(name)
        else:
            with tarfile.open(path) as tar:
                for member in tar:
                    match = wanted.fullmatch(member.name)
                    if not match:
                        continue
                    stream = tar.extractfile(member)
                    if stream:  # a folder has none
                        yield match, stream.read()
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError) as error:
        raise CourseError(f"{path} is not a folder of reviews, or is a corrupt archive.") from error


def into_folds(reviews: list[Document]) -> list[list[Document]]:
    """Ten lists of reviews. The digit after `cv` in a name is its fold. With other names, the folds are drawn."""
    if len(reviews) < FOLDS:
        raise CourseError(f"{FOLDS}-fold cross-validation needs at least {FOLDS} reviews, not {len(reviews)}.")
    folds = []
    for fold in range(FOLDS):
        prefix = f"cv{fold}"
        folds.append([review for review in reviews if review.name.startswith(prefix)])

    reviews_placed = sum(len(fold) for fold in folds)
    if reviews_placed == len(reviews) and all(folds):
        return folds
    return _stratified_folds(reviews)


def _stratified_folds(reviews: list[Document]) -> list[list[Document]]:
    """Random folds with the same share of each label. They are the same in every run."""
    shuffled = random.Random(0).sample(reviews, len(reviews))
    by_label = sorted(shuffled, key=lambda review: review.classifier)
    folds = []
    for fold in range(FOLDS):
        every_tenth = by_label[fold::FOLDS]
        folds.append(sorted(every_tenth, key=lambda review: review.name))
    return folds


def training_order(test_fold: int) -> list[int]:
    """The nine other folds, in the order in which a model trains on them.

    The half without the test fold comes first, and then the rest is halved in the same way. For fold 0 that gives
    5 6 7 8 9, 2 3 4, 1. Neighbouring folds therefore begin alike, and sharing.py does that training once.
    """
    order = []
    remaining = list(range(FOLDS))
    while len(remaining) > 1:
        first_half, second_half = halves(remaining)
        if test_fold in first_half:
            order += second_half
            remaining = first_half
        else:
            order += first_half
            remaining = second_half
    return order


def halves(folds: list[int]) -> tuple[list[int], list[int]]:
    """The first and the second half of the list. If its length is odd, the second is the longer."""
    middle = len(folds) // 2
    return folds[:middle], folds[middle:]
