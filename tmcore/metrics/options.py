"""Metric settings, with sacrebleu's names and defaults. Light enough for `tmlens --help`."""

from dataclasses import dataclass

from tmcore.errors import InputError, check_choice

METRIC_LABELS = {"chrf": "chrF", "chrf++": "chrF++", "bleu": "BLEU", "ter": "TER", "bertscore": "BERTScore"}
NGRAM_METRICS = ("chrf", "chrf++", "bleu")
TOKENIZERS = ("13a", "intl", "char", "none", "zh", "ja-mecab", "ko-mecab", "flores101", "flores200")
MAX_ORDER = 12


@dataclass(frozen=True)
class MetricOptions:
    tokenize: str | None = None  # for BLEU on the target side; None follows the language
    source_tokenize: str | None = None
    lowercase: bool = False
    bleu_order: int = 4
    char_order: int = 6
    word_order: int = 2  # chrF++ only
    beta: float = 2

    def __post_init__(self) -> None:
        for tokenizer in filter(None, (self.tokenize, self.source_tokenize)):
            check_choice("tokeniser", tokenizer, TOKENIZERS)
        for name in ("bleu_order", "char_order", "word_order"):
            if not 1 <= getattr(self, name) <= MAX_ORDER:
                raise InputError(f"The {name.replace('_', ' ')} must be from 1 to {MAX_ORDER}.")
        if not 0 < self.beta <= 100:
            raise InputError("Beta must be above 0 and at most 100.")
