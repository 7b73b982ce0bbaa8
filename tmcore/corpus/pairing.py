"""Pairs the sources and targets of a split."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import EXAMPLES, Note, Pairs, Part, counted
from tmcore.corpus.plan import Plan, Role
from tmcore.corpus.row_order import by_ids, filled_rows
from tmcore.corpus.segments import clean, filled_length
from tmcore.errors import InputError


@dataclass
class Piece:
    """The pairs of one part of a split."""

    role: Role  # of its source
    sheet: Sheet  # of its source
    pairs: Pairs
    kept: Sequence[int]  # the rows that gave them
    rows: int


def _joined_by_ids(one: Sheet, other: Sheet, source: Role, target: Role) -> list[Sheet]:
    """Put the target's rows into the source's order, where both carry ids."""
    rows = filled_rows(one)
    matched = by_ids([(one, rows)], other, target.place, source.place)
    return [one.select(rows), other.select(matched)] if matched else [one, other]


def _one_side(inputs: Inputs, role: Role, nfc: bool, blank_ends: bool) -> Piece:
    """Read a test set that has no source, or no reference. That side is left empty."""
    piece = _read_piece(inputs, role, role, nfc, blank_ends)
    blank = [""] * len(piece.pairs)
    sides = (piece.pairs.source, blank) if role.kind == "source" else (blank, piece.pairs.source)
    return replace(piece, pairs=Pairs(*sides, piece.pairs.parts, piece.pairs.notes))


def _read_piece(inputs: Inputs, source: Role, target: Role, nfc: bool, blank_ends: bool) -> Piece:
    sheets = [inputs.sheet(source), inputs.sheet(target)]
    if source.place != target.place and (source.column or sheets[0].ids):
        sheets = _joined_by_ids(sheets[0], sheets[1], source, target)
    sides = [sheets[0].columns[source.column], sheets[1].columns[target.column]]
    notes = list(sheets[0].notes)
    kept: Sequence[int]
    if sheets[0] is sheets[1] and source.column:
        rows = len(sides[0])
        kept = [row for row, pair in enumerate(zip(*sides, strict=True)) if None not in pair]
        gaps = sorted(set(range(rows)).difference(kept)) if len(kept) < rows else []
        columns = sheets[0].columns.values()
        if skipped := [row for row in gaps if any(cells[row] is not None for cells in columns)]:
            shown = {row: sides[0][row] or sides[1][row] or "" for row in skipped[:EXAMPLES]}
            first = [sheets[0].lines[row] for row in shown]
            notes.append(Note("skipped", source.place, len(skipped), first, texts=list(shown.values())))
        if not any(sides[0][row] and sides[1][row] for row in kept):
            reason = f"none of its {rows:,} entries has both {source.column} and {target.column}"
            raise InputError(f"{source.place} yields no pairs: {reason if rows else 'it has only a header'}.")
    else:
        notes += sheets[1].notes
        filled = [filled_length(side) for side in sides]
        rows = max(filled)
        if rows > min(map(len, sides)):
            raise InputError(
                f"{source.shown} has {counted(filled[0], 'line')} but {target.shown} has {filled[1]:,}. "
                "The two sides of a split need one line a pair."
            )
        if not min(filled):
            raise InputError(f"{source.shown} and {target.shown} yield no pairs: one or both are empty.")
        rows = min(map(len, sides)) if blank_ends else rows
        kept = range(rows)
    texts = []
    for role, sheet, cells in zip((source, target), sheets, sides, strict=True):
        whole = len(kept) == rows
        lines = sheet.lines[:rows] if whole else [sheet.lines[row] for row in kept]
        text, changes = clean(role.shown, cells[:rows] if whole else [cells[row] for row in kept], lines, nfc)
        texts.append(text)
        notes += changes
        if role is source:
            part = Part(source.place, len(kept), None if lines == range(1, rows + 1) else list(lines))
    return Piece(source, sheets[0], Pairs(texts[0], texts[1], (part,), tuple(notes)), kept, rows)


def read_split(inputs: Inputs, plan: Plan, split: str, nfc: bool, blank_ends: bool = False) -> list[Piece]:
    sources, targets = plan.used("source", split), plan.used("target", split)
    if split == "test" and not (sources and targets):
        return [_one_side(inputs, role, nfc, blank_ends) for role in sources + targets]
    if len(sources) != len(targets):
        listed = [", ".join(role.shown for role in side) or "none" for side in (sources, targets)]
        raise InputError(
            f"Each source in {split} needs one target. Sources: {listed[0]}. Targets: {listed[1]}."
        )
    partners = []
    for source in sources:
        beside = [at for at, target in enumerate(targets) if target.place == source.place and target.column]
        partners.append(targets.pop(beside[0]) if beside else None)
    return [
        _read_piece(inputs, s, t or targets.pop(0), nfc, blank_ends)
        for s, t in zip(sources, partners, strict=True)
    ]


def joined(pieces: list[Piece]) -> Pairs:
    parts = [piece.pairs for piece in pieces]
    if len(parts) == 1:
        return parts[0]
    return Pairs(
        list(chain.from_iterable(pairs.source for pairs in parts)),
        list(chain.from_iterable(pairs.target for pairs in parts)),
        tuple(part for pairs in parts for part in pairs.parts),
        tuple(note for pairs in parts for note in pairs.notes),
    )
