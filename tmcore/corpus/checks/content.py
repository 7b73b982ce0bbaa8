"""Checks on single lines and on lines that recur."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from tmcore.corpus.checks.aligned import NEVER, Aligned, hashes, spread
from tmcore.corpus.checks.finding import Finding

_EXTREME_RATIO = 3
_RATIO_PADDING = 10  # characters, so that `Yes` beside `Absolutely` is not extreme
_SUBWORD_MARK = re.compile(r"\S@@(?: |$)|[▁￭]|\w ##[^\W\d]")
_SUBWORD_SIGNS = ("@@", "▁", "￭", " ##")
_DECODER_START = re.compile(
    r"(?:[HD]-)?\d+(?:\t| \|\|\| )"  # line numbers, as fairseq and n-best lists have them
    r"|</?s>|<pad>|\[['\"].*['\"]\]$"  # special tokens, or a printed list
    r"|(?:[a-z]{3}_[A-Z][a-z]{3}|[a-z]{2}_[A-Z]{2}|__\w+__|>>\w+<<|<2\w+>) "  # language tags
)
_DECODER_ENDS = ("</s>", "<pad>", "<eos>", "|>")
_SPACED_MARK = re.compile(r" (?<=\S )[.,](?: |$)")
_ANY_MARK = re.compile(r"[.,](?: |$)")


def empty_sides(split: Aligned) -> Iterator[Finding]:
    yield from split.report("empty", np.flatnonzero(~split.filled), "pairs have an empty side.", 0.05)


def repeats(split: Aligned) -> Iterator[Finding]:
    rows = np.flatnonzero(split.filled)
    first = np.sort(rows[np.unique(split.pair_hashes[rows], return_index=True)[1]])
    again = np.setdiff1d(rows, first, assume_unique=True)
    yield from split.report(
        "duplicates", again, "pairs repeat an earlier pair.", 0.3 if split.name == "test" else NEVER
    )
    sources = split.hashes[0][first]
    _, leaders, sizes = np.unique(sources, return_index=True, return_counts=True)
    if len(torn := np.sort(leaders[sizes > 1])):
        shown = [row for leader in torn[:2] for row in first[sources == sources[leader]][:2]]
        message = f"{len(torn):,} of {len(leaders):,} distinct sources have more than one translation."
        yield Finding("conflicts", split.name, len(torn), message, split.examples(shown))


def length_ratios(split: Aligned) -> Iterator[Finding]:
    """Against the split's own usual ratio, since some scripts are far more compact than others."""
    source, target = split.lengths
    if split.filled.any():
        usual = np.median(target[split.filled] / source[split.filled])
        oddness = np.abs(np.log((target / usual + _RATIO_PADDING) / (source + _RATIO_PADDING)))
        rows = np.flatnonzero(split.filled & (oddness > np.log(_EXTREME_RATIO)))
        what = f"pairs have one side over {_EXTREME_RATIO} times as long as the other would suggest."
        yield from split.report("length-ratio", rows[np.argsort(-oddness[rows], kind="stable")], what, 0.1)


def copied_sources(split: Aligned) -> Iterator[Finding]:
    rows = np.flatnonzero(split.filled & (split.hashes[0] == split.hashes[1]))
    yield from split.report("copied", rows, "targets are a copy of their source.", 0.2)


def _with_subword_marks(texts: Sequence[str]) -> list[int]:
    whole = "\n".join(texts)
    if not any(sign in whole for sign in _SUBWORD_SIGNS):
        return []
    return [row for row, text in enumerate(texts) if _SUBWORD_MARK.search(text)]


def subword_marks(text: Aligned, *sides: Sequence[str], warn_from: float) -> Iterator[Finding]:
    rows = np.unique([row for side in sides for row in _with_subword_marks(side)])
    yield from text.report("subwords", rows, "lines still have subword marks, such as @@ or ▁.", warn_from)


def _has_decoder_marks(text: str) -> bool:
    return text.endswith(_DECODER_ENDS) or bool(_DECODER_START.match(text))


def decoder_marks(output: Aligned, references: Sequence[str]) -> Iterator[Finding]:
    marked = (row for row, text in enumerate(output.pairs.target) if _has_decoder_marks(text))
    rows = np.array([row for row in marked if not _has_decoder_marks(references[row])])
    what = "outputs still have a line number, a language tag, list brackets or a token such as </s>."
    yield from output.report("decoder-marks", rows, what, 0.01)


def tokenised_share(texts: Sequence[str]) -> float | None:
    """Of the lines with a full stop or a comma, the share that set one apart."""
    marked = [text for text in spread(texts, 200) if _ANY_MARK.search(text)]
    return sum(bool(_SPACED_MARK.search(text)) for text in marked) / len(marked) if marked else None


def tokenisation(text: Aligned, wanted: float | None, is_output: bool) -> Iterator[Finding]:
    """`wanted` is the references' tokenised share. Train and dev count too: the TM outputs their targets."""
    own = tokenised_share(text.pairs.target)
    if own is None or wanted is None or abs(own - wanted) < 0.5:
        return
    spaced = np.array([bool(_SPACED_MARK.search(line)) for line in text.pairs.target])
    what = "outputs" if is_output else "targets"
    if own > wanted:
        rows, what = spaced, f"{what} look tokenised, and the test references do not."
    else:
        rows, what = ~spaced & text.filled, f"{what} do not look tokenised, and the test references do."
    yield from text.report("tokenised", np.flatnonzero(rows), what, 0 if is_output else NEVER)


def overlap(test: Aligned, memory: Aligned) -> Iterator[Finding]:
    same_pair = test.filled & np.isin(test.pair_hashes, memory.pair_hashes)
    same_source = test.filled & ~same_pair & np.isin(test.hashes[0], memory.hashes[0])
    yield from test.report(
        "overlap", np.flatnonzero(same_pair), f"test pairs also occur in {memory.name}.", 0.01
    )
    what = f"test sources also occur in {memory.name}, with another translation."
    yield from test.report("source-overlap", np.flatnonzero(same_source), what, 0.1)


def output_faults(output: Aligned, test: Aligned) -> Iterator[Finding]:
    """`output` sets the test sources beside a system's translations."""
    lines = hashes(output.pairs.target)
    is_reference = lines == test.hashes[1]
    missing = np.isin(lines, hashes(["nan", "NaN", "None", "null", "#N/A"])) & ~is_reference
    yield from output.report("missing", np.flatnonzero(missing), "outputs are only nan, None or null.", 0.02)
    if len(is_reference) >= 20 and is_reference.mean() > 0.95:
        what = "outputs equal the reference. Is this the right file?"
        yield from output.report("is-reference", np.flatnonzero(is_reference), what, 0)
