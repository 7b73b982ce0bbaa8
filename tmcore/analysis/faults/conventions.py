"""Finds how an output is written differently from the references throughout.

Nothing here knows a language. A convention shows as something that one text is full of and the other all but
lacks. Each one found comes with a rewrite that takes the difference out of both texts.
"""

import html
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse, islice, pairwise, permutations
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from tmcore.analysis.verdicts import joined
from tmcore.metrics.base import References
from tmcore.metrics.overlap import ChrF

_SAMPLE = 200  # lines
_LINES_TO_LEARN_FROM = 100
_LOPSIDED = 4  # one text has this many times the other's rate
_MIN_COUNT = 3
_MIN_CHARACTER_RATE = 0.001  # a rarer character cannot move the score much
_MIN_LINE_SHARE = 0.1
_MIN_AFFIX = 4  # characters
_MAX_AFFIXES = 4  # a chatty system has a few ways to begin
_MAX_PIECE = 6  # characters that stand for one, such as <unk>
_SHOWN = 2
_ENTITY = re.compile(r"&(?:#\d+|#x[0-9a-fA-F]+|[a-zA-Z]{2,8});")
_MIN_GAIN = 0.5  # chrF, on a full sample. A smaller one needs more.
_MIN_GAIN_OF_BLURRING = 1.0  # to delete any character, or merge any two letters, gains a little


class Convention(NamedTuple):
    description: str  # completes "The output ...", and quotes no sentence
    rewrite: Callable[[str], str]
    min_gain: float = _MIN_GAIN
    adds_words: bool = False


class _Text:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines, self.joined = lines, "\n".join(lines)

    @cached_property
    def counts(self) -> Counter[str]:
        """With each accent as a character of its own, and without spaces."""
        by_code = np.bincount(np.frombuffer(self.joined.encode("utf-32-le", "surrogatepass"), np.uint32))
        counts: Counter[str] = Counter()
        for code in np.flatnonzero(by_code).tolist():
            for character in _decomposed(chr(code)).strip():
                counts[character] += int(by_code[code])
        return counts


def find_conventions(output: Sequence[str], references: References, lowercase: bool) -> list[Convention]:
    """The differences from the first reference that cost the output something, in the order to undo them.

    With `lowercase`, or where a further reference writes as the output does, a difference may cost nothing.
    """
    judge = ChrF(beta=1, lowercase=lowercase)  # the usual weight on recall would hide the cost of added words

    def score(texts: Sequence[Sequence[Any]]) -> float:
        return judge.corpus_score(judge.statistics({"": texts[0]}, texts[1:])[""])

    step = max(1, len(output) // _SAMPLE)
    sample: list[Sequence[Any]] = [text[::step] for text in (output, *references)]
    noise = math.sqrt(max(1, _SAMPLE / max(1, len(output))))
    found, best, pair = [], None, (_Text(sample[0]), _Text(sample[1]))
    for finder in _composition, _entities, _preamble, _closing, _case, _marks, _replaced, _dropped:
        if convention := finder(*pair):
            rewritten: list[Sequence[Any]] = [without([convention], text) for text in sample]
            best = score(sample) if best is None else best
            if (new_score := score(rewritten)) >= best + noise * convention.min_gain:
                found.append(convention)
                sample, best, pair = rewritten, new_score, (_Text(rewritten[0]), _Text(rewritten[1]))
    return found


def without[Line: (str, str | None)](conventions: Sequence[Convention], lines: Sequence[Line]) -> list[Line]:
    """The lines with these differences taken out. A missing further reference stays missing."""
    for convention in conventions:
        lines = [line and convention.rewrite(line) for line in lines]
    return list(lines)


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def _outweighs(count: float, other: float) -> bool:
    return count >= max(_MIN_COUNT, _LOPSIDED * other)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _composition(output: _Text, references: _Text) -> Convention | None:
    """Only text that was read without normalising can differ so."""
    if unicodedata.is_normalized("NFC", output.joined) == unicodedata.is_normalized("NFC", references.joined):
        return None
    return Convention("stores accented letters in another Unicode form", _composed)


def _entities(output: _Text, references: _Text) -> Convention | None:
    own, theirs = (len(_ENTITY.findall(text.joined)) for text in (output, references))
    if _outweighs(own, theirs):
        return Convention("has HTML entities such as &#39; or &amp;", html.unescape)
    if _outweighs(theirs, own):
        return Convention("lacks the references' HTML entities, such as &#39; or &amp;", html.unescape)
    return None


def _preamble(output: _Text, references: _Text) -> Convention | None:
    openings = _stock_openings(output.lines, references.lines)
    if not openings:
        return None
    return Convention(
        "opens many lines with the same words", lambda line: _stripped(line, openings), adds_words=True
    )


def _closing(output: _Text, references: _Text) -> Convention | None:
    endings = _stock_openings(*([line[::-1] for line in text.lines] for text in (output, references)))
    if not endings:
        return None
    return Convention(
        "ends many lines with the same words",
        lambda line: _stripped(line[::-1], endings)[::-1],
        adds_words=True,
    )


def _stripped(line: str, openings: Sequence[str]) -> str:
    for opening in openings:
        line = line.removeprefix(opening)
    return line


def _shared_start(one: str, other: str) -> str:
    return one[: Prefix.similarity(one, other)]


def _stock_openings(lines: Sequence[str], references: Sequence[str]) -> list[str]:
    """Openings that many lines share and few references do. Those with the most text in all come first."""
    needed = max(_MIN_COUNT, round(_MIN_LINE_SHARE * len(lines)))
    openings = []
    for _ in range(_MAX_AFFIXES):
        ordered = sorted(lines)
        runs = range(0, len(lines) - needed + 1, max(1, needed // 4))
        shared = {_shared_start(ordered[at], ordered[at + needed - 1]) for at in runs}
        shared |= {_shared_start(one, other) for one in shared for other in shared if len(one) > _MIN_AFFIX}
        weights = {}
        for opening in sorted(opening for opening in shared if len(opening) >= _MIN_AFFIX):
            followed = sum(line.startswith(opening) and line != opening for line in lines)
            if followed >= needed and _outweighs(followed, sum(r.startswith(opening) for r in references)):
                weights[opening] = followed * len(opening)
        if not weights:
            break
        openings.append(max(weights, key=weights.__getitem__))
        lines = [line.removeprefix(openings[-1]) for line in lines]
    return openings


def _case(output: _Text, references: _Text) -> Convention | None:
    own, theirs = (
        sum(count for character, count in text.counts.items() if character.isupper())
        for text in (output, references)
    )
    scale = references.counts.total() / max(1, output.counts.total())
    if _outweighs(theirs, own * scale):
        return Convention("lacks the references' capitals", str.lower)
    if _outweighs(own, theirs / max(scale, 1e-9)):
        return Convention("has far more capitals than the references", str.lower)
    return None


def _peculiar(text: _Text, other: _Text) -> list[str]:
    """The characters that are common in `text` and all but missing from `other`, commonest first."""
    total = text.counts.total()
    scale = total / max(1, other.counts.total())
    return [
        character
        for character, count in text.counts.most_common()
        if count >= _MIN_CHARACTER_RATE * total and _outweighs(count, scale * other.counts[character])
    ]


def _is_mark(character: str) -> bool:
    """Accents, tone marks and vowel points, and invisible characters such as joiners."""
    return unicodedata.category(character) in ("Mn", "Cf")


def _replacing(replacements: dict[str, str]) -> Callable[[str], str]:
    def replace(line: str) -> str:
        for old, new in replacements.items():
            line = line.replace(old, new)
        return line

    if all(unicodedata.category(character)[0] == "P" for character in "".join(replacements)):
        return replace  # punctuation is never part of an accented letter, and decomposing is slow
    return lambda line: _composed(replace(_decomposed(line)))


def _named(piece: str) -> str:
    """An uncommon character gets its name too, since it may be invisible or look like another."""
    if len(piece) > 1 or (piece.isascii() and piece.isalnum()):
        return f"“{piece}”"
    name = unicodedata.name(piece, f"U+{ord(piece):04X}").lower().removeprefix("combining ")
    return name if _is_mark(piece) else f"{piece} ({name})"


def _names(pieces: Sequence[str]) -> str:
    return joined(list(map(_named, pieces)), _SHOWN)


def _marks(output: _Text, references: _Text) -> Convention | None:
    lost = list(filter(_is_mark, _peculiar(references, output)))
    added = list(filter(_is_mark, _peculiar(output, references)))
    verbs = ("lacks the references' marks", lost), ("has marks that the references lack", added)
    said = " and ".join(f"{verb} ({_names(marks)})" for verb, marks in verbs if marks)
    if not said:
        return None
    return Convention(said, _replacing(dict.fromkeys(lost + added, "")), _MIN_GAIN_OF_BLURRING)


def _replaced(output: _Text, references: _Text) -> Convention | None:
    edits = {edit: side for edit, side in _habits(output, references).items() if all(edit)}
    if not edits:
        return None
    said = [f"{_named(own)} for {_named(theirs)}" for own, theirs in edits]
    replacements = {edit[side]: edit[1 - side] for edit, side in edits.items()}
    merges_letters = all(own.isalpha() and theirs.isalpha() for own, theirs in edits)
    min_gain = _MIN_GAIN_OF_BLURRING if merges_letters else _MIN_GAIN
    return Convention(f"writes {joined(said, _SHOWN)}", _replacing(replacements), min_gain)


def _dropped(output: _Text, references: _Text) -> Convention | None:
    edits = [edit for edit in _habits(output, references) if not all(edit)]
    if not edits:
        return None
    verbs = (
        ("adds", [own for own, _ in edits if own]),
        ("leaves out", [theirs for _, theirs in edits if theirs]),
    )
    said = " and ".join(f"{verb} {_names(pieces)}" for verb, pieces in verbs if pieces)
    replacements = {own + theirs: "" for own, theirs in edits}
    return Convention(said, _replacing(replacements), _MIN_GAIN_OF_BLURRING)


@lru_cache(maxsize=1)
def _habits(output: _Text, references: _Text) -> dict[tuple[str, str], int]:
    """Learn what stands for each peculiar character from the places where the two texts otherwise agree.

    Each key is a piece of output and its piece of reference. Its value tells which has the character, 0 or 1.
    """
    peculiar = [list(filterfalse(_is_mark, _peculiar(*pair))) for pair in permutations([output, references])]
    wanted = [*peculiar[0], *peculiar[1]]
    pairs = zip(output.lines, references.lines, strict=True) if wanted else ()
    decomposed = ((_decomposed(line), _decomposed(reference)) for line, reference in pairs)
    telling = (pair for pair in decomposed if any(each in text for text in pair for each in wanted))
    edits = Counter(edit for pair in islice(telling, _LINES_TO_LEARN_FROM) for edit in _small_edits(*pair))
    habits: dict[tuple[str, str], int] = {}
    for side, characters in enumerate(peculiar):
        for character in characters:
            holding = Counter({edit: count for edit, count in edits.items() if character in edit[side]})
            for edit, count in holding.most_common(1):
                if count >= max(_MIN_COUNT, holding.total() / 4):
                    habits.setdefault(edit, side)
    return habits


def _small_edits(line: str, reference: str) -> Iterator[tuple[str, str]]:
    """What the line and its reference have in each short gap between runs that they share."""
    line, reference = f"  {line}  ", f"  {reference}  "  # so that the ends count as shared runs
    runs = Levenshtein.editops(line, reference).as_matching_blocks()
    for before, after in pairwise(runs):
        if before.size + after.size >= 4:
            own = line[before.a + before.size : after.a].strip()
            theirs = reference[before.b + before.size : after.b].strip()
            if len(own) == len(theirs) <= _MAX_PIECE:
                yield from zip(own, theirs, strict=True)
            elif max(len(own), len(theirs)) <= _MAX_PIECE:
                yield own, theirs
