"""files.csv: what became of every entry of every download."""

from pathlib import Path

from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.upload_index import FOR_STAFF, FileDisposition
from coursekit.tables import write_table

REMOVED = ("left out", "was removed by staff")


def write_files(path: Path, gradebook: Gradebook) -> None:
    counted_parts = gradebook.sources.get_counted_parts()
    in_use = gradebook.sources.uploads_in_use
    lines = set()
    for upload, index in gradebook.indexes.items():
        for disposition in index.dispositions:
            outcome = _outcome(disposition, counted_parts.get(index, set())) if upload in in_use else REMOVED
            lines.add((upload.name, disposition.file, *outcome, upload.label))
    for reasons in gradebook.state.unassigned_files.values():
        lines |= {("", name, "left out", reason.message, "") for name, reason in reasons.items()}
    write_table(path, ["submission", "file", "outcome", "detail", "upload"], sorted(lines))


def _outcome(disposition: FileDisposition, counted_parts: set[str]) -> tuple[str, str]:
    if not disposition.part:
        return "left out", disposition.detail
    if disposition.part in (*counted_parts, FOR_STAFF):
        return "used", f"as {disposition.detail}"
    return "left out", f"is not in the upload that counts for {disposition.part}"
