"""The names of the matchers. Light enough for `tmlens --help`."""

MATCHER_LABELS = {
    "chrf": "chrF",
    "chrf++": "chrF++",
    "bleu": "BLEU",
    "edit": "word edit similarity",
    "fuzzymatch-default": "FuzzyMatch-default",
    "fuzzymatch-permissive": "FuzzyMatch-permissive",
}
