import json
import os
import random
import signal
import time

import numpy as np
import pytest

from tmcore import TMLensError, cluster, parallel, progress, top_matches
from tmcore.retrieval import search

LocalCluster = pytest.importorskip("distributed").LocalCluster
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def workers():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as local:
        yield local


def test_a_killed_worker_changes_nothing(workers, monkeypatch):
    draw = random.Random(0)
    queries, entries = ([" ".join(draw.choices("abcde", k=6)) for _ in range(n)] for n in (300, 12_000))
    alone = top_matches(queries, entries)
    monkeypatch.setattr(search, "MAX_ENTRIES_PER_SHARD", 500)
    victims = [next(iter(workers.workers.values())).pid]

    def kill_part_way(task, done, total):
        if victims and total / 4 < done < total:
            os.kill(victims.pop(), signal.SIGKILL)

    with cluster(workers.scheduler_address), progress.listening(kill_part_way):
        shared = top_matches(queries, entries)
    assert not victims
    assert np.array_equal(shared.index, alone.index) and np.array_equal(shared.score, alone.score)


def test_the_command_sends_its_work_to_the_cluster(workers, tmlens, sample_data):
    arguments = "run", sample_data / "matched", "--json", "--no-cache", "--match", "bleu"
    before = workers.scheduler.n_tasks
    shared = tmlens(*arguments, "--scheduler", workers.scheduler_address)
    assert workers.scheduler.n_tasks > before
    assert json.loads(shared.stdout) == json.loads(tmlens(*arguments).stdout)


def test_a_bad_address_is_a_clear_error():
    with pytest.raises(TMLensError, match="Cannot reach"), cluster("nonsense://127.0.0.1"):
        pass


def test_a_scheduler_without_workers_is_announced_and_given_up(monkeypatch):
    monkeypatch.setattr(parallel, "WORKER_WAIT_SECONDS", 1)
    tasks = []
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty,
        progress.listening(lambda task, *_: tasks.append(task)),
        pytest.raises(TMLensError, match="has no workers"),
        cluster(empty.scheduler_address),
    ):
        pass
    assert tasks[0].startswith("Waiting up to 1 s for a worker")


@pytest.mark.parametrize(("lost", "message"), [("workers", "has no workers"), ("scheduler", "Lost the Dask")])
def test_losing_the_cluster_part_way_is_a_clear_error(lost, message, monkeypatch):
    monkeypatch.setattr(parallel, "WORKER_WAIT_SECONDS", 1)
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 2)
    with (
        LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as local,
        pytest.raises(TMLensError, match=message),
        cluster(local.scheduler_address),
    ):
        for _ in parallel.run_jobs(time.sleep, [(0,), (3,), (3,)]):
            local.scale(0) if lost == "workers" else local.sync(local.scheduler.close)
