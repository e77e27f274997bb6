"""The registry of data sets: where each is found, where it is downloaded from, and whom to credit."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from coursekit.console import CourseError, warn


@dataclass(frozen=True)
class Download:
    url: str
    checksum: str  # SHA-256, unless it starts with another algorithm's name

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


@dataclass(frozen=True)
class Dataset:
    folder: str
    credit: str
    downloads: tuple[Download, ...]  # alternatives, tried in order
    other_names: tuple[str, ...] = ()  # unpacked or derived forms, as glob patterns
    nltk_name: str = ""  # if NLTK has a copy among its corpora


GITHUB = "https://raw.githubusercontent.com"
SPANS = f"{GITHUB}/Harahan/tweet-sentiment-extraction/d25d22296cd17ab9c3f6d6a9cc64b5b9c608c705/data"
SPANS_CREDIT = "Kaggle's Tweet Sentiment Extraction (2020). The text is CC BY 4.0."

DATASETS = {
    "polarity": Dataset(
        folder="polarity",
        credit="Pang and Lee (2004), polarity data set v2.0. CC BY 4.0.",
        downloads=(
            Download(
                "https://www.cs.cornell.edu/people/pabo/movie-review-data/review_polarity.tar.gz",
                "fc0dccc2671af5db3c5d8f81f77a1ebfec953ecdd422334062df61ede36b2179",
            ),
            Download(
                f"{GITHUB}/nltk/nltk_data/gh-pages/packages/corpora/movie_reviews.zip",
                "a41211ae685019137410268134db6a1a14428c89b671eb83056151a878539008",
            ),
        ),
        other_names=("movie_reviews", "txt_sentoken"),
        nltk_name="movie_reviews",
    ),
    "aclimdb": Dataset(
        folder="aclimdb",
        credit="Maas, Daly, Pham, Huang, Ng and Potts (2011), Large Movie Review Dataset. Citation requested.",
        downloads=(
            Download(
                "https://ai.stanford.edu/~amaas/data/sentiment/aclImdb_v1.tar.gz",
                "c40f74a18d3b61f90feba1e17730e0d38e8b97c05fde7008942e91923d1658fe",
            ),
        ),
        other_names=("aclImdb_test.tar.gz", "aclImdb"),
    ),
    "crowdflower": Dataset(
        folder="crowdflower",
        credit="CrowdFlower, Emotion in Text, labelled by its contributors. CC BY 4.0.",
        downloads=(
            Download(
                f"{GITHUB}/tlkh/text-emotion-classification/ea3d2b75b2b3eae120fc58ef0defb8591c8bef76"
                "/dataset/original/text_emotion.csv",
                "b506deae0e0753f9276327b38a1b2ce31e43e5cc680a3db9c5283b16c5cd5d16",
            ),
        ),
        other_names=("crowdflower_data.csv",),
    ),
    "glove": Dataset(
        folder="glove",
        credit="Pennington, Socher and Manning (2014), GloVe Twitter vectors. PDDL.",
        downloads=(
            Download(
                "https://github.com/piskvorky/gensim-data/releases/download/glove-twitter-100/glove-twitter-100.gz",
                "md5:b04f7bed38756d64cf55b58ce7e97b15",
            ),
            Download(
                "https://nlp.stanford.edu/data/glove.twitter.27B.zip",
                "792af52f795d1a32c9842a3240f5f3fe5e941a8ff6df5eb0f9d668092ebc019c",
            ),
        ),
        other_names=("glove.twitter.27B.100d.txt", "glove.twitter.27B.100d*.txt"),
    ),
    "sentiment140": Dataset(
        folder="sentiment140",
        credit="Go, Bhayani and Huang (2009), Sentiment140. Citation requested.",
        downloads=(
            Download(
                "https://cs.stanford.edu/people/alecmgo/trainingandtestdata.zip",
                "004a3772c8a7ff9bbfeb875880f47f0679d93fc63e5cf9cff72d54a8a6162e57",
            ),
        ),
        other_names=("training.1600000.processed.noemoticon.csv", "random_pooled.csv"),
    ),
    "isot": Dataset(
        folder="isot",
        credit="Ahmed, Traore and Saad (2017), ISOT Fake News. A mirror lists CC BY-NC-SA 4.0.",
        downloads=(
            Download(
                "https://onlineacademiccommunity.uvic.ca/isot/wp-content/uploads/sites/7295/2023/03/News-_dataset.zip",
                "1846d4ca7abfedb53a4f7c233489d23a0e6c8bb79e7f56fb8345c4faceae5268",
            ),
        ),
        other_names=("True.csv",),
    ),
    "spans": Dataset(
        folder="tweet_spans",
        credit=SPANS_CREDIT,
        downloads=(Download(f"{SPANS}/train.csv", "192204063468a632b2601f6e833c42d7875b618d1a6e5c9529ad8ca58ee6be75"),),
    ),
    "spans-test": Dataset(
        folder="tweet_spans",
        credit=SPANS_CREDIT,
        downloads=(Download(f"{SPANS}/test.csv", "4d1fc2995ce88eb7d435f18563e93361f35956c3e74ed22572b9614eff6d04e6"),),
    ),
}


class DataMissing(CourseError):
    """The set is not on this machine, and could not be downloaded."""


def cache_folder() -> Path:
    """Where downloads and derived tables are kept."""
    return Path(os.environ.get("COURSE_CACHE") or user_cache_path("nlp-coursework", appauthor=False))


def data_folders() -> list[Path]:
    """The folders that hold one sub-folder for each set, in the order searched."""
    folders = []
    course_data = os.environ.get("COURSE_DATA")
    if course_data:
        folders.append(Path(course_data).expanduser().resolve())
    folders.append(cache_folder() / "data")
    return folders


def nltk_folders() -> list[Path]:
    """NLTK's search path, spelled out because Part 1 runs without NLTK."""
    from_environment = os.environ.get("NLTK_DATA", "").split(os.pathsep)
    folders = [Path(folder) for folder in from_environment if folder]

    parents = [Path.home(), Path(sys.prefix), Path(sys.prefix, "share"), Path(sys.prefix, "lib")]
    parents += [Path("/usr/share"), Path("/usr/local/share"), Path("/usr/lib"), Path("/usr/local/lib")]
    if "APPDATA" in os.environ:
        parents.append(Path(os.environ["APPDATA"]))
    for parent in parents:
        folders.append(parent / "nltk_data")
    return folders


def _copies(dataset: Dataset) -> Iterator[Path]:
    """Yield each copy of the set on this machine, the preferred one first."""
    patterns = [download.name for download in dataset.downloads]
    patterns.extend(dataset.other_names)
    for folder in data_folders():
        for pattern in patterns:
            yield from sorted((folder / dataset.folder).glob(pattern))
    if not dataset.nltk_name:
        return
    for folder in nltk_folders():
        for name in (f"{dataset.nltk_name}.zip", dataset.nltk_name):
            copy = folder / "corpora" / name
            if os.access(copy, os.R_OK):
                yield copy


def find(name: str) -> Path | None:
    """The set's file or folder, if it is already on this machine."""
    return next(_copies(DATASETS[name]), None)


def fetch(name: str) -> Path:
    """The set's file or folder, downloaded and verified if it is not here yet."""
    found = find(name)
    if found:
        return found
    dataset = DATASETS[name]
    causes = []
    if os.environ.get("COURSE_OFFLINE") == "1":
        causes.append("COURSE_OFFLINE=1 forbids a download")
    else:
        for download in dataset.downloads:
            try:
                return _download(download, cache_folder() / "data" / dataset.folder)
            except ValueError:
                causes.append(f"the download from {download.url} is corrupt: its checksum is wrong")
            except OSError as error:
                causes.append(f"{download.url} could not be downloaded: {type(error).__name__}")
    raise DataMissing(
        f"the {name} data is not on this machine ({'; '.join(causes)}). Run `autograder data {name}` when online, "
        f"or set COURSE_DATA to a folder that holds {dataset.folder}/{dataset.downloads[0].name}."
    )


def _download(download: Download, folder: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    warn(f"Downloading {download.url}")
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=30)
    return Path(pooch.retrieve(download.url, download.checksum, download.name, folder, downloader=downloader))


def verify(name: str, path: Path) -> bool:
    """Whether `path` is the published file. An unpacked or derived form has no checksum, and gives False."""
    from pooch.hashes import hash_matches

    for download in DATASETS[name].downloads:
        if path.name == download.name:
            if not hash_matches(path, download.checksum):
                raise CourseError(f"{path} is corrupt: its checksum is wrong. Delete it and download it again.")
            return True
    return False
