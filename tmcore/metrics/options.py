"""Metric settings, with sacrebleu's names and defaults. Light enough for `tmlens --help`."""

from dataclasses import dataclass

from tmcore.declared import declared_settings, setting

NGRAM_METRICS = ("chrf", "chrf++", "bleu")
TOKENIZERS = ("13a", "intl", "char", "none", "zh", "ja-mecab", "ko-mecab", "flores101", "flores200")
_ORDERS = (1, 12)


@dataclass(frozen=True)
class MetricOptions:
    tokenize: str | None = setting(
        None,
        label="BLEU tokeniser",
        help="How BLEU splits the target side into words. The flores tokenisers download a model.",
        choices=TOKENIZERS,
        unset="by language",
    )
    source_tokenize: str | None = setting(
        None,
        label="source tokeniser",
        help="How sources are split into words, when they are matched by BLEU.",
        choices=TOKENIZERS,
        unset="by language",
    )
    lowercase: bool = setting(False, label="ignore case", help="Ignore case in chrF, chrF++ and BLEU.")
    bleu_order: int = setting(
        4, label="BLEU order", help="The longest run of words that BLEU counts.", range=_ORDERS
    )
    char_order: int = setting(
        6, label="chrF character order", help="The longest run of characters that chrF counts.", range=_ORDERS
    )
    word_order: int = setting(
        2, label="chrF++ word order", help="The longest run of words that chrF++ counts.", range=_ORDERS
    )
    beta: float = setting(
        2, label="chrF beta", help="How much more recall counts than precision.", range=(0.001, 100)
    )

    def __post_init__(self) -> None:
        for each in declared_settings(type(self)):
            each.check(getattr(self, each.name))
