"""The terms that answers and figures use, for a reader who knows neither MT nor statistics."""

import re
from dataclasses import dataclass

from tmcore.metrics.specs import METRICS


@dataclass(frozen=True)
class Term:
    name: str
    pattern: str  # finds it in a text
    meaning: str  # completes a sentence that starts with the name


TERMS = (
    Term(
        "TM",
        r"\bTMs?\b",
        "(translation memory) looks up the most similar sentence that is already translated, in train, dev "
        "or both (all), and gives its translation.",
    ),
    Term("MT", r"\bMT\b", "(machine translation) is the output of a system."),
    Term("Train", r"\b[Tt]rain\b", "is the text that systems learn from."),
    Term("Dev", r"\b[Dd]ev\b", "is the text that they are tuned on."),
    Term("The reference", r"\b[Rr]eferences?\b", "is a person's translation of a test sentence."),
    *(Term(spec.label, rf"\b{re.escape(spec.label)}(?![\w+])", spec.help) for spec in METRICS.values()),
    Term("An oracle", r"\b[Oo]racles?\b", "is a TM that may see the reference: the best any could do."),
    Term(
        "A floor", r"\b[Ff]loors?\b", "is a score that needs no translating, such as by copying the source."
    ),
    Term(
        "The match score",
        r"\b[Mm]atch scores?\b",
        "says how similar a test sentence is to the closest one in the TM, from 0 to 100.",
    ),
    Term("A leak", r"\b(un)?[Ll]eak", "is a test sentence that train or dev also holds, exactly or nearly."),
    Term("Misaligned", r"\b[Mm]isaligned\b", "(†) means that some lines translate the wrong sentences."),
    Term("Within noise", r"\b[Ww]ithin noise\b", "means that chance alone could give such a difference."),
    Term("A 95% interval", r"\b95% interval", "is the range in which the true value most likely lies."),
    Term(
        "A p-value",
        r"\bp [<=] \d\.\d+",
        "says how often chance alone would give so large a difference. Up to 0.05, it is taken as real.",
    ),
    Term("A cluster", r"\b[Cc]lusters?\b", "is a group of systems that the test set cannot clearly order."),
    Term("A split", r"\b[Ss]plits\b", "is one of train, dev and test."),
    Term("An n-gram", r"\b[Nn]-grams?\b", "is a short run of letters or words."),
)


def terms_in(text: str) -> list[Term]:
    return [term for term in TERMS if re.search(term.pattern, text)]
