"""Summarises many studies in parallel, with about one in memory for each core."""

import json
import threading
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextvars import copy_context
from dataclasses import replace
from typing import Any

import numpy as np

from tmcore import progress
from tmcore.analysis.settings import Settings
from tmcore.benchmark.job import HEAVY_MODULE, Failure, Job, failing_alone
from tmcore.benchmark.members import Member
from tmcore.benchmark.places import Places, ProcessDied
from tmcore.benchmark.results import BenchmarkResults, Finished
from tmcore.cache import Arrays, Results, code_digest, key_of
from tmcore.errors import InputError
from tmcore.parallel import is_on_cluster, worker_count
from tmcore.report.side_by_side import same_settings, what_changed

_MODEL_METRIC = "bertscore"  # it takes every core and much memory, and its model may change on disk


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
        self.places, self.is_stopped = Places(self.at_once, HEAVY_MODULE), threading.Event()
        self._for_reverse: dict[tuple[str, ...], dict[str, Arrays]] = {}  # a few numbers a test line

    def found_for(self, member: Member, settings: Settings) -> bytes:
        """Return what `Job.run` finds. If the files are as they were, they are not even read as text."""
        if not member.fingerprint or _MODEL_METRIC in self.metrics:
            return self._computed(member, settings)[0]
        with failing_alone():
            fingerprint = member.fingerprint()
        key = key_of("direction", code_digest(), fingerprint, settings, self.metrics)
        if stored := self.store.find(key):
            return stored["json"].tobytes()
        found, is_trusted = self._computed(member, settings)
        with failing_alone():
            if is_trusted and member.fingerprint() == fingerprint:  # or else a file changed while it was read
                self.store.put(key, {"json": np.frombuffer(found, np.uint8)})
        return found

    def _computed(self, member: Member, settings: Settings) -> tuple[bytes, bool]:
        """Return what `Job.run` finds, and whether it may be kept."""
        self.places.start()
        with failing_alone():
            corpus, brought = member.load()
        # Anyone may have written a saved study's results, so they reach neither the cache nor another study.
        is_trusted = not brought or brought.on_disk or not brought.in_memory
        on_disk = self.store.on_disk and is_trusted
        with self.places.borrowed() as place, progress.listening(self._stop_if_asked):
            self._stop_if_asked()
            languages = corpus.source_lang, corpus.target_lang
            shared = self._for_reverse.pop(languages, {})
            known = shared | dict(brought.in_memory if brought else {})
            job = Job(corpus, settings, self.metrics, known, on_disk and not is_on_cluster(), self.threads)
            try:
                found, results = place.run(job.run)
            except ProcessDied as error:
                raise Failure(InputError("Its process was ended, perhaps for lack of memory.")) from error
            if is_trusted and not shared:
                self._for_reverse[languages[::-1]] = results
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
            except Failure as failure:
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
