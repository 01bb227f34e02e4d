"""The device that a job runs on, and what it has to spare."""

from __future__ import annotations

import time
from functools import cache
from pathlib import Path

import psutil
import torch

from foldlens.network.layers import Linear
from foldlens.spec.errors import FoldlensError


def choose_device(name: str | None) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise FoldlensError("PyTorch finds no CUDA GPU here; use the device cpu.")
    return torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))


def trunk_precision(device: torch.device) -> torch.dtype:
    """bfloat16 where a GPU has it in hardware. The diffusion module always runs in float32."""
    lowered = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if lowered else torch.float32


def used_memory(device: torch.device) -> int:
    """Bytes that this process holds on the device."""
    if device.type == "cuda":
        return torch.cuda.memory_allocated(device)
    return psutil.Process().memory_info().rss


def free_memory(device: torch.device) -> int:
    """Bytes, counting the limits of a container or a batch job."""
    if device.type == "cuda":
        idle = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + idle
    used = used_memory(device)
    return min([psutil.virtual_memory().available, *(limit - used for limit in _group_limits())])


def _group_limits() -> list[int]:
    """The memory limits of this process's Linux control group (version 2) and its parents."""
    membership = Path("/proc/self/cgroup")
    lines = membership.read_text().splitlines() if membership.exists() else []
    groups = [Path(line.removeprefix("0::/")) for line in lines if line.startswith("0::/")]
    folders = [folder for group in groups for folder in (group, *group.parents)]
    files = ["/sys/fs/cgroup" / folder / "memory.max" for folder in folders]
    values = [file.read_text().strip() for file in files if file.exists()]
    return [int(value) for value in values if value.isdigit()]


@cache
def peak_speed(device: torch.device) -> float:
    """Multiplications a second in a layer of the trunk's kind, measured once."""
    rows = 2**20 if device.type == "cuda" else 2**12
    layer = Linear(128, 256).to(device, trunk_precision(device))
    x, times = layer.weight.new_ones(rows, 128), []
    with torch.inference_mode():
        for _ in range(20):
            start = time.perf_counter()
            layer(x)[0, 0].item()
            times.append(time.perf_counter() - start)
    return rows * layer.weight.numel() / min(times)
