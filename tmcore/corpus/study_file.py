"""Roles that the user states. `study.toml`, the command's options and `load_corpus` all use one shape."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tmcore.corpus.formats.text import decode_lines
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError, check_choice

_TEXT_KEYS = ("name", "description", "source_lang", "target_lang")
_LISTS = {"references": "reference", "systems": "system", "labels": "labels"}
ROLE_KEYS = ("train", "dev", "test", *_LISTS, "scores")


@dataclass(frozen=True)
class Given:
    file: str
    split: str = ""
    kind: str = ""  # in a split, none: its name, its columns or its place in the list tells the side
    name: str = ""
    column: str = ""


def _entries(value: Any, where: str, split: str = "", kind: str = "", name: str = "") -> Iterator[Given]:
    """A path, a table such as `{file = "a.csv", column = "hyp"}`, or a list of those."""
    for entry in value if isinstance(value, list | tuple) else [value]:
        fields = entry if isinstance(entry, Mapping) else {"file": entry}
        for key in fields:
            check_choice(f"key in {where}", key, ("file", "column", "name"))
        if not isinstance(fields.get("file"), str | Path):
            raise InputError(f'{where} needs a path in quotes, or {{file = "...", column = "..."}}.')
        yield Given(
            str(fields["file"]), split, kind, str(fields.get("name", name)), str(fields.get("column", ""))
        )


def _is_by_name(value: Any) -> bool:
    return isinstance(value, Mapping) and "file" not in value


def given_roles(named: Mapping[str, Any]) -> list[Given]:
    given: list[Given] = []
    for key, value in named.items():
        check_choice("setting", key, (*_TEXT_KEYS, *ROLE_KEYS))
        if key in _TEXT_KEYS or value is None:
            continue
        if key == "scores":
            if not _is_by_name(value) or not all(map(_is_by_name, value.values())):
                raise InputError('scores are named by metric and system: [scores.comet] nllb = "FILE".')
            for metric, files in value.items():
                for system, entry in files.items():
                    given += _entries(entry, key, kind="scores", name=f"{metric}/{system}")
        elif key in _LISTS:
            for name, entry in value.items() if _is_by_name(value) else [("", value)]:
                given += _entries(entry, key, kind=_LISTS[key], name=name)
        elif _is_by_name(value):
            for side, entry in value.items():
                check_choice(f"key in {key}", side, ("source", "target"))
                given += _entries(entry, key, split=key, kind=side)
        else:
            given += _entries(value, key, split=key)
    return given


def read_study_file(file: DataFile) -> tuple[dict[str, str], list[Given]]:
    """What it says about the study, and the files that it names."""
    text = "\n".join(decode_lines(file)[0])
    try:
        content = tomllib.loads(text)
        for key in _TEXT_KEYS:
            if not isinstance(content.get(key, ""), str):
                raise InputError(f"{key} must be text in quotes.")
        return {key: content[key].strip() for key in _TEXT_KEYS if key in content}, given_roles(content)
    except (tomllib.TOMLDecodeError, InputError, RecursionError) as error:
        hint = " Write paths with / rather than \\." if "\\" in text else ""
        raise InputError(f"{file.name}: {error}{hint}") from error
