"""Part 2's GloVe vectors: finding their file, and writing those that it needs."""

from pathlib import Path

from coursekit.glove import DIMENSIONS, Vectors, read_vectors

# A course's own copy of Part 2's key maker imports all of these from here.
__all__ = ["DIMENSIONS", "Vectors", "as_text", "read_vectors", "table_in"]


def table_in(folder: Path, dimensions: int) -> Path | None:
    """The file of Twitter vectors in a folder, such as torchtext's `.vector_cache`, or None if there is none."""
    stem = f"glove.twitter.27B.{dimensions}d"
    # The forms that are quickest to read come first.
    patterns = (
        f"{stem}.txt",
        f"{stem}.*.txt",
        f"glove-twitter-{dimensions}.gz",
        "glove.twitter.27B.zip",
        f"{stem}*.pt",
    )
    for pattern in patterns:
        files = sorted(folder.glob(pattern))
        if files:
            return files[0]
    return None


def as_text(vectors: Vectors) -> str:
    """The vectors in Stanford's text format, which reads back to the same numbers."""
    lines = []
    for word, vector in vectors.items():
        numbers = " ".join(str(value) for value in vector)
        lines.append(f"{word} {numbers}\n")
    return "".join(lines)
