"""The content hashes that format 1 of gradebook.json and of the markers' files used.

A marker's file is never rewritten, and one of format 1 can be merged at any time, so these are applied as it is read.
"""

from collections.abc import Collection, Iterable, Mapping

from coursekit.files import digest, digest_of_texts


def hash_answer(text: str, document_hashes: Iterable[str]) -> str:
    """Return the `work` of a mark on `text`. It covered PDF, Word and named text files, and no other attachment."""
    return digest_of_texts(" ".join(text.split()), *sorted(document_hashes))


def was_set_on_other_work(work_hashes: Collection[str], versions: Mapping[str, str | None], upload_count: int) -> bool:
    """Return whether format 1 knew, or could not rule out, that points or a total were set on earlier work.

    `work_hashes` are the values of its table `marked`. `versions` has the present hash of each part that the override
    covers. An override that was never written to that table can be stale only if the student had other work.
    """
    is_current = digest(list(versions.items())) in work_hashes
    return not is_current and (upload_count > 1 or digest([]) in work_hashes)
