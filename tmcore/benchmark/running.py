"""Summarises many studies in parallel, with about one in memory for each core."""

import json
import threading
from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from tmcore import progress
from tmcore.analysis.memories import only_best_matches
from tmcore.analysis.settings import Settings
from tmcore.benchmark.members import Languages, Member
from tmcore.benchmark.places import Places, ProcessDied
from tmcore.benchmark.results import BenchmarkResults, Finished
from tmcore.cache import Arrays, Results, code_digest, key_of
from tmcore.corpus import Corpus
from tmcore.errors import InputError
from tmcore.parallel import is_on_cluster, limited_to, worker_count
from tmcore.report.side_by_side import same_settings, summary_for_table, what_changed
from tmcore.report.summary import records
from tmcore.study import Study

_MODEL_METRIC = "bertscore"  # it takes every core and much memory, and its model may change on disk


class _Failure(Exception):
    """One member cannot be scored, for the reason in `args[0]`. Any other error ends the whole run."""


@contextmanager
def _failing_alone() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        raise _Failure(error) from error


@dataclass(frozen=True)
class _Job:
    corpus: Corpus
    settings: Settings
    metrics: Sequence[str]
    known: dict[str, Arrays]  # results that need not be computed
    on_disk: bool
    threads: int


def _summarise(job: _Job) -> tuple[bytes, dict[str, Arrays]]:
    """Return the fields of `Finished` as JSON, and the searches behind them."""
    results = Results(job.on_disk)
    results.in_memory |= job.known
    with (
        _failing_alone(),
        only_best_matches(),
        limited_to(job.threads),
        threadpool_limits(job.threads, "blas"),
    ):
        if not job.corpus.has_test:
            raise InputError("It has no test set.")
        study = Study(job.corpus, job.settings, results)
        metrics = [metric for metric in job.metrics if metric in study.metrics]
        found = {
            "summary": summary_for_table(study, metrics),
            "standing": {metric: records(study.standing(metric)) for metric in metrics},
            "signatures": study.signatures(metrics),
            "read_from": sorted(job.corpus.read_from),
        }
    # The statistics of outputs are large, quick to compute again, and of no use to another direction.
    kept = {key: arrays for key, arrays in results.in_memory.items() if "statistics" not in arrays}
    return json.dumps(found).encode(), kept


def _reverses_last(members: Sequence[Member]) -> list[Member]:
    """Order the members so that a pair's second direction finds the searches of its first."""
    seen: Counter[frozenset[str | None]] = Counter()
    turns = []
    for member in members:
        turns.append(seen[frozenset(member.languages)] if all(member.languages) else 0)
        seen[frozenset(member.languages)] += 1
    return [members[i] for i in np.argsort(turns, kind="stable")]


class _Run:
    def __init__(self, members: Sequence[Member], metrics: Sequence[str], store: Results) -> None:
        self.metrics, self.store = list(metrics), store
        self.at_once = 1 if _MODEL_METRIC in metrics else min(worker_count(), len(members))
        self.threads = 1 if is_on_cluster() else worker_count() // self.at_once
        self.places, self.is_stopped = Places(self.at_once, __name__), threading.Event()
        self._waiting = {member.languages for member in members if all(member.languages)}
        self._for_reverse: dict[Languages, dict[str, Arrays]] = {}

    def found_for(self, member: Member, settings: Settings) -> bytes:
        """Return what `_summarise` finds. If the files are as they were, they are not even read as text."""
        if not member.fingerprint or _MODEL_METRIC in self.metrics:
            return self._computed(member, settings)[0]
        with _failing_alone():
            fingerprint = member.fingerprint()
        key = key_of("direction", code_digest(), fingerprint, settings, self.metrics)
        if stored := self.store.find(key):
            return stored["json"].tobytes()
        found, is_trusted = self._computed(member, settings)
        with _failing_alone():
            if is_trusted and member.fingerprint() == fingerprint:  # or else a file changed while it was read
                self.store.put(key, {"json": np.frombuffer(found, np.uint8)})
        return found

    def _computed(self, member: Member, settings: Settings) -> tuple[bytes, bool]:
        """Return what `_summarise` finds, and whether it may be kept."""
        self.places.start()
        with _failing_alone():
            corpus, brought = member.load()
        # Anyone may have written a saved study's results, so they reach neither the cache nor another study.
        is_trusted = not brought or brought.on_disk or not brought.in_memory
        on_disk = self.store.on_disk and is_trusted
        with self.places.borrowed() as place, progress.listening(self._stop_if_asked):
            self._stop_if_asked()
            self._waiting.discard(member.languages)
            known = self._for_reverse.pop(member.languages, {}) | dict(brought.in_memory if brought else {})
            job = _Job(corpus, settings, self.metrics, known, on_disk and not is_on_cluster(), self.threads)
            try:
                found, results = place.run(_summarise, job)
            except ProcessDied as error:
                raise _Failure(InputError("Its process was ended, perhaps for lack of memory.")) from error
            source, target = member.languages
            if is_trusted and (target, source) in self._waiting:
                self._for_reverse[target, source] = results
        if on_disk and is_on_cluster():  # the workers keep nothing
            cache = Results()
            for key, arrays in results.items():
                cache.put(key, arrays)
        return found, is_trusted

    def _stop_if_asked(self, *_: object) -> None:
        if self.is_stopped.is_set():
            raise CancelledError


def results_so_far(
    empty: BenchmarkResults,
    members: Sequence[Member],
    store: Results,
    changes: Mapping[str, Any],
    shared: Settings | None = None,
) -> Generator[BenchmarkResults]:
    """Yield `empty` with more results each time a member finishes or fails.

    Args:
        members: Their names must be unique.
        store: Keeps each member's results, and says whether the disk cache is used.
        changes: Settings that override every member's own.
        shared: The settings that all members are scored under. By default those of the first.
    """
    if not members:
        return
    own = {member.name: replace(member.settings, **changes) for member in members}
    shared = replace(shared or members[0].settings, **changes)
    used = {name: same_settings(settings, shared) for name, settings in own.items()}
    run, task = _Run(members, empty.metrics, store), f"Scoring the studies ({len(members):,})"
    finished: dict[str, Finished] = {}
    errors: dict[str, Exception] = {}
    threads = ThreadPoolExecutor(run.at_once + 1)  # one more reads ahead
    try:
        progress.report(task, 0, len(members))
        names = {
            threads.submit(copy_context().run, run.found_for, member, used[member.name]): member.name
            for member in _reverses_last(members)
        }
        for done, future in enumerate(as_completed(names), 1):
            name = names[future]
            try:
                found = json.loads(future.result())
                finished[name] = Finished(name, **found, rescored=what_changed(own[name], used[name]))
            except _Failure as failure:
                errors[name] = failure.args[0]
            progress.report(task, done, len(members))
            yield replace(
                empty,
                finished=[finished[each] for each in own if each in finished],
                errors=empty.errors | {each: errors[each] for each in own if each in errors},
            )
    finally:
        run.is_stopped.set()
        threads.shutdown(wait=False, cancel_futures=True)
        run.places.close()
