"""Finding the tweets and vectors on this machine, and caching the preprocessed result."""

from pathlib import Path

import msgspec

from coursekit import datasets
from coursekit.console import CourseError, info
from coursekit.emotions.corpus import EncodedTweets, build_corpus, words_of
from coursekit.emotions.glove import read_vectors, table_in
from coursekit.emotions.synthetic import synthetic_tweets, synthetic_vectors
from coursekit.emotions.tweets import read_tweets
from coursekit.files import digest, write_whole

TWEET_FILE = "crowdflower_data.csv"
MAX_HASHED_BYTES = 50_000_000  # hashing a larger file would take seconds


def find_tweets(home: Path) -> Path | None:
    """The file of tweets in `data/`, under the working folder or `home`, or else among the downloads."""
    for folder in (Path(), home):
        file = folder / "data" / TWEET_FILE
        if file.exists():
            return file
    return datasets.find("crowdflower")


def find_glove(named: Path | None, home: Path, dimensions: int) -> Path | None:
    """The file of vectors. `named` is the file or folder that the user gave. With none, the usual places are tried."""
    if named is None:
        return _search_for_glove(home, dimensions)
    if not named.is_dir():
        return named
    file = table_in(named, dimensions)
    if file is None:
        raise CourseError(f"{named} has no Twitter GloVe table of {dimensions} dimensions. Name the file itself.")
    return file


def _search_for_glove(home: Path, dimensions: int) -> Path | None:
    folders = [Path("data"), Path(".vector_cache"), home / "data", home / ".vector_cache"]
    for data_folder in datasets.data_folders():
        folders.append(data_folder / "glove")

    for folder in folders:
        file = table_in(folder, dimensions)
        if file is not None:
            return file
    return None


def load_corpus(
    tweet_file: Path | None, glove_file: Path | None, dimensions: int, cache_file: Path, fresh_start: bool
) -> EncodedTweets:
    """Preprocess the tweets, or read the result from the cache, and print what it was made from.

    With no `tweet_file` the tweets are synthetic, and with no `glove_file` the vectors are random.
    """
    if not tweet_file:
        info("No tweets were found, so this run uses a small SYNTHETIC set, and its scores mean little.")
        info("For the real ones, run: autograder data crowdflower glove")
        return build_corpus(synthetic_tweets(), synthetic_vectors(dimensions), dimensions)

    inputs_hash = _hash_inputs(tweet_file, glove_file, dimensions)
    corpus = None if fresh_start else _read_cache(cache_file, inputs_hash)
    if corpus is not None:
        info(f"Tweets: {tweet_file}, as preprocessed in {cache_file}")
    else:
        info(f"Tweets: {tweet_file}")
        corpus = _preprocess(tweet_file, glove_file, dimensions)
        write_whole(cache_file, msgspec.msgpack.encode((inputs_hash, corpus)))

    if glove_file:
        info(f"Vectors: {glove_file}, which covers {corpus.coverage:.1%} of the tokens")
    else:
        info("No GloVe table was found, so the vectors are RANDOM. For the real ones, run: autograder data glove")
    return corpus


def _preprocess(tweet_file: Path, glove_file: Path | None, dimensions: int) -> EncodedTweets:
    tweets = read_tweets(tweet_file)
    vectors = read_vectors(glove_file, words_of(tweets), dimensions) if glove_file else {}
    return build_corpus(tweets, vectors, dimensions)


def _hash_inputs(tweet_file: Path, glove_file: Path | None, dimensions: int) -> str:
    """A hash that changes when the tweets, the vectors or the preprocessing code do."""
    glove: object = glove_file
    if glove_file:
        status = glove_file.stat()
        if status.st_size > MAX_HASHED_BYTES:  # its name, size and date stand for its content
            glove = (glove_file.name, status.st_size, status.st_mtime_ns)
    package = Path(__file__).parents[1]
    code = [package / name for name in ("emotions", "corpora/hash_split.py", "text/vocabulary.py")]
    return digest(tweet_file, glove, dimensions, *code)


def _read_cache(cache_file: Path, inputs_hash: str) -> EncodedTweets | None:
    """The cached result, or None if it is missing, damaged or made from other inputs."""
    try:
        cached_hash, corpus = msgspec.msgpack.decode(cache_file.read_bytes(), type=tuple[str, EncodedTweets])
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    return corpus if cached_hash == inputs_hash else None
