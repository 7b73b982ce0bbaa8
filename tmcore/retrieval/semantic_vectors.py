"""Sentence-transformers embeddings, computed once, and nearest neighbours among them."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tmcore import progress
from tmcore.cache import Results, key_of, text_digest
from tmcore.errors import InputError, import_extra

_TEXTS_PER_STEP = 1024
_SIMILARITIES_PER_STEP = 2**25

_encoding = threading.Lock()  # a tokenizer fails when two threads use it


def model_identity(model: str) -> tuple[object, ...]:
    """What tells one model from another, also when a folder is trained again in place."""
    files = sorted(path for path in Path(model).rglob("*") if path.is_file())
    return (model, *((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files))


@lru_cache(maxsize=1)
def _load(identity: tuple[object, ...]) -> Any:
    """On the GPU, if there is one."""
    library, torch = import_extra("sentence_transformers", "enrich"), import_extra("torch", "enrich")
    from tmcore.gpus import best_device

    try:
        model = library.SentenceTransformer(identity[0], device=best_device())
    except Exception as error:  # the hub, the file readers and the model classes each raise their own
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"Cannot load the sentence-transformers model '{identity[0]}': {reason}") from error
    # Several times faster where the processor has bfloat16, and far slower where it has not.
    if model.device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        model.bfloat16()
    return model


def unit_length(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)


def embed(texts: Sequence[str], model: str, results: Results, task: str) -> np.ndarray:
    """(texts, dimensions) unit vectors. They are stored in half precision."""
    identity = model_identity(model)

    def compute() -> dict[str, np.ndarray]:
        distinct = sorted(dict.fromkeys(texts), key=len) or [""]  # like lengths need less padding
        steps = []
        for start in range(0, len(distinct), _TEXTS_PER_STEP):
            progress.report(task, start, len(distinct))
            with _encoding:
                step = _load(identity).encode(
                    distinct[start : start + _TEXTS_PER_STEP], batch_size=64, show_progress_bar=False
                )
            steps.append(unit_length(step).astype(np.float16))
        progress.report(task, len(distinct), len(distinct))
        row = {text: index for index, text in enumerate(distinct)}
        return {"vectors": np.concatenate(steps)[[row[text] for text in texts]]}

    return results.get(key_of("embeddings", identity, text_digest(texts)), compute)["vectors"].astype(
        np.float32
    )


def nearest(
    queries: np.ndarray, query_groups: np.ndarray, entries: np.ndarray, entry_groups: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Cosines and rows of each query's nearest entries outside its group; -inf where there are too few."""
    torch = import_extra("torch", "enrich")
    from tmcore.gpus import usable_gpus

    device = next((f"cuda:{gpu}" for gpu in usable_gpus()), "cpu")
    memory, groups = (torch.as_tensor(array, device=device) for array in (entries, entry_groups))
    count = min(count, len(entries))
    cosines, rows = np.empty((len(queries), count), np.float32), np.empty((len(queries), count), np.int64)
    step = max(64, _SIMILARITIES_PER_STEP // len(entries))
    task = "Finding the nearest sentences"
    for start in range(0, len(queries), step):
        progress.report(task, start, len(queries))
        block = slice(start, start + step)
        similarity = torch.as_tensor(queries[block], device=device) @ memory.T
        similarity.masked_fill_(torch.as_tensor(query_groups[block, None], device=device) == groups, -np.inf)
        cosines[block], rows[block] = (found.cpu().numpy() for found in similarity.topk(count))
    progress.report(task, len(queries), len(queries))
    return cosines, rows
