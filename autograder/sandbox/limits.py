"""What a worker may use."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_PROCESSES = 16
MAX_SCRATCH_MB = 512
MAX_SCRATCH_FILES = 5000
MAX_REPLY_BYTES = 16 << 20
MAX_MODEL_COPIES = 5  # a worker's processes together may use this many times `memory_mb`, since each fork is a copy

Seconds = Annotated[float, Meta(gt=0, le=1e6)]


class Limits(Struct, forbid_unknown_fields=True, frozen=True):
    """The [limits] table of course.toml."""

    call_seconds: Seconds
    run_seconds: Seconds
    memory_mb: Annotated[int, Meta(ge=128, le=1 << 20)]
    output_characters: Annotated[int, Meta(ge=0, le=50_000)]
