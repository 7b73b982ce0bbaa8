"""The work on one direction, which any process can do.

The analyses are imported only when a job runs, so that a cached benchmark never loads them.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from tmcore.analysis.settings import Settings
from tmcore.cache import Arrays, Results
from tmcore.corpus import Corpus
from tmcore.errors import InputError
from tmcore.parallel import limited_to
from tmcore.plain_data import records
from tmcore.report.side_by_side import summary_for_table

HEAVY_MODULE = "tmcore.report.summary"  # it imports all that a job needs


class Failure(Exception):
    """One member cannot be scored, for the reason in `args[0]`. Any other error ends the whole run."""


@contextmanager
def failing_alone() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        raise Failure(error) from error


@dataclass(frozen=True)
class Job:
    corpus: Corpus
    settings: Settings
    metrics: Sequence[str]
    known: dict[str, Arrays]  # results that need not be computed
    on_disk: bool
    threads: int

    def run(self) -> tuple[bytes, dict[str, Arrays]]:
        """Return the fields of `Finished` as JSON, and the searches behind them."""
        from tmcore.analysis.memories import only_best_matches
        from tmcore.study import Study

        results = Results(self.on_disk)
        results.in_memory |= self.known
        blas = threadpool_limits(self.threads, "blas")
        with blas, limited_to(self.threads), only_best_matches(), failing_alone():
            study = Study(self.corpus, self.settings, results)
            metrics = [metric for metric in self.metrics if metric in study.metrics]
            found = {
                "summary": summary_for_table(study, metrics),
                "standing": {metric: records(study.standing(metric)) for metric in metrics},
                "signatures": study.signatures(metrics),
                "read_from": sorted(self.corpus.read_from),
            }
        # The statistics of outputs are large, quick to compute again, and of no use to another direction.
        kept = {key: arrays for key, arrays in results.in_memory.items() if "statistics" not in arrays}
        return json.dumps(found).encode(), kept
