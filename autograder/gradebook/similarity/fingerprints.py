"""Clusters of submissions with much code in common. These are leads for staff, and never change a grade.

A file is read as tokens, with every name, number and string made alike, so that renaming hides nothing. Each run of
RUN_LENGTH tokens that is not starter code is hashed to a fingerprint. Files that share enough are linked.
"""

import keyword
import re
import zlib
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from functools import lru_cache

from msgspec import Struct

MAX_CHARACTERS = 60_000  # of each file that are compared
RUN_LENGTH = 25
LONG = 200  # fingerprints; people who work apart do not share so many, however many have them
SHORT = 120  # so many count only if few files have them, and if they are most of the shorter file
SHARE_OF_SHORT = 0.6
RARE_SHARE = 0.05  # of the files, or RARE_LEAST if that is more
RARE_LEAST = 3
# These two keep the time in proportion to the class's size. A larger cluster is linked through its first members.
HOLDERS_REMEMBERED = 20
CANDIDATES = 8

# Python's own tokenizer stops at the first error, and a copied file may have one.
TOKEN = re.compile(
    r"""
      (?P<comment> \#.* )
    | (?P<docstring> \"\"\"[\s\S]*?(?:\"\"\"|\Z) | '''[\s\S]*?(?:'''|\Z) )
    | (?P<string> "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'? )
    | (?P<number> \d[\w.]* )
    | (?P<name> \w+ )
    | (?P<sign> \S )
    """,
    re.VERBOSE,
)


class Link(Struct):
    names: tuple[str, str]
    share: float  # of the shorter one's own code


class Cluster(Struct):
    file: str
    names: list[str]
    links: list[Link]  # closest first; just enough to join them all


def find_clusters(file: str, sources: Mapping[str, str], base_code: tuple[str, ...]) -> list[Cluster]:
    """Return the clusters among `sources`, the versions of `file` by name, largest first, ignoring `base_code`."""
    given = _get_base_fingerprints(base_code)
    by_source = {source: frozenset(_fingerprints(source)) - given for source in set(sources.values())}
    own = {name: by_source[source] for name, source in sorted(sources.items())}

    cluster_of = {name: Cluster(file, [name], []) for name in own}
    for link in sorted(_links(own), key=lambda link: -link.share):
        first, second = (cluster_of[name] for name in link.names)
        if first is not second:
            smaller, larger = sorted((first, second), key=lambda cluster: len(cluster.names))
            larger.names += smaller.names
            larger.links += [*smaller.links, link]
            cluster_of |= dict.fromkeys(smaller.names, larger)

    clusters = [cluster for name, cluster in cluster_of.items() if cluster.links and name == cluster.names[0]]
    for cluster in clusters:
        cluster.names.sort()
        cluster.links.sort(key=lambda link: (-link.share, link.names))
    return sorted(clusters, key=lambda cluster: (-len(cluster.names), -cluster.links[0].share, cluster.names))


def shared_lines(source: str, other: str, base_code: tuple[str, ...]) -> set[int]:
    """The lines of `source`, from 1, that `other` has too. No line of `base_code` is among them."""
    base_fingerprints = _get_base_fingerprints(base_code)
    shared = set(_fingerprints(other)) - base_fingerprints
    lines = source.split("\n")
    given = {_bare(line) for text in base_code for line in text.split("\n")}
    found = _lines_with(shared, source) - _lines_with(base_fingerprints, source, whole_only=True)
    return {number for number in found if _bare(lines[number - 1]) not in given}


@lru_cache(maxsize=8)
def _get_base_fingerprints(base_code: tuple[str, ...]) -> frozenset[int]:
    return frozenset(fingerprint for source in base_code for fingerprint in _fingerprints(source))


def _bare(line: str) -> str:
    """A definition goes by its name, whatever has become of its arguments."""
    definition = re.match(r"\s*((?:def|class) \w+)", line)
    return definition[1] if definition else line.strip()


def _links(own: Mapping[str, frozenset[int]]) -> list[Link]:
    """Each file is compared with the few earlier ones that have the most of its fingerprints."""
    holder_counts = Counter(fingerprint for fingerprints in own.values() for fingerprint in fingerprints)
    rare_limit = max(RARE_LEAST, RARE_SHARE * len(own))
    holders: dict[int, list[str]] = defaultdict(list)
    links = []
    for name, fingerprints in own.items():
        in_common: Counter[str] = Counter()
        for fingerprint in fingerprints:
            if holder_counts[fingerprint] > 1:
                earlier = holders[fingerprint]
                in_common.update(earlier)
                if len(earlier) < HOLDERS_REMEMBERED:
                    earlier.append(name)
        for other, _ in in_common.most_common(CANDIDATES):
            shared = fingerprints & own[other]
            shorter = min(len(fingerprints), len(own[other]))
            rare = (fingerprint for fingerprint in shared if holder_counts[fingerprint] <= rare_limit)
            if len(shared) >= LONG or sum(1 for _ in rare) >= max(SHORT, SHARE_OF_SHORT * shorter):
                links.append(Link((other, name), len(shared) / shorter))
    return links


def _tokens(source: str) -> list[re.Match[str]]:
    tokens = TOKEN.finditer(source[:MAX_CHARACTERS])
    return [token for token in tokens if token.lastgroup not in ("comment", "docstring")]


@lru_cache(maxsize=8)  # showing a pair asks for the same three files again and again
def _fingerprints(source: str) -> list[int]:
    """The hash of the run that starts at each token."""
    kinds = []
    for token in _tokens(source):
        is_structure = token.lastgroup == "sign" or keyword.iskeyword(token[0])
        kinds.append(token[0] if is_structure else str(token.lastgroup))
    hashes = []
    for start in range(len(kinds) - RUN_LENGTH + 1):
        run = " ".join(kinds[start : start + RUN_LENGTH])
        hashes.append(zlib.crc32(run.encode(errors="replace")))
    return hashes


def _lines_with(fingerprints: Set[int], source: str, whole_only: bool = False) -> set[int]:
    """Those that have a token in one of these runs; or, with `whole_only`, no token outside them."""
    line_ends = [match.start() for match in re.finditer("\n", source)]
    token_lines = [bisect_left(line_ends, token.start()) + 1 for token in _tokens(source)]
    covered: set[int] = set()
    for start, fingerprint in enumerate(_fingerprints(source)):
        if fingerprint in fingerprints:
            covered.update(range(start, start + RUN_LENGTH))
    lines = {token_lines[index] for index in covered}
    if whole_only:
        lines -= {line for index, line in enumerate(token_lines) if index not in covered}
    return lines
