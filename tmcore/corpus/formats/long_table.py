"""A table with a row for each sentence and system, or language, becomes one with a column for each."""

from collections import Counter
from collections.abc import Hashable

from tmcore.corpus import vocabulary
from tmcore.corpus.formats.cells import is_numeric, is_prose
from tmcore.corpus.formats.sheet import Cells, Declared, Sheet, SheetBuilder
from tmcore.errors import InputError

_LANGUAGE_COLUMNS = ("lang", "language", "locale", "iso_639_3", "iso_15924")


def _sentence_keys(sheet: Sheet, systems: Cells) -> list[Hashable]:
    """Tell which sentence each row is about: by its ids and source, or by its place among its system's."""
    sources = [name for name in sheet.columns if vocabulary.is_plainly(name, "source")]
    ids = [sheet.columns[name] for name in sheet.id_columns() if len(set(sheet.columns[name])) < len(systems)]
    keys: list[Hashable] = list(zip(*ids, *(sheet.columns[name] for name in sources), strict=True))
    if ids:
        return keys
    seen: Counter[Hashable] = Counter()  # a source may occur twice in the test set
    numbered: list[Hashable] = []
    for pair in zip(keys or [()] * len(systems), systems, strict=True):
        numbered.append((pair[0], seen[pair]))
        seen[pair] += 1
    return numbered


def _in_sentence_order(sheet: Sheet) -> Sheet:
    """Sort by a lone column of sentence numbers, as the rows of ratings often come in any order."""
    ids = [sheet.columns[name] for name in sheet.id_columns()]
    if len(ids) != 1 or not all(cell and cell.isdecimal() for cell in ids[0]):
        return sheet
    return sheet.select(sorted(range(len(sheet.lines)), key=lambda row: int(ids[0][row] or 0)))


def by_language(file: str, sheet: Sheet) -> Sheet:
    """Return the sheet itself unless each row has a sentence's id, one language and its text."""
    tags = [name for name in sheet.columns if name.lower() in _LANGUAGE_COLUMNS]
    texts = [name for name in sheet.columns if name.lower() in vocabulary.TEXT_WORDS]
    ids = sheet.id_columns() if tags else []
    keys = list(zip(*(sheet.columns[name] for name in ids), strict=True))
    if len(texts) != 1 or len(set(keys)) == len(keys):
        return sheet
    records: dict[Hashable, tuple[int, dict[str, str | None]]] = {}
    for row, key in enumerate(keys):
        _, record = records.setdefault(key, (sheet.lines[row], dict(zip(ids, key, strict=True))))
        language = "_".join(sheet.columns[name][row] or "" for name in tags)
        if language in record and "glottocode" in sheet.columns:  # FLORES+ has two kinds of Catalan
            language += f"_{sheet.columns['glottocode'][row]}"
        if language in record or not language:
            return sheet
        record[language] = sheet.columns[texts[0]][row]
    builder = SheetBuilder(file)
    for line, record in records.values():
        builder.add(line, record)
    return builder.finish(sheet.notes)


def widened(file: str, sheet: Sheet) -> Sheet:
    """Return the sheet itself unless it names a system on each row, beside that system's output."""
    named = vocabulary.system_column(sheet.columns)
    systems = sheet.columns[named] if named else []
    names = [name for name in dict.fromkeys(systems) if name]
    if len(names) < 2 or 2 * len(names) > len(systems) or is_prose(systems):
        return sheet
    keys = _sentence_keys(sheet, systems)
    first_rows: dict[Hashable, int] = {}
    for row, key in enumerate(keys):
        if systems[row]:
            first_rows.setdefault(key, row)
    rows = [row for row, system in enumerate(systems) if system]
    varying = [
        name
        for name, cells in sheet.columns.items()
        if any(cells[row] != cells[first_rows[keys[row]]] for row in rows)
    ]
    texts = [name for name in varying if name != named and not is_numeric(sheet.columns[name])]
    outputs = [name for name in texts if vocabulary.kind_in(name) == "system"]
    outputs = outputs or [name for name in texts if is_prose(dict.fromkeys(sheet.columns[name]))]
    if not outputs:
        return sheet

    wide = sheet.select(list(first_rows.values()))
    wide.columns = {name: cells for name, cells in wide.columns.items() if name not in varying}
    by_system: dict[str, dict[Hashable, str | None]] = {name: {} for name in names}
    for row in rows:
        text = sheet.columns[outputs[0]][row]
        if by_system[str(systems[row])].setdefault(keys[row], text) != text:
            raise InputError(
                f"{file}, line {sheet.lines[row]:,}: a second, different output of {systems[row]} "
                "for one sentence."
            )
    wide.declared = {}
    for name, by_key in by_system.items():
        column = f"{name} (system)" if name in wide.columns else name
        wide.columns[column] = [by_key.get(key) for key in first_rows]
        wide.declared[column] = Declared(
            "reference" if vocabulary.is_plainly(name, "reference") else "system"
        )
    return _in_sentence_order(wide)
