"""Where a model runs, in what precision, and how many run at once."""

import ctypes
import os
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count

import torch
from filelock import FileLock, Timeout

from tmcore.cache import cache_folder
from tmcore.errors import TMLensError
from tmcore.gpus import usable_gpus
from tmcore.parallel import worker_count

_BYTES_PER_MODEL = 3 * 1024**3
# The models of one process share the interpreter lock, and each holds its data in memory.
_MODELS_PER_GPU = 8
_MODELS_ON_CPU = 8
_GPU_EVALUATION_SCALE = 4

# Held while a CUDA graph is recorded. PyTorch records one at a time, and must free none meanwhile.
RECORDING = threading.Lock()


def _gpu_places() -> dict[int, int]:
    """How many more models each GPU has memory for."""
    return {
        gpu: min(_MODELS_PER_GPU, torch.cuda.mem_get_info(gpu)[0] // _BYTES_PER_MODEL)
        for gpu in usable_gpus()
    }


def models_at_once(threads: int) -> int:
    if usable_gpus():
        return max(1, sum(_gpu_places().values()))
    places = min(_MODELS_ON_CPU, worker_count() // threads)
    if hasattr(os, "sysconf"):
        places = min(places, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // _BYTES_PER_MODEL)
    return max(1, places)


def evaluation_batch_scale(device: torch.device) -> int:
    """How many times larger than in training a batch is for scoring and translating."""
    return _GPU_EVALUATION_SCALE if device.type == "cuda" else 1


def mixed_precision(device: torch.device) -> torch.autocast:
    """Without the cache of cast weights: threads share and clear it, which changes one another's rounding."""
    if device.type == "cuda":
        return torch.autocast("cuda", torch.float16, cache_enabled=False)
    # Where the processor lacks the instructions, bfloat16 is emulated and slower than float32.
    native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=native, cache_enabled=False)


@contextmanager
def least_busy_gpu() -> Iterator[tuple[int, int]]:
    """Take the first free seat on any GPU that has room, and give the numbers of both.

    A seat is a file lock, so that it also counts for other Dask workers on this machine.
    """
    places = _gpu_places()
    gpus = [gpu for gpu, free in places.items() if free] or list(places)
    for seat, gpu in ((seat, gpu) for seat in count() for gpu in gpus):
        file = cache_folder() / "gpus" / f"{torch.cuda.get_device_properties(gpu).uuid}-{seat}.lock"
        try:
            lock = FileLock(file).acquire(blocking=False)
        except Timeout:
            continue
        with lock:
            yield gpu, seat
        return


@cache
def _stream(gpu: int, seat: int) -> torch.cuda.Stream:
    """Models overlap on streams of their own. PyTorch hands out the same 32 in turn, so a seat keeps one."""
    return torch.cuda.Stream(gpu)


@contextmanager
def _on_gpu(gpu: int, seat: int) -> Iterator[torch.device]:
    torch.backends.cudnn.allow_tf32 = False  # or its LSTMs would decode with 10 bits of precision
    try:
        with torch.cuda.device(gpu), torch.cuda.stream(_stream(gpu, seat)):
            yield torch.device("cuda", gpu)
    except torch.OutOfMemoryError as error:
        raise TMLensError("The GPU ran out of memory. Lower --jobs or --max-words, and run again.") from error
    finally:
        with RECORDING:
            torch.cuda.empty_cache()  # the memory of this model's graphs is of no use to the next


@contextmanager
def claimed_device(threads: int) -> Iterator[torch.device]:
    """The least busy GPU, or else `threads` threads of the CPU."""
    if usable_gpus():
        with least_busy_gpu() as (gpu, seat), _on_gpu(gpu, seat) as device:
            yield device
        return
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # Adam's averages for rare words decay into the slow range
    try:
        yield torch.device("cpu")
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(before)
        if platform.libc_ver()[0] == "glibc":  # batches of many shapes leave gigabytes of holes in its heap
            ctypes.CDLL(None).malloc_trim(0)
