"""The class's clusters of similar code."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from autograder.course.starter import Starter
from autograder.gradebook.marks.log import COURSE, RegisterKey
from autograder.gradebook.row_sources import RowSources
from autograder.gradebook.similarity import archives, fingerprints
from autograder.gradebook.similarity.fingerprints import Cluster, Link, shared_lines
from autograder.gradebook.storage.directory import ResultsDirectory
from autograder.gradebook.storage.state import GradebookState
from autograder.gradebook.upload_index import decode_source
from coursekit.files import digest, digest_of_texts, write_whole

VERDICTS = {"innocent": "No concern", "referred": "Referred for review"}


@dataclass(frozen=True)
class SimilarCode:
    id: str  # it changes with the members' code, so that a verdict is never taken for another cluster's
    cluster: Cluster
    sources: dict[str, str]  # by a row's name, or an archived file's
    base_code: tuple[str, ...]

    @property
    def name(self) -> str:
        """Beside the rows' names, which have no slash."""
        return f"similar/{self.id}"

    @property
    def register_key(self) -> RegisterKey:
        return RegisterKey([COURSE], "similar", self.id)

    def compare_pair(self, link: Link) -> list[tuple[str, str, set[int]]]:
        """Return the name, the code and the shared lines of each side of `link`."""
        return [
            (name, self.sources[name], shared_lines(self.sources[name], self.sources[other], self.base_code))
            for name, other in (link.names, link.names[::-1])
        ]


def find_similar_code(
    directory: ResultsDirectory, state: GradebookState, starters: list[Starter], rows: list[RowSources]
) -> list[SimilarCode]:
    found = []
    extra_base_code = archives.load_base_code(directory, state)
    for starter in starters:
        provided = [decode_source(content) for path, content in starter.provided.items() if path.endswith(".py")]
        for file, skeleton in starter.skeletons.items():
            sources = dict(_list_sources(starter, file, rows))
            if sources:
                sources |= archives.load_archived_versions(directory, state, skeleton)
            base_code = (skeleton, *provided, *extra_base_code)
            for cluster in _find_cached_clusters(directory, file, sources, base_code) if len(sources) > 1 else []:
                if not all(name.startswith(archives.PREFIX) for name in cluster.names):
                    members = {name: sources[name] for name in cluster.names}
                    cluster_id = digest_of_texts(file, *sorted(members.values()))[:10]
                    found.append(SimilarCode(cluster_id, cluster, members, base_code))
    return found


def _list_sources(starter: Starter, file: str, rows: list[RowSources]) -> Iterator[tuple[str, str]]:
    """Yield each version of `file` with a row's name. A part's helper modules go with its first answer file."""
    part = starter.part.name
    # One row stands for an upload, so that a group's members are not each other's copies.
    for index, row in {row.selections[part].index: row for row in rows if row.selections}.items():
        code = index.code.get(part, {})
        if file in code:
            has_modules = file == next(iter(code))
            modules = {path: text for path, text in code.items() if has_modules and path not in starter.skeletons}
            yield row.name, archives.join_modules(code[file], modules)


def _find_cached_clusters(
    directory: ResultsDirectory, file: str, sources: Mapping[str, str], base_code: tuple[str, ...]
) -> list[Cluster]:
    path = directory.cache / f"similar-{digest(Path(fingerprints.__file__), file, sources, base_code)}.json"
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=list[Cluster])
    clusters = fingerprints.find_clusters(file, sources, base_code)
    write_whole(path, msgspec.json.encode(clusters))
    return clusters
