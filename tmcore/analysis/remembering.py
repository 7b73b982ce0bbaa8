"""Decorators that keep an analysis's results, so that no page or command computes one twice."""

from collections.abc import Callable, Iterator
from functools import cache, wraps
from inspect import BoundArguments, signature
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as parquet
from pandas.api.types import is_list_like

from tmcore.cache import Arrays, key_of, lock_for

if TYPE_CHECKING:
    from tmcore.analysis.evaluation import Evaluation


_REMEMBERED_CALLS = 256
_signature = cache(signature)


def _bind(
    function: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> BoundArguments:
    """Bind a call with its defaults. Generators become lists, so that making a key does not use them up."""
    call = _signature(function).bind(*arguments, **keywords)
    call.apply_defaults()
    for name, value in call.arguments.items():
        if isinstance(value, Iterator):
            call.arguments[name] = list(value)
    return call


def _described(function: Callable[..., Any], call: BoundArguments) -> tuple[str, dict[str, Any]]:
    """The function's full name, and its arguments after the study."""
    _, *rest = call.arguments.items()
    # As lists, since the repr of a long array or Series leaves items out.
    given = {name: list(value) if is_list_like(value) else value for name, value in rest}
    return f"{function.__module__}.{function.__qualname__}", given


def remembered[Function: Callable[..., Any]](function: Function) -> Function:
    """Keep a function's recent results in its study's memory, by its arguments."""

    @wraps(function)
    def remember(study: Evaluation, *arguments: Any, **keywords: Any) -> Any:
        call = _bind(function, (study, *arguments), keywords)
        key, recent = repr(_described(function, call)), study.recent
        with lock_for(f"{id(recent)}{key}"):
            result = recent.pop(key) if key in recent else function(*call.args, **call.kwargs)
            recent[key] = result
        for oldest in list(recent)[:-_REMEMBERED_CALLS]:
            recent.pop(oldest, None)
        return result.copy(deep=False) if isinstance(result, pd.DataFrame) else result

    return cast(Function, remember)


def stored[Function: Callable[..., Any]](function: Function) -> Function:
    """Also keep a slow table in the disk cache and in saved studies.

    Only a function with a `metric` parameter may read the systems' outputs: only its key covers them.
    """

    @wraps(function)
    def store(study: Evaluation, *arguments: Any, **keywords: Any) -> pd.DataFrame:
        def compute() -> Arrays:
            return {"table": np.frombuffer(function(study, *arguments, **keywords).to_parquet(), np.uint8)}

        name, given = _described(function, _bind(function, (study, *arguments), keywords))
        scored = (study.systems_digest, study.metric(given["metric"])) if "metric" in given else ()
        key = key_of(study.splits_digest, study.settings, name, given, scored)
        return _read_table(study.results.get(key, compute)["table"])

    return remembered(cast(Function, store))


def _read_table(content: np.ndarray) -> pd.DataFrame:
    """Read without pyarrow's threads, which can still be running at exit and then abort the process."""
    file = parquet.ParquetFile(pa.BufferReader(content.tobytes()))
    return file.read(use_threads=False, use_pandas_metadata=True).to_pandas(use_threads=False)
