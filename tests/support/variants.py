"""The right and mistaken answers in solutions/parts/PART/variants.toml."""

from functools import cache

import msgspec

from support.commands import ROOT, edit, reference_files


class Variant(msgspec.Struct, forbid_unknown_fields=True):
    id: str
    task: str  # the one that the edits bear on
    edits: list[tuple[str, str]]  # the text to find, and what to put in its place
    file: str = ""  # by default, the part's first answer file
    mistakes: set[str] = set()
    notes: set[str] = set()
    keeps: float | None = None  # the share of the task's points; by default, what its mistakes' prices leave


class VariantsFile(msgspec.Struct, forbid_unknown_fields=True):
    variant: list[Variant]
    base: str = ""  # an answer beside variants.toml, which is edited in place of the reference


@cache
def _read(part_name):
    return msgspec.toml.decode((ROOT / "solutions/parts" / part_name / "variants.toml").read_bytes(), type=VariantsFile)


def variants(part_name):
    return {variant.id: variant for variant in _read(part_name).variant}


def variant_files(part_name, *ids):
    """A whole submission with the edits of these variants, which must all be of one file."""
    chosen = [variants(part_name)[variant_id] for variant_id in ids]
    files = reference_files(part_name)
    name = chosen[0].file or next(iter(files))
    base = _read(part_name).base
    source = (ROOT / "solutions/parts" / part_name / base).read_text(encoding="utf-8") if base else files[name]
    for variant in chosen:
        source = edit(source, *variant.edits)
    return files | {name: source}
