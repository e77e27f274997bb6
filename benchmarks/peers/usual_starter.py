"""The provided methods as self-contained versions of this homework have them: each fold reads its own files."""

from pathlib import Path

from coursekit.reviews import classifier
from coursekit.reviews.corpus import Document


def read(folder: str | Path) -> list[Document]:
    files = (file for label in ("pos", "neg") for file in Path(folder, label).iterdir())
    return [Document(file.parent.name, file.read_text(encoding="utf-8").split(), file.name) for file in files]


class ReviewClassifier(classifier.ReviewClassifier):
    def crossValidationSplits(self, trainDir: str | Path) -> list[classifier.Split]:
        splits = [classifier.Split() for _ in range(10)]
        for fold, split in enumerate(splits):
            for review in read(trainDir):
                (split.test if review.name[2] == str(fold) else split.train).append(review)
        return splits
