"""The handout's pages that `init` copied in earlier releases. They know nothing of the later settings."""

from pathlib import Path

from autograder.course.course import Course
from coursekit.files import text_hash

# When one of the package's pages changes, add the hash of the released one.
# A lab's page is never renewed, since it describes the skeleton that the course has its own copy of.
RELEASED = {
    "main.typ": ["df6597853ced38ad", "edb4d3f6af396198", "4e02b396b35c550b", "c57ab23d2daaf5a2", "63fc0055b1df77b7"],
    "lib.typ": ["457e26ca7da9fda8"],
    "nb.typ": ["1623ea51ebfcb586", "f6aa803cb830cb9d", "13a91c7a9b55fb76"],
    "rnn.typ": ["cf048a2080b6d5c3", "9b3796bed328dfb7"],
}


def unedited_earlier_pages(course: Course) -> list[Path]:
    pages = [course.root / "handout" / name for name in RELEASED]
    return [page for page in pages if page.exists() and text_hash(page.read_bytes()) in RELEASED[page.name]]
