"""What can be said while a study has no test set, or only its sources. Dev then stands in for it."""

from dataclasses import replace

import pandas as pd

from tmcore.analysis import leakage
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.needs import DEV, MEMORY, TRAIN, Need, require
from tmcore.analysis.remembering import remembered
from tmcore.corpus import Corpus

TWO_SPLITS = Need("two of the splits train, dev and test", lambda study: len(study.corpus.splits) > 1)
NO_REFERENCES = Need(
    "a study whose test set has no references yet", lambda study: not study.corpus.has_references
)


@remembered
def dev_as_test(study: Evaluation) -> Evaluation:
    """The study in which dev is the test set, and train the only memory."""
    require(study, TRAIN, DEV)
    own = study.corpus
    corpus = Corpus(own.name, own.source_lang, own.target_lang, own.splits["dev"], own.train, nfc=own.nfc)
    return Evaluation(corpus, replace(study.settings, without_leaks=False), study.results)


def held_out(study: Evaluation) -> tuple[str, Evaluation]:
    """The split whose sources are looked up, which is test or else dev, and the study that does so."""
    require(study, MEMORY)
    return ("test", study) if study.corpus.has_test else ("dev", dev_as_test(study))


def dev_leaks(study: Evaluation, near: float = leakage.NEAR) -> pd.DataFrame:
    """The dev sentences that train holds, exactly or with a chrF of at least `near`."""
    return leakage.leaks(dev_as_test(study), near)
