"""A split that looks random, but depends only on the texts, and not on the order of the rows."""

import hashlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence


def split_by_hash[Item](items: Iterable[Item], key: Callable[[Item], str], cuts: Sequence[float]) -> list[list[Item]]:
    """Order the items by the SHA-256 of `key(item)`, and cut that list at each of the ascending positions `cuts`.

    Returns one more part than there are cuts. Items with the same key stay in one part, in the order given: a cut
    that falls among them moves to just after them. For a different split, put a seed into the key.
    """
    groups: dict[bytes, list[Item]] = {}
    for item in items:
        key_hash = hashlib.sha256(key(item).encode()).digest()
        groups.setdefault(key_hash, []).append(item)

    parts: list[list[Item]] = [[] for _ in range(len(cuts) + 1)]
    position = 0
    for key_hash in sorted(groups):
        cuts_passed = bisect_right(cuts, position)
        parts[cuts_passed].extend(groups[key_hash])
        position += len(groups[key_hash])
    return parts
