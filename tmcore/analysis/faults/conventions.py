"""Finds how an output is written differently from the references throughout.

Nothing here knows a language. A convention shows as something that one text is full of and the other all but
lacks. Each one found comes with a rewrite that takes the difference out of both texts.
"""

import html
import math
import re
import sys
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse, islice, pairwise, permutations, starmap
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from tmcore.analysis.verdicts import joined
from tmcore.metrics.base import References
from tmcore.metrics.overlap import ChrF

_SAMPLE = 200  # lines
_LINES_TO_LEARN_FROM = 100
_LOPSIDED = 4  # one text has this many times the other's rate
_LOPSIDED_MARKS = 2.5  # many systems keep a few of their marks
_MIN_COUNT = 3
_MIN_CHARACTER_RATE = 0.001  # a rarer character cannot move the score much
_MIN_LINE_SHARE = 0.05
_MIN_AFFIX = 4  # characters
_MAX_AFFIXES = 6  # a chatty system has a few ways to begin
_MAX_PIECE = 6  # characters that stand for one, such as <unk>
_SHOWN = 2
_ENTITY = re.compile(r"&(?:#\d+|#x[0-9a-fA-F]+|[a-zA-Z]{2,8});")
_LIST_MARK = re.compile(r"^(?:\d+[.):]|[-*•>])\s+")
_ENCLOSED = re.compile(r"""^["“„«'`*]+(.*?)["”“»'`*]+$""")
_MIN_GAIN_OF_FRAMING = 0.1  # a mark at each end costs little chrF, but much BLEU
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
    def letters(self) -> Counter[str]:
        """How often each character occurs, except spaces."""
        by_code = np.bincount(np.frombuffer(self.joined.encode("utf-32-le", "surrogatepass"), np.uint32))
        characters = map(chr, np.flatnonzero(by_code).tolist())
        return Counter({each: int(by_code[ord(each)]) for each in characters if not each.isspace()})

    @cached_property
    def parts(self) -> Counter[str]:
        """The same, with each accent as a character of its own."""
        parts: Counter[str] = Counter()
        for letter, count in self.letters.items():
            for part in _decomposed(letter):
                parts[part] += count
        return parts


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
    tried: list[object] = []  # on the texts as they now are
    for rivals in _STEPS:
        chosen, before = None, sample
        finders = [finder for finder in rivals if finder not in tried]
        tried += finders
        for convention in filter(None, (finder(*pair) for finder in finders)):
            rewritten: list[Sequence[Any]] = [without([convention], text) for text in before]
            best = score(before) if best is None else best
            if (new_score := score(rewritten)) >= best + noise * convention.min_gain:
                chosen, sample, best = convention, rewritten, new_score
        if chosen:
            found.append(chosen)
            pair, tried = (_Text(sample[0]), _Text(sample[1])), []
    return found


def without[Line: (str, str | None)](conventions: Sequence[Convention], lines: Sequence[Line]) -> list[Line]:
    """The lines with these differences taken out. A missing further reference stays missing."""
    for convention in conventions:
        lines = [line and convention.rewrite(line) for line in lines]
    return list(lines)


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def _outweighs(count: float, other: float, times: float = _LOPSIDED) -> bool:
    return count >= max(_MIN_COUNT, times * other)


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


def _unframed(line: str) -> str:
    return _ENCLOSED.sub(r"\1", _LIST_MARK.sub("", line))


def _framing(output: _Text, references: _Text) -> Convention | None:
    own, theirs = (sum(_unframed(line) != line for line in text.lines) for text in (output, references))
    if own < len(output.lines) / 4 or not _outweighs(own, theirs):
        return None
    said = "puts quotation marks, a bullet or a number around many lines"
    return Convention(said, _unframed, _MIN_GAIN_OF_FRAMING, adds_words=True)


def _stripped(line: str, openings: Sequence[str]) -> str:
    for opening in openings:
        line = line.removeprefix(opening)
    return line


def _shared_start(one: str, other: str) -> str:
    return one[: Prefix.similarity(one, other)]


def _count_going_on(ordered: Sequence[str], opening: str) -> int:
    """How many of the sorted lines start with the opening and go on."""
    return bisect(ordered, opening + chr(sys.maxunicode)) - bisect(ordered, opening)


def _stock_openings(lines: Sequence[str], references: Sequence[str]) -> list[str]:
    """Openings that many lines share and few references do. Those with the most text in all come first."""
    needed = max(_MIN_COUNT, round(_MIN_LINE_SHARE * len(lines)))
    openings, references = [], sorted(references)
    for _ in range(_MAX_AFFIXES):
        ordered = sorted(lines)
        runs = range(0, len(lines) - needed + 1, max(1, needed // 4))
        shared = {_shared_start(ordered[at], ordered[at + needed - 1]) for at in runs}
        long_enough = sorted(opening for opening in shared if len(opening) >= _MIN_AFFIX)
        weights = {}
        for opening in sorted({*long_enough, *starmap(_shared_start, pairwise(long_enough))}):
            followed = _count_going_on(ordered, opening)
            if len(opening) < _MIN_AFFIX or followed < needed:
                continue
            if _outweighs(followed, _count_going_on(references, opening) + references.count(opening)):
                weights[opening] = followed * len(opening)
        if not weights:
            break
        openings.append(max(weights, key=weights.__getitem__))
        lines = [line.removeprefix(openings[-1]) for line in lines]
    return openings


def _case(output: _Text, references: _Text) -> Convention | None:
    own, theirs = (
        sum(count for character, count in text.letters.items() if character.isupper())
        for text in (output, references)
    )
    scale = references.letters.total() / max(1, output.letters.total())
    if _outweighs(theirs, own * scale):
        return Convention("lacks the references' capitals", str.lower)
    if _outweighs(own, theirs / max(scale, 1e-9)):
        return Convention("has far more capitals than the references", str.lower)
    return None


def _peculiar(counts: Counter[str], other: Counter[str], times: float = _LOPSIDED) -> list[str]:
    """The characters that are common in one text and all but missing from the other, commonest first."""
    total = counts.total()
    scale = total / max(1, other.total())
    return [
        character
        for character, count in counts.most_common()
        if count >= _MIN_CHARACTER_RATE * total and _outweighs(count, scale * other[character], times)
    ]


def _is_mark(character: str) -> bool:
    """Accents, tone marks and vowel points, and invisible characters such as joiners."""
    return unicodedata.category(character) in ("Mn", "Cf")


def _replacing(replacements: dict[str, str]) -> Callable[[str], str]:
    """Replace in one pass, the longest piece first, and inside accented letters too."""
    new_of = {_decomposed(old): new for old, new in replacements.items()}
    pieces = re.compile("|".join(map(re.escape, sorted(new_of, key=len, reverse=True))))

    def replace(line: str) -> str:
        return pieces.sub(lambda found: new_of[found[0]], line)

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
    lost = list(filter(_is_mark, _peculiar(references.parts, output.parts, _LOPSIDED_MARKS)))
    added = list(filter(_is_mark, _peculiar(output.parts, references.parts, _LOPSIDED_MARKS)))
    verbs = ("lacks the references' marks", lost), ("has marks that the references lack", added)
    said = " and ".join(f"{verb} ({_names(marks)})" for verb, marks in verbs if marks)
    if not said:
        return None
    return Convention(said, _replacing(dict.fromkeys(lost + added, "")), _MIN_GAIN_OF_BLURRING)


def _replaced(output: _Text, references: _Text) -> Convention | None:
    edits = list(filter(all, _habits(output, references)))
    if not edits:
        return None
    said = [f"{_named(own)} for {_named(theirs)}" for own, theirs in edits]
    replacements: dict[str, str] = {}
    for own, theirs in edits:  # pieces that stand for each other all become one piece of the references
        replacements[own] = replacements[theirs] = replacements.get(own, replacements.get(theirs, theirs))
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
def _habits(output: _Text, references: _Text) -> list[tuple[str, str]]:
    """Learn what stands for each peculiar character from the places where the two texts otherwise agree.

    Each habit is a piece of output and its piece of reference.
    """
    letters = permutations([output.letters, references.letters])
    peculiar = [list(filterfalse(_is_mark, _peculiar(own, other))) for own, other in letters]
    wanted = {*peculiar[0], *peculiar[1]}
    pairs = zip(output.lines, references.lines, strict=True) if wanted else ()
    telling = (pair for pair in pairs if not all(map(wanted.isdisjoint, pair)))
    edits = Counter(edit for pair in islice(telling, _LINES_TO_LEARN_FROM) for edit in _small_edits(*pair))
    habits = []
    for side, characters in enumerate(peculiar):
        for character in characters:
            holding = Counter({edit: count for edit, count in edits.items() if character in edit[side]})
            for edit, count in holding.most_common(1):
                if count >= max(_MIN_COUNT, holding.total() / 4):
                    habits.append(edit)
    return list(dict.fromkeys(habits))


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


# The order in which differences are undone. Finders in one step explain the same thing, and a later one wins
# only if it gains clearly more: an "é" that is gone may have lost its accent, or have become "ee" or nothing.
_STEPS = (
    [_composition],
    [_entities],
    [_preamble],
    [_closing],
    [_framing],
    [_case],
    [_marks, _replaced, _dropped],
    [_marks],
    [_replaced],
    [_dropped],
)
