"""Scores the Overview's studies beside the page, so that it can fill in as they finish."""

import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from dataclasses import replace

from tmcore import progress
from tmcore.benchmark.members import Languages, Member
from tmcore.benchmark.results import BenchmarkResults
from tmcore.benchmark.running import results_so_far
from tmcore.cache import Results
from tmcore.corpus import Corpus
from tmcore.corpus.archive import SUFFIX
from tmcore.dashboard import state
from tmcore.dashboard.visitors import visitor_id
from tmcore.errors import InputError
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.metrics.specs import METRICS
from tmcore.study import Settings
from tmcore.workspace.stored_study import StoredStudy

_KEPT_RUNS = 16  # of all visitors together


def _member(stored: StoredStudy, languages: dict[str, Languages]) -> Member:
    def load() -> tuple[Corpus, Results]:
        study = stored.open(keep=False)
        return study.whole.corpus, study.results

    def fingerprint() -> str:
        return f"{stored.folder} {stored.name} {stored.revision}"

    member = Member(stored.name, load, fingerprint)
    with suppress(InputError, OSError):  # loading it will say why
        recipe = stored.record.recipe
        # A saved study's own settings are in its file.
        is_saved = any(name.lower().endswith(SUFFIX) for name in (*recipe.paths, *recipe.uploads))
        settings = stored.open(keep=False).settings if is_saved else stored.settings
        member = replace(member, languages=languages.get(recipe.direction, (None, None)), settings=settings)
    return member


class Run:
    """`results` grows until `is_done` is set."""

    def __init__(
        self, empty: BenchmarkResults, members: Sequence[Member], store: Results, shared: Settings
    ) -> None:
        self.results, self.store, self.total = empty, store, len(members)
        self.is_done, self.is_cancelled = threading.Event(), False
        self.error: Exception | None = None
        threading.Thread(target=self._work, args=[members, shared], daemon=True).start()

    def _work(self, members: Sequence[Member], shared: Settings) -> None:
        steps = results_so_far(self.results, members, self.store, {}, shared)
        try:
            with closing(steps), progress.listening(self._stop_if_cancelled), suppress(CancelledError):
                for results in steps:
                    self.results = results
        except Exception as error:
            self.error = error
        finally:
            self.is_done.set()

    def _stop_if_cancelled(self, *_: object) -> None:
        if self.is_cancelled:
            raise CancelledError


_runs: dict[str, tuple[object, Run]] = {}  # by visitor: what was asked for, and the run that answers it


def metrics() -> list[str]:
    """The built-in metrics, and the shown study's own."""
    try:
        return state.current_study().metrics
    except InputError, OSError:
        return list(METRICS)


def _shared_settings() -> Settings:
    """The shown study's, since those are in the sidebar."""
    try:
        return state.current_study().settings
    except InputError, OSError:
        return state.shown().settings if state.shown().readable_record else Settings()


def _start(studies: Sequence[StoredStudy], metrics: list[str], store: Results, shared: Settings) -> Run:
    empty, languages = BenchmarkResults("Your studies", metrics), {}
    if benchmark := state.benchmark():
        empty = empty.of_benchmark(benchmark)
        languages = {each.name: (each.source_lang, each.target_lang) for each in benchmark.directions}
    position = {name: number for number, name in enumerate(languages)}
    in_order = sorted(studies, key=lambda each: position.get(each.name, len(position)))
    return Run(empty, [_member(each, languages) for each in in_order], store, shared)


def current_run(metric: str) -> Run:
    """Return the visitor's run, or start one if the studies, their files or the settings have changed."""
    studies, shared = state.overview_studies(), _shared_settings()
    metrics = list(dict.fromkeys([*NGRAM_METRICS, metric]))  # so that switching among these is instant
    revisions = [(each.id, each.name, each.readable_record and each.revision) for each in studies]
    asked = revisions, metrics, shared
    earlier, run = _runs.pop(visitor_id(), (None, None))
    if not run:
        run = _start(studies, metrics, Results(state.shown().workspace.memory.uses_disk_cache), shared)
    elif earlier != asked:
        run.is_cancelled = True
        run = _start(studies, metrics, run.store, shared)
    _runs[visitor_id()] = asked, run
    for oldest in list(_runs)[:-_KEPT_RUNS]:
        _runs.pop(oldest)[1].is_cancelled = True
    return run


def forget_run() -> None:
    """Let the next visit try again, after an error."""
    _runs.pop(visitor_id(), None)
