"""Follows a plan: reads the files, pairs them, and lines everything up with the test set."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, count
from operator import ne
from pathlib import PurePosixPath
from typing import cast

from tmcore.corpus import limits
from tmcore.corpus.formats.sheet import Cells
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import EXAMPLES, Corpus, Note, Pairs, Part
from tmcore.corpus.plan import ONLY_PAIRS, Plan, Role
from tmcore.errors import InputError

_BASELINE_NAME = re.compile(r"(TM|Oracle) \((train|dev|all)\)", re.IGNORECASE)


@dataclass
class _Piece:
    """The pairs of one part of a split."""

    role: Role  # of its source
    pairs: Pairs
    kept: Sequence[int]  # the rows that gave them
    rows: int


def clean(file: str, cells: Cells, lines: Sequence[int], nfc: bool) -> tuple[list[str], list[Note]]:
    """The texts, within the length limit and normalised."""
    texts = cast(list[str], cells) if None not in cells else [cell or "" for cell in cells]
    if max(map(len, texts), default=0) > limits.MAX_SEGMENT_CHARACTERS:
        row = next(row for row, text in enumerate(texts) if len(text) > limits.MAX_SEGMENT_CHARACTERS)
        raise InputError(
            f"{file}, line {lines[row]:,}: a segment of {len(texts[row]):,} characters. "
            f"The limit is {limits.MAX_SEGMENT_CHARACTERS:,}."
        )
    normal = list(map(partial(unicodedata.normalize, "NFC"), texts)) if nfc else list(texts)
    if normal == texts:
        return normal, []
    changed = list(compress(count(), map(ne, normal, texts)))
    first = changed[:EXAMPLES]
    return normal, [
        Note("nfc", file, len(changed), [lines[r] for r in first], texts=[normal[r] for r in first])
    ]


def _filled_length(cells: Cells) -> int:
    """Blank lines at the very end count only as far as another file needs them."""
    length = len(cells)
    while length and not (cells[length - 1] or "").strip():
        length -= 1
    return length


def _read_piece(inputs: Inputs, source: Role, target: Role, nfc: bool) -> _Piece:
    sheets = inputs.sheet(source), inputs.sheet(target)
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
        if not kept:
            raise InputError(
                f"{source.place} yields no pairs: none of its {len(skipped):,} units has both "
                f"{source.column} and {target.column}."
            )
    else:
        notes += sheets[1].notes
        filled = [_filled_length(side) for side in sides]
        rows = max(filled)
        if rows > min(map(len, sides)):
            raise InputError(
                f"{source.shown} has {filled[0]:,} lines but {target.shown} has {filled[1]:,}. "
                "The two sides of a split need one line a pair."
            )
        if not min(filled):
            raise InputError(f"{source.shown} and {target.shown} yield no pairs: one or both are empty.")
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
    return _Piece(source, Pairs(texts[0], texts[1], (part,), tuple(notes)), kept, rows)


def _read_split(inputs: Inputs, plan: Plan, split: str, nfc: bool) -> list[_Piece]:
    sources, targets = (
        [r for r in plan.roles if (r.split, r.kind) == (split, k)] for k in ("source", "target")
    )
    if len(sources) != len(targets):
        listed = [", ".join(role.shown for role in side) or "none" for side in (sources, targets)]
        raise InputError(
            f"Each source in {split} needs one target. Sources: {listed[0]}. Targets: {listed[1]}."
        )
    partners = []
    for source in sources:
        beside = [at for at, target in enumerate(targets) if target.place == source.place]
        partners.append(targets.pop(beside[0]) if beside else None)
    return [_read_piece(inputs, s, t or targets.pop(0), nfc) for s, t in zip(sources, partners, strict=True)]


def _joined(pieces: list[_Piece]) -> Pairs:
    parts = [piece.pairs for piece in pieces]
    if len(parts) == 1:
        return parts[0]
    return Pairs(
        list(chain.from_iterable(pairs.source for pairs in parts)),
        list(chain.from_iterable(pairs.target for pairs in parts)),
        tuple(part for pairs in parts for part in pairs.parts),
        tuple(note for pairs in parts for note in pairs.notes),
    )


def _left_out(plan: Plan) -> list[Note]:
    for role in plan.roles:
        if role.concern == "error":
            raise InputError(role.reason)
    return [
        Note("set-aside", role.shown, 1, (), role.reason)
        if role.concern == "info"
        else Note("unused", role.place, 1, (), role.reason.partition(" It has: ")[0])  # headers may be text
        for role in plan.roles
        if role.concern
    ]


def assemble_pairs(inputs: Inputs, plan: Plan, nfc: bool) -> Pairs:
    left_out = _left_out(plan)
    if pieces := _read_split(inputs, plan, ONLY_PAIRS, nfc):
        return _joined(pieces)
    raise InputError(" ".join(f"{note.file}: {note.detail}" for note in left_out) or "No pairs were found.")


class _Attacher:
    """Reads what has one item a test sentence."""

    def __init__(self, inputs: Inputs, test: list[_Piece], nfc: bool) -> None:
        self.inputs, self.test, self.nfc = inputs, test, nfc
        self.size = sum(len(piece.kept) for piece in test)
        self.notes: list[Note] = []

    def groups(self, roles: list[Role]) -> list[list[Role]]:
        """Columns of one name in the test set's own tables belong together; any other role stands alone."""
        groups: dict[object, list[Role]] = {}
        for at, role in enumerate(roles):
            inside = role.column and any(role.place == piece.role.place for piece in self.test)
            taken = any(role.place == other.place for other in groups.get(role.name, []))
            groups.setdefault(role.name if inside and not taken else at, []).append(role)
        return list(groups.values())

    def read(self, group: list[Role]) -> list[str]:
        by_place = {role.place: role for role in group if role.column}
        if not any(piece.role.place in by_place for piece in self.test):
            return self._whole(group[0])
        texts: list[str] = []
        for piece in self.test:
            if role := by_place.get(piece.role.place):
                texts += self._rows(role, piece.kept)
            elif group[0].kind in ("system", "scores"):
                raise InputError(f"{group[0].shown} has no counterpart in {piece.role.place}.")
            else:
                texts += [""] * len(piece.kept)
        return texts

    def _rows(self, role: Role, rows: Sequence[int]) -> list[str]:
        sheet = self.inputs.sheet(role)
        cells = sheet.columns[role.column]
        texts, notes = clean(role.shown, [cells[r] for r in rows], [sheet.lines[r] for r in rows], self.nfc)
        self.notes += notes
        return texts

    def _whole(self, role: Role) -> list[str]:
        sheet = self.inputs.sheet(role)
        cells = sheet.columns[role.column]
        self.notes += sheet.notes
        filled = _filled_length(cells)
        present = [row for row, cell in enumerate(cells) if cell is not None]
        if filled <= self.size <= len(cells):
            return self._rows(role, range(self.size))
        if len(self.test) == 1 and filled <= self.test[0].rows <= len(cells):  # it has the skipped rows too
            return self._rows(role, self.test[0].kept)
        if len(present) == self.size:
            return self._rows(role, present)
        test_files = ", ".join(piece.role.place for piece in self.test)
        raise InputError(
            f"{role.shown} has {min(len(cells), max(filled, self.size)):,} lines "
            f"but the test set ({test_files}) has {self.size:,}."
        )

    def by_name(self, roles: list[Role]) -> dict[str, list[str]]:
        """No name is used twice, and none is a baseline's."""
        groups = self.groups(roles)
        wanted = [unicodedata.normalize("NFC", g[0].name.strip() or g[0].column or g[0].file) for g in groups]
        uses = Counter(wanted)
        named: dict[str, list[str]] = {}
        for group, first_choice in zip(groups, wanted, strict=True):
            name = f"System {first_choice}" if _BASELINE_NAME.fullmatch(first_choice) else first_choice
            if uses[first_choice] > 1:
                path = PurePosixPath(group[0].file)
                name += (
                    f" ({path.name if path.parent.name in ('', 'systems', 'labels') else path.parent.name})"
                )
            while name in named or (name != first_choice and name in uses):
                name += "+"
            if name != first_choice:
                self.notes.append(Note("renamed", group[0].shown, 1, (), name))
            named[name] = self.read(group)
        return named

    def scores(self, roles: list[Role], systems: dict[str, list[str]]) -> dict[str, dict[str, list[float]]]:
        scores: dict[str, dict[str, list[float]]] = {}
        for group in self.groups(roles):
            role = group[0]
            metric, _, system = (
                part.strip() for part in unicodedata.normalize("NFC", role.name).partition("/")
            )
            if system not in systems and system.rpartition(".")[0] in systems:
                system = system.rpartition(".")[0]
            if not metric or not (system in systems or _BASELINE_NAME.fullmatch(system)):
                raise InputError(
                    f"{role.shown}: name scores as METRIC/SYSTEM, where SYSTEM is a TM, such as TM (train), "
                    f"or one of: {', '.join(systems) or 'no system is loaded'}."
                )
            if system in scores.setdefault(metric, {}):
                raise InputError(f"{role.shown}: there are already {metric} scores for {system}.")
            scores[metric][system] = [_number(role, n, text) for n, text in enumerate(self.read(group), 1)]
        return scores


def _number(role: Role, position: int, text: str) -> float:
    ambiguous = re.fullmatch(r"\s*-?[1-9]\d{0,2},\d{3}\s*", text)  # a thousand and more, or about one?
    try:
        if not ambiguous and math.isfinite(number := float(text.replace(",", ".").replace("−", "-"))):
            return number
    except ValueError:
        pass
    raise InputError(f"{role.shown}, score {position:,}: '{text[:30]}' is not a number such as 0.85.")


def assemble(inputs: Inputs, plan: Plan, nfc: bool = True) -> Corpus:
    notes = _left_out(plan)
    pieces = {split: _read_split(inputs, plan, split, nfc) for split in ("test", "dev", "train")}
    if not pieces["test"]:
        doubts = "".join(f" {note.file}: {note.detail.rstrip('.')}." for note in notes[:5])
        raise InputError(
            f"No test set was found. Name its files test.<language>, or give them with --test.{doubts}"
        )
    roles = {
        kind: [r for r in plan.roles if r.kind == kind]
        for kind in ("system", "reference", "labels", "scores")
    }
    if not (pieces["train"] or pieces["dev"] or roles["system"]):
        doubts = "".join(f" {note.file}: {note.detail.rstrip('.')}." for note in notes[:5])
        raise InputError(
            f"There is only a test set. Add training data, a dev set or a system's output.{doubts}"
        )
    attacher = _Attacher(inputs, pieces["test"], nfc)
    systems = attacher.by_name(roles["system"])
    references = [attacher.read(group) for group in attacher.groups(roles["reference"])]
    labels = attacher.by_name(roles["labels"])
    return Corpus(
        name=inputs.about.get("name") or next(iter(inputs.folders), f"{plan.source_lang}-{plan.target_lang}"),
        source_lang=plan.source_lang,
        target_lang=plan.target_lang,
        test=_joined(pieces["test"]),
        train=_joined(pieces["train"]) if pieces["train"] else None,
        dev=_joined(pieces["dev"]) if pieces["dev"] else None,
        systems=systems,
        extra_references=[[text if text.strip() else None for text in texts] for texts in references],
        labels={name: [text.strip() for text in texts] for name, texts in labels.items()},
        own_scores=attacher.scores(roles["scores"], systems),
        description=inputs.about.get("description", ""),
        nfc=nfc,
        notes=(*notes, *attacher.notes),
    )
