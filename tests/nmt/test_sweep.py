import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import sacrebleu

from tmcore.corpus import Corpus, Pairs, load_corpus
from tmcore.enrichment.settings import EnrichmentSettings
from tmcore.errors import InputError, TMLensError
from tmcore.nmt.folder import SweepFolder
from tmcore.nmt.presets import PRESETS
from tmcore.nmt.settings import SweepSettings
from tmcore.nmt.sweep import run_sweep
from tmcore.parallel import cluster

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def settings(quick):
    return SweepSettings(schemes=(1,), preset=quick, seeds=(1, 2), jobs=1)


@pytest.fixture(scope="module")
def unbroken(toy, settings, tmp_path_factory):
    out = tmp_path_factory.mktemp("unbroken")
    run_sweep(toy, out, settings)
    return out


@pytest.fixture
def finished(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "copy")


def contents(folder):
    """With each model's dev losses, which differ if any weight does."""
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()
    }


def trained_by(corpus, out, settings):
    said = []
    run_sweep(corpus, out, settings, said.append)
    return [message.split(":")[0] for message in said if "finished after" in message]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_output_is_a_study_whose_scores_equal_sacrebleus(unbroken, toy):
    study = load_corpus(unbroken)
    assert (study.source_lang, study.target_lang, list(study.systems)) == (
        "xx",
        "yy",
        ["baseline", "scheme-01"],
    )
    assert study.train.source == toy.train.source
    scores = pd.read_csv(unbroken / "scheme-scores.csv")
    assert list(scores) == ["scheme", "seed", "bleu", "chrf", "dev_bleu"]
    assert scores[["scheme", "seed"]].to_numpy().tolist() == [[0, 1], [0, 2], [1, 1], [1, 2]]
    assert scores.chrf.nunique() == 4
    for lines, row in zip(study.systems.values(), scores.query("seed == 1").itertuples(), strict=True):
        assert row.bleu == pytest.approx(sacrebleu.corpus_bleu(lines, [toy.test.target]).score)
        assert row.chrf == pytest.approx(sacrebleu.corpus_chrf(lines, [toy.test.target]).score)


@pytest.mark.parametrize("stop_at", ["scheme-01 seed 1: epoch 1.3", "scheme-01 seed 1: translating"])
def test_a_resumed_sweep_equals_an_unbroken_one(stop_at, unbroken, toy, settings, tmp_path):
    def stop(message):
        if stop_at in message:
            raise KeyboardInterrupt

    stepwise = replace(settings, checkpoint_seconds=0)
    with pytest.raises(KeyboardInterrupt):
        run_sweep(toy, tmp_path, replace(stepwise, seeds=(1,)), stop)
    assert list(load_corpus(tmp_path).systems) == ["baseline"]
    said = []
    run_sweep(toy, tmp_path, replace(stepwise, seeds=(1,)), said.append)
    assert not any("baseline" in message or "epoch 1.3" in message for message in said)
    run_sweep(toy, tmp_path, settings)
    assert contents(tmp_path) == contents(unbroken)


def test_threads_give_the_same_result(unbroken, toy, settings, tmp_path):
    run_sweep(toy, tmp_path, replace(settings, jobs=3, checkpoint_seconds=0.1))
    assert contents(tmp_path) == contents(unbroken)


def test_worker_processes_give_the_same_result(unbroken, toy, settings, tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, **options) as workers:
        with cluster(workers.scheduler_address):
            run_sweep(toy, tmp_path, replace(settings, jobs=2, checkpoint_seconds=0.1))
        assert workers.scheduler.n_tasks >= 4
    assert contents(tmp_path) == contents(unbroken)


def test_finished_work_is_kept_and_added_to(finished, toy, settings):
    assert trained_by(toy, finished, settings) == []
    assert trained_by(toy, finished, replace(settings, schemes=(2,), seeds=(1,))) == [
        "xx-yy scheme-02 seed 1"
    ]
    assert names(finished / "systems") == ["baseline.yy", "scheme-01.yy", "scheme-02.yy"]
    assert pd.read_csv(finished / "scheme-scores.csv").scheme.tolist() == [0, 0, 1, 1, 2]


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_other_data_reuses_nothing(split, finished, toy, settings):
    pairs = toy.splits[split]
    changed = replace(toy, **{split: Pairs(["s1 s1.", *pairs.source[1:]], pairs.target)})
    assert trained_by(changed, finished, replace(settings, schemes=(), seeds=(1,))) == [
        "xx-yy baseline seed 1"
    ]
    assert names(finished / "systems") == ["baseline.yy"]
    assert len(pd.read_csv(finished / "scheme-scores.csv")) == 1


def test_other_settings_reuse_nothing_and_lose_nothing(finished, unbroken, toy, settings):
    one_seed = replace(settings, seeds=(1,))
    assert len(trained_by(toy, finished, replace(one_seed, preset=replace(settings.preset, beam=1)))) == 2
    capped = replace(one_seed, enrichment=EnrichmentSettings(max_words=10))
    assert trained_by(toy, finished, capped) == ["xx-yy scheme-01 seed 1"]
    assert trained_by(toy, finished, settings) == []
    assert contents(finished).items() >= contents(unbroken).items()


def test_damaged_working_files_are_made_again(finished, unbroken, toy, settings):
    result = min((finished / "sweep" / "models").iterdir())
    result.write_text('{"dev": [')
    result.with_suffix(".checkpoint").write_bytes(b"x" * 100)
    assert len(trained_by(toy, finished, settings)) == 1
    assert contents(finished) == contents(unbroken)


@pytest.mark.parametrize(
    "name", ["train.xx", "valid.yy.gz", "study.toml", "systems/baseline.yy", "scheme-scores.csv"]
)
def test_a_users_file_is_never_overwritten(name, toy, settings, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        run_sweep(toy, tmp_path, settings)
    assert (tmp_path / name).read_text() == "mine"


def test_an_edited_output_is_the_users(finished, unbroken, toy, settings):
    (finished / "systems" / "scheme-01.yy").write_text("mine")
    with pytest.raises(InputError, match=r"edited.*--force"):
        run_sweep(toy, finished, settings)
    run_sweep(toy, finished, settings, force=True)
    assert contents(finished) == contents(unbroken)


def test_a_folder_of_the_first_format_goes_on_without_training_again(tmp_path):
    stored = Path(__file__).with_name("sweep-version-1")
    out = shutil.copytree(stored, tmp_path / "runs")
    settings = SweepSettings(schemes=(2,), preset=replace(PRESETS["tiny"], max_epochs=1))
    assert trained_by(load_corpus(stored), out, settings) == ["xx-yy scheme-02 seed 1"]
    assert names(out / "systems") == ["baseline.yy", "scheme-01.yy", "scheme-02.yy"]


def test_the_time_is_given_before_training_starts(toy, settings, tmp_path):
    def stop(message):
        if "will take" in message:
            raise KeyboardInterrupt(message)

    with pytest.raises(KeyboardInterrupt, match=r"4 models, 1 at a time, on the CPU will take about \d+ min"):
        run_sweep(toy, tmp_path, settings, stop)
    assert not (tmp_path / "sweep" / "models").exists()


def test_a_users_own_system_stays(finished, toy, settings):
    (finished / "systems" / "mine.yy").write_text("mine")
    run_sweep(
        toy, finished, replace(settings, schemes=(), seeds=(1,), preset=replace(settings.preset, beam=1))
    )
    assert names(finished / "systems") == ["baseline.yy", "mine.yy"]


def test_two_sweeps_cannot_share_a_folder(toy, settings, tmp_path):
    with SweepFolder(tmp_path).locked(), pytest.raises(InputError, match="Another sweep"):
        run_sweep(toy, tmp_path, settings)


def test_further_references_and_labels_carry_over(toy, quick, tmp_path):
    second = [None, *(line.replace("!", "?") for line in toy.test.target[1:])]
    labels = ["news", "talk"] * 20
    corpus = replace(toy, extra_references=[second], labels={"../kind": labels})
    board = run_sweep(corpus, tmp_path, SweepSettings(preset=quick))
    study = load_corpus(tmp_path)
    assert study.extra_references == [second]
    assert list(study.labels.values()) == [labels]
    expected = sacrebleu.corpus_chrf(study.systems["baseline"], [toy.test.target, second])
    assert board.scores().chrf[0] == pytest.approx(expected.score)


@pytest.mark.parametrize("language", ["XX", "../yy"])
def test_languages_must_make_file_names(language, toy, settings, tmp_path):
    with pytest.raises(InputError, match="file names"):
        run_sweep(replace(toy, target_lang=language), tmp_path, settings)


def test_an_unusable_bertscore_model_fails_before_training(toy, settings, tmp_path):
    pytest.importorskip("bert_score")
    with pytest.raises(TMLensError, match="model"):
        run_sweep(toy, tmp_path / "out", replace(settings, bertscore_model=str(tmp_path)))
    assert names(tmp_path) == []


def test_a_sweep_inside_its_study_is_not_read_as_data(toy_folder, quick, tmp_path):
    study = shutil.copytree(toy_folder, tmp_path / "xx-yy")
    run_sweep(load_corpus(study), study / "runs", SweepSettings(preset=quick))
    assert trained_by(load_corpus(study), study / "runs", SweepSettings(preset=quick)) == []


def test_without_dev_a_tenth_of_train_is_held_out(toy, quick, tmp_path):
    said = []
    run_sweep(replace(toy, dev=None), tmp_path, SweepSettings(preset=quick), said.append)
    study = load_corpus(tmp_path)
    assert len(study.dev) == 60
    assert sorted(study.train.source + study.dev.source) == sorted(toy.train.source)
    assert "60 training pairs are held out" in said[0]


@pytest.mark.parametrize("train", [None, Pairs(["a", ""], ["", "b"])])
def test_nothing_to_train_on(train, toy, settings, tmp_path):
    with pytest.raises(InputError, match="train"):
        run_sweep(replace(toy, train=train), tmp_path, settings)
    assert names(tmp_path) == []


def test_an_unspaced_target_and_odd_lines(toy, tmp_path):
    def in_han(pairs):
        targets = [
            "".join(chr(0x4E00 + int(w[1:])) for w in t[:-1].split() if w[0] == "t") + "。"
            for t in pairs.target
        ]
        return Pairs([*pairs.source, "", "s1 " * 300], [*targets, "一", "一"])

    corpus = Corpus("han", "xx", "zh", **{name: in_han(pairs) for name, pairs in toy.splits.items()})
    said = []
    run_sweep(corpus, tmp_path, SweepSettings(preset=PRESETS["tiny"]), said.append)
    outputs = load_corpus(tmp_path).systems["baseline"]
    assert sum(map(str.__eq__, outputs, corpus.test.target, strict=True)) >= 30
    assert outputs[40] == ""
    assert "leaves out 2 pairs" in said[0]


def test_tiny_does_not_grow_with_the_corpus(toy, start_training):
    large = replace(toy, train=Pairs(toy.train.source * 20, toy.train.target * 20))
    trainer, _ = start_training(large, PRESETS["tiny"])
    trainer.step()
    assert trainer.epochs == pytest.approx(1 / 60)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_the_command_goes_on_after_a_kill(tmlens, toy_folder, tmp_path):
    arguments = [
        "sweep",
        toy_folder,
        "--scheme",
        "1",
        "--preset",
        "tiny",
        "--max-epochs",
        "2",
        "--out",
        tmp_path,
    ]
    command = [sys.executable, "-m", "tmcore", *arguments, "--jobs", "1", "--checkpoint-seconds", "0.1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "left in all" in next(line for line in process.stderr if "scheme-01 seed 1: epoch" in line)
        process.send_signal(signal.SIGKILL)
    done = tmlens(*arguments)
    assert "1 of 2 models are already finished" in done.stderr
    assert "scheme-01" in done.stdout
    assert names(tmp_path / "systems") == ["baseline.yy", "scheme-01.yy"]


def test_directions_each_get_a_study_and_a_row(tmlens, toy_folder, tmp_path):
    tmlens(
        "sweep",
        toy_folder,
        "--directions=xx,yy",
        "--scheme=1",
        "--preset=tiny",
        "--max-epochs=1",
        "--out",
        tmp_path,
    )
    assert names(tmp_path / "yy-xx" / "systems") == ["baseline.xx", "scheme-01.xx"]
    table = pd.read_csv(tmp_path / "directions.csv")
    assert table.direction.tolist() == ["xx-yy", "xx-yy", "yy-xx", "yy-xx"]
    assert table.coverage.tolist() == ["baseline", "formal"] * 2
    assert ((table.low <= table.bleu) & (table.bleu <= table.high)).all()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--preset=huge", "tiny, small, paper"),
        ("--scheme=55", "1 to 54"),
        ("--directions=xx:xx", "Cannot read the directions"),
        ("--seed=-1", "seeds"),
    ],
)
def test_bad_options(option, message, tmlens, toy_folder, tmp_path):
    assert message in tmlens("sweep", toy_folder, option, "--out", tmp_path, fails=True).stderr


def test_not_even_force_replaces_the_studys_own_files(toy_folder, settings, tmp_path):
    study = shutil.copytree(toy_folder, tmp_path / "xx-yy")
    with pytest.raises(InputError, match="never overwritten"):
        run_sweep(load_corpus(study), study, settings, force=True)
