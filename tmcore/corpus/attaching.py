"""Lines up outputs, references, labels and scores with the test set."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import Corpus, Note, counted
from tmcore.corpus.pairing import Piece
from tmcore.corpus.plan import Role
from tmcore.corpus.row_order import RowOrder
from tmcore.corpus.segments import clean, filled_length
from tmcore.corpus.sources import as_text
from tmcore.errors import InputError

Scores = dict[str, dict[str, list[float]]]

_BASELINE_NAME = re.compile(r"(TM|Oracle) \((train|dev|all)\)", re.IGNORECASE)


class _Attacher:
    """Reads what has one item a test sentence."""

    def __init__(self, inputs: Inputs, test: list[Piece], nfc: bool) -> None:
        self.inputs, self.test, self.nfc = inputs, test, nfc
        self.size = sum(len(piece.kept) for piece in test)
        self.order = RowOrder([text for piece in test for text in piece.pairs.source])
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

    def _in_test_order(self, role: Role, rows: Sequence[int]) -> Sequence[int]:
        test_sheet = self.inputs.sheet(self.test[0].role) if self.test[0].role.column else Sheet()
        ordered = self.order.of(role, self.inputs.sheet(role), rows, test_sheet)
        if ordered is not rows:
            self.notes.append(Note("reordered", role.place, len(rows)))
        return ordered

    def _whole(self, role: Role) -> list[str]:
        sheet = self.inputs.sheet(role)
        cells = sheet.columns[role.column]
        self.notes += sheet.notes
        filled = filled_length(cells)
        present = [row for row, cell in enumerate(cells) if cell is not None]
        if filled <= self.size <= len(cells):
            return self._rows(role, self._in_test_order(role, range(self.size)))
        if len(self.test) == 1 and filled <= self.test[0].rows <= len(cells):  # it has the skipped rows too
            return self._rows(role, self.test[0].kept)
        if len(present) == self.size:
            return self._rows(role, self._in_test_order(role, present))
        test_files = ", ".join(piece.role.place for piece in self.test)
        raise InputError(
            f"{role.shown} has {counted(min(len(cells), max(filled, self.size)), 'line')} "
            f"but the test set ({test_files}) has {self.size:,}."
        )

    def by_name(self, roles: list[Role], present: dict[str, list[str]]) -> dict[str, list[str]]:
        """No name is used twice, and none is a baseline's."""
        groups = self.groups(roles)
        given = (as_text(g[0].name.strip() or g[0].column or g[0].file) for g in groups)
        wanted = [unicodedata.normalize("NFC", name) for name in given]
        uses = Counter([*present, *wanted])
        named = dict(present)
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

    def scores(self, roles: list[Role], systems: Collection[str], present: Scores) -> Scores:
        scores = {metric: dict(by_system) for metric, by_system in present.items()}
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


def attach(corpus: Corpus, inputs: Inputs, roles: Sequence[Role], test: list[Piece]) -> Corpus:
    def of_kind(kind: str) -> list[Role]:
        return [role for role in roles if role.kind == kind]

    attacher = _Attacher(inputs, test, corpus.nfc)
    systems = attacher.by_name(of_kind("system"), corpus.systems)
    references = [attacher.read(group) for group in attacher.groups(of_kind("reference"))]
    attacher.notes += [Note("reference", role.shown, 1) for role in of_kind("reference")]
    labels = attacher.by_name(of_kind("labels"), corpus.labels)
    return replace(
        corpus,
        systems=systems,
        extra_references=corpus.extra_references
        + [[t if t.strip() else None for t in ts] for ts in references],
        labels={name: [text.strip() for text in texts] for name, texts in labels.items()},
        own_scores=attacher.scores(of_kind("scores"), systems, corpus.own_scores),
        notes=(*corpus.notes, *attacher.notes),
        read_from=corpus.read_from | {inputs.files[role.file].identity for role in roles if role.kind},
    )
