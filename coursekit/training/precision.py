"""Deciding whether to compute in bfloat16. It is faster where the hardware has it, and far slower where it does not."""

from functools import cache
from pathlib import Path

import torch

CPU_FEATURE = "avx512_bf16"
CPU_INFO = Path("/proc/cpuinfo")


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Whether `device` computes in bfloat16 natively."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type != "cpu":
        return False
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get(CPU_FEATURE))
    # Older versions of torch have no public way to ask. Linux lists the features; elsewhere float32 is the safe choice.
    try:
        return CPU_FEATURE in CPU_INFO.read_text(errors="replace").split()
    except OSError:
        return False
