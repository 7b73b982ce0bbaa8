"""The GPUs that the installed PyTorch can use. Importing this file loads torch."""

import re

import torch


def usable_gpus() -> list[int]:
    """The numbers of the CUDA GPUs, without those that are too old for this build of PyTorch."""
    if not torch.cuda.is_available():
        return []
    built_for = re.findall(r"(?:sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    oldest = min(((int(major), int(minor)) for major, minor in built_for), default=(0, 0))
    return [
        gpu for gpu in range(torch.cuda.device_count()) if torch.cuda.get_device_capability(gpu) >= oldest
    ]


def best_device() -> str:
    """The first usable CUDA GPU, else Apple's GPU, else the CPU."""
    if gpus := usable_gpus():
        return f"cuda:{gpus[0]}"
    return "mps" if torch.mps.is_available() else "cpu"
