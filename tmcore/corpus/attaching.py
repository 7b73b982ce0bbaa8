"""Lines up outputs, references and labels with the test set."""

import unicodedata
from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath

from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import BASELINE_NAME, Corpus, Note, counted
from tmcore.corpus.pairing import Piece
from tmcore.corpus.plan import Plan, Role
from tmcore.corpus.row_order import Rows, TestSources, by_ids, check_numbering
from tmcore.corpus.segments import clean, filled_length
from tmcore.corpus.sources import as_text
from tmcore.errors import InputError


class Attacher:
    """Reads what has one item a test sentence."""

    def __init__(self, inputs: Inputs, test: list[Piece], nfc: bool) -> None:
        self.inputs, self.test, self.nfc = inputs, test, nfc
        self.size = sum(len(piece.kept) for piece in test)
        self.rows = [(piece.sheet, piece.kept) for piece in test]
        self.test_files = ", ".join(piece.role.place for piece in test)
        self.sources = TestSources([text for piece in test for text in piece.pairs.source])
        self.notes: list[Note] = []
        self.files: dict[str, str] = {}  # of each system

    def groups(self, roles: list[Role]) -> list[list[Role]]:
        """Columns of one name in the test set's own tables belong together; any other role stands alone."""
        groups: dict[object, list[Role]] = {}
        for at, role in enumerate(roles):
            inside = role.column and any(role.place == piece.role.place for piece in self.test)
            key = role.name or role.column
            taken = any(role.place == other.place for other in groups.get(key, []))
            groups.setdefault(key if inside and not taken else at, []).append(role)
        return list(groups.values())

    def read(self, group: list[Role]) -> list[str]:
        by_place = {role.place: role for role in group if role.column}
        if not any(piece.role.place in by_place for piece in self.test):
            sheet = self.inputs.sheet(group[0])
            self.notes += sheet.notes
            return self._texts(group[0], self.rows_for_test(group[0], sheet))
        texts: list[str] = []
        for piece in self.test:
            if role := by_place.get(piece.role.place):
                texts += self._texts(role, piece.kept)
            elif group[0].kind == "system":
                raise InputError(f"{group[0].shown} has no counterpart in {piece.role.place}.")
            else:
                texts += [""] * len(piece.kept)
        return texts

    def _texts(self, role: Role, rows: Rows) -> list[str]:
        sheet = self.inputs.sheet(role)
        cells = sheet.columns[role.column]
        texts, notes = clean(role.shown, [cells[r] for r in rows], [sheet.lines[r] for r in rows], self.nfc)
        self.notes += notes
        return texts

    def _by_position(self, sheet: Sheet, column: str) -> Rows | None:
        cells = sheet.columns[column]
        filled = filled_length(cells)
        if filled <= self.size <= len(cells):
            return range(self.size)
        if len(self.test) == 1 and filled <= self.test[0].rows <= len(cells):  # it has the skipped rows too
            return self.test[0].kept
        present = [row for row, cell in enumerate(cells) if cell is not None]
        return present if len(present) == self.size else None

    def rows_for_test(self, role: Role, sheet: Sheet) -> Rows:
        """Find the row for each test sentence: by the source beside it, by its id, or else by position."""
        by_position = self._by_position(sheet, role.column)
        by_id = by_ids(self.rows, sheet, role.place, self.test_files)
        matched = self.sources.rows_in(sheet, role.column, by_id or by_position, role.place) or by_id
        if matched and list(matched) != sorted(matched):
            self.notes.append(Note("reordered", role.place, len(matched)))
        if matched:
            return matched
        if by_position is None:
            cells = sheet.columns[role.column]
            count = min(len(cells), max(filled_length(cells), self.size))
            raise InputError(
                f"{role.shown} has {counted(count, 'line')} "
                f"but the test set ({self.test_files}) has {self.size:,}."
            )
        check_numbering(sheet, by_position, role.place)
        return by_position

    def by_name(self, roles: list[Role], present: dict[str, list[str]]) -> dict[str, list[str]]:
        """No name is used twice, and none is a baseline's."""
        groups = self.groups(roles)
        given = (as_text(g[0].name.strip() or g[0].column or g[0].file) for g in groups)
        wanted = [unicodedata.normalize("NFC", name) for name in given]
        uses = Counter([*present, *wanted])
        named = dict(present)
        for group, first_choice in zip(groups, wanted, strict=True):
            name = f"System {first_choice}" if BASELINE_NAME.fullmatch(first_choice) else first_choice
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
            if group[0].kind == "system":
                self.files[name] = group[0].file
        return named

    def attach(self, corpus: Corpus, plan: Plan) -> Corpus:
        """Add the plan's outputs, further references and labels to the corpus."""
        references = [self.read(group) for group in self.groups(plan.used("reference"))]
        references_or_none = [[text if text.strip() else None for text in texts] for texts in references]
        self.notes += [Note("reference", role.shown, 1) for role in plan.used("reference")]
        labels = self.by_name(plan.used("labels"), corpus.labels)
        return replace(
            corpus,
            systems=self.by_name(plan.used("system"), corpus.systems),
            extra_references=corpus.extra_references + references_or_none,
            labels={name: [text.strip() for text in texts] for name, texts in labels.items()},
        )
