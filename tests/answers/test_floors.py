from dataclasses import replace

import numpy as np
import pytest
import sacrebleu

from tmcore.analysis.floor_outputs import CONSTANT, COPY, RANDOM, chrf_of_all_pairs
from tmcore.corpus import Pairs


def sentence_chrf(hypothesis, reference):
    return sacrebleu.sentence_chrf(hypothesis, [reference]).score


def test_all_pairs_equal_sacrebleu(corpus):
    texts = [*corpus.dev.target[:15], "", "a", "ab ab", "aaaaaaa", "我今天很高兴", "我很高兴"]
    expected = [[sentence_chrf(one, other) for other in texts] for one in texts]
    assert chrf_of_all_pairs(texts) == pytest.approx(np.array(expected), abs=1e-3)


def test_the_constant_is_the_target_closest_to_the_others(corpus, study_of):
    dev = Pairs(corpus.dev.source[:25], corpus.dev.target[:25])
    best = max(dev.target, key=lambda one: sum(sentence_chrf(one, other) for other in dev.target))
    assert set(study_of({}, dev=dev).output(CONSTANT)) == {best}


def test_floors_are_scored_as_sacrebleu_does(study_of, corpus):
    study = study_of({})
    table = study.floors().set_index("name")
    assert list(table.index) == [COPY, CONSTANT, RANDOM]
    assert study.output(COPY) == corpus.test.source
    for name in table.index:
        output, references = study.output(name), [corpus.test.target]
        assert table.loc[name, "chrf"] == pytest.approx(sacrebleu.corpus_chrf(output, references).score)
        assert table.loc[name, "bleu"] == pytest.approx(sacrebleu.corpus_bleu(output, references).score)


def test_the_random_floor_is_seeded_and_keeps_to_the_length(study_of, corpus):
    output = study_of({}).output(RANDOM)
    assert output == study_of({}).output(RANDOM) != study_of({}, {"seed": 1}).output(RANDOM)
    source_of = dict(zip(corpus.dev.target, corpus.dev.source, strict=True))
    gaps = [
        abs(len(source_of[line]) - len(own)) for line, own in zip(output, corpus.test.source, strict=True)
    ]
    assert np.median(gaps) <= 3
    assert len(set(output)) > 80


def test_no_floor_looks_at_the_references(study_of, corpus):
    blinded = study_of({}, test=replace(corpus.test, target=["x"] * len(corpus.test)))
    assert all(blinded.output(name) == study_of({}).output(name) for name in (COPY, CONSTANT, RANDOM))


def test_floors_draw_on_train_without_dev_and_only_copy_without_either(study_of, corpus, good):
    study = study_of({}, dev=None)
    assert {*study.output(CONSTANT), *study.output(RANDOM)} <= set(corpus.train.target)
    assert study_of({"mt": good}, dev=None, train=None).floors()["name"].tolist() == [COPY]


@pytest.mark.parametrize(
    ("name", "tm", "copy", "constant", "random"),
    [
        ("es-tar", 21.0, 12.9, 20.6, 16.5),
        ("es-hch", 25.2, 12.5, 24.0, 19.0),
        ("fr-bam", 27.1, 13.6, 21.4, 20.1),
        ("en-pcm", 26.4, 55.9, 22.2, 19.4),
    ],
)
def test_the_floors_of_real_corpora(real_study, name, tm, copy, constant, random):
    study = real_study(name)
    assert study.corpus_scores("chrf", ["TM (dev)", COPY]) == pytest.approx([tm, copy], abs=0.05)
    assert study.corpus_scores("chrf", [CONSTANT, RANDOM]) == pytest.approx([constant, random], abs=1.5)
