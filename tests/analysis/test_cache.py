import os
import stat
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import tmcore
from tmcore import Study, cache, progress
from tmcore.analysis import memories
from tmcore.corpus import Pairs


@pytest.fixture
def searches(monkeypatch, tmp_path):
    """The searches that really ran, under an empty cache."""
    monkeypatch.setenv("TMLENS_CACHE", str(tmp_path))
    ran, search = [], memories.search
    monkeypatch.setattr(
        memories, "search", lambda *given, **named: ran.append(named["task"]) or search(*given, **named)
    )
    return ran


@pytest.mark.slow
def test_only_changed_text_or_settings_search_again(sample, searches, monkeypatch):
    corpus = sample.corpus
    first = Study(corpus).scores()
    assert len(searches) == 4
    Study(replace(corpus, systems={"new": corpus.test.source})).with_settings(threshold=50).scores()
    assert Study(corpus).scores().equals(first) and len(searches) == 4
    Study(replace(corpus, dev=Pairs(["changed", *corpus.dev.source[1:]], corpus.dev.target))).scores()
    assert len(searches) == 6
    Study(corpus).with_settings(lowercase=True).scores()
    assert len(searches) == 10
    monkeypatch.setattr(cache, "ALGORITHM_VERSION", -1)
    Study(corpus).scores()
    assert len(searches) == 14
    monkeypatch.setattr("tmcore.__version__", "99")
    Study(corpus).scores()
    assert len(searches) == 18


def test_stored_tables_follow_the_systems_and_their_own_scores(sample):
    def deltas(output, rating):
        own = {"rating": {"mt": [rating] * len(output), "TM (all)": [0.0] * len(output)}}
        study = Study(replace(sample.corpus, systems={"mt": output}, own_scores=own))
        return [study.comparisons(metric)["delta"][0] > 0 for metric in ("chrf", "rating")]

    assert deltas(sample.corpus.test.target, 1.0) == [True, True]
    assert deltas(sample.corpus.test.target, -1.0) == [True, False]
    assert deltas(sample.corpus.test.source, -1.0) == [False, False]


def test_threads_share_one_search(sample, searches):
    with ThreadPoolExecutor(3) as pool:
        tables = list(pool.map(lambda _: Study(sample.corpus).scores(), range(3)))
    assert len(searches) == 4 and tables[0].equals(tables[1]) and tables[0].equals(tables[2])


@pytest.mark.parametrize("damage", ["cut", "flip", "swap", "empty"])
def test_damaged_entries_are_computed_again(sample, searches, tmp_path, damage):
    expected = Study(sample.corpus).scores()
    contents = {path: path.read_bytes() for path in (tmp_path / "results").iterdir()}
    for (path, content), other in zip(contents.items(), reversed(contents.values()), strict=True):
        middle = len(content) // 2
        flipped = content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]
        path.write_bytes({"cut": content[:middle], "flip": flipped, "swap": other, "empty": b""}[damage])
    assert Study(sample.corpus).scores().equals(expected) and len(searches) > 4


def test_a_cancelled_search_leaves_nothing_behind(sample, searches):
    def cancel(task, done, total):
        if done:
            raise KeyboardInterrupt

    study = Study(sample.corpus)
    with pytest.raises(KeyboardInterrupt), progress.listening(cancel):
        study.scores()
    assert cache.cache_size() == 0 and study.scores().equals(sample.scores())


def test_the_cache_is_private_bounded_and_optional(searches, tmp_path, monkeypatch):
    cache.Results(on_disk=False).put("off", {"a": np.zeros(1)})
    assert not list(tmp_path.iterdir())
    monkeypatch.setattr(cache, "MAX_BYTES", 30_000)
    for i in range(9):
        cache.Results().put(str(i), {"a": np.zeros(1000)})
        os.utime(max((tmp_path / "results").iterdir(), key=os.path.getmtime), (i, i))
    assert [i for i in range(9) if cache.Results().find(str(i))] == [6, 7, 8]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "results").iterdir()} == {0o600}
    assert stat.S_IMODE((tmp_path / "results").stat().st_mode) == 0o700


@pytest.mark.parametrize("max_bytes", [0, 1])
def test_clearing_and_pruning_delete_only_its_own_entries(searches, tmp_path, max_bytes):
    cache.Results().put("key", {"a": np.zeros(9)})
    [entry] = (tmp_path / "results").iterdir()
    unfinished = entry.with_name(f".{entry.name}.0123abcd.partial")
    users = [entry.with_name(name) for name in (".draft.partial", "my-scores.csv", "vectors.npz")]
    for path in unfinished, *users:
        path.write_text("content")
        os.utime(path, (1, 1))
    assert cache.cache_size() == entry.stat().st_size
    cache.prune(max_bytes)
    assert sorted((tmp_path / "results").iterdir()) == users


def test_another_version_of_the_package_finds_nothing(searches, monkeypatch):
    cache.Results().put("key", {"a": np.zeros(1)})
    assert cache.Results().find("key")
    monkeypatch.setattr(tmcore, "__version__", "99.0")
    assert cache.Results().find("key") is None


def test_the_code_digest_follows_the_source_and_the_libraries(tmp_path, monkeypatch):
    source, digest = tmp_path / "__init__.py", cache.code_digest.__wrapped__
    monkeypatch.setattr(tmcore, "__file__", str(source))
    monkeypatch.syspath_prepend(tmp_path)
    digests = []
    for text in "a = 1", "a = 1", "a = 2":
        source.write_text(text)
        os.utime(source, (1, 1))
        digests.append(digest())
    library = tmp_path / "chardet-1.0.dist-info"
    library.mkdir()
    digests.append(digest())
    library.rename(tmp_path / "chardet-1.1.dist-info")
    assert digests[0] == digests[1] and len({*digests, digest()}) == 4


def test_digests_tell_where_lines_end():
    assert (
        len({cache.text_digest(lines) for lines in (["ab", "c"], ["a", "bc"], ["ab\nc"], ["ab", "c", ""])})
        == 4
    )
