"""Gettext PO files."""

import polib

from tmcore.corpus.formats.sheet import Declared, Sheet, SheetBuilder
from tmcore.corpus.formats.text import decode_lines
from tmcore.corpus.sources import DataFile, reading

# polib ends a line at each of these, so they cross it as noncharacters.
_SEPARATORS = "\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"
_STAND_INS = "".join(chr(0xFDD0 + at) for at in range(len(_SEPARATORS)))
_HIDE, _RESTORE = str.maketrans(_SEPARATORS, _STAND_INS), str.maketrans(_STAND_INS, _SEPARATORS)


def read_po(file: DataFile) -> Sheet:
    """A plural gives two pairs. Fuzzy entries count as untranslated, and obsolete ones are not read."""
    lines, notes = decode_lines(file)
    with reading(file.name):
        catalogue = polib.pofile("\n".join([*lines, "", ""]).translate(_HIDE))
    builder = SheetBuilder(file.name)
    builder.declared = {
        "msgid": Declared("source", catalogue.metadata.get("X-Source-Language", "")),
        "msgstr": Declared("target", catalogue.metadata.get("Language", "")),
    }
    for entry in catalogue:
        pairs = [(entry.msgid, entry.msgstr or entry.msgstr_plural.get(0, ""))]
        if 1 in entry.msgstr_plural:
            pairs.append((entry.msgid_plural, entry.msgstr_plural[1]))
        for source, target in [] if entry.obsolete else pairs:
            translation = None if entry.fuzzy else target.translate(_RESTORE) or None
            builder.add(entry.linenum or 1, {"msgid": source.translate(_RESTORE), "msgstr": translation})
    return builder.finish(notes)
