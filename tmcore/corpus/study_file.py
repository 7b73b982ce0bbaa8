"""Roles that the user states. `study.toml`, the command's options and `load_corpus` all use one shape."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tmcore.corpus.formats.text import decode_lines
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError, check_choice

_TEXT_KEYS = ("name", "description", "source_lang", "target_lang")
_LISTS = {"references": "reference", "systems": "system", "labels": "labels"}
_ENTRY_KEYS = ("file", "column", "sheet", "name")
DIRECTION_KEYS = ("lower_is_better", "higher_is_better")
ROLE_KEYS = ("train", "dev", "test", *_LISTS, "scores")


@dataclass(frozen=True)
class Given:
    file: str
    split: str = ""
    kind: str = ""  # in a split, none: its name, its columns or its place in the list tells the side
    name: str = ""
    column: str = ""
    sheet: str = ""
    is_found: bool = False  # it lies in a folder that was given, or matches a pattern, so it may be a stray


def _entries(value: Any, where: str, split: str = "", kind: str = "", name: str = "") -> Iterator[Given]:
    """A path, a table such as `{file = "a.csv", column = "hyp"}`, or a list of those."""
    for entry in value if isinstance(value, list | tuple) else [value]:
        fields = entry if isinstance(entry, Mapping) else {"file": entry}
        for key in fields:
            check_choice(f"key in {where}", key, _ENTRY_KEYS)
        if not isinstance(fields.get("file"), str | Path):
            raise InputError(f'{where} needs a path in quotes, or {{file = "...", column = "..."}}.')
        column, sheet = str(fields.get("column", "")), str(fields.get("sheet", ""))
        yield Given(str(fields["file"]), split, kind, str(fields.get("name", name)), column, sheet)


def _is_by_name(value: Any) -> bool:
    """Tell `{nllb = "a.de"}` from a single entry, such as `{file = "a.csv", column = "hyp"}`."""
    return isinstance(value, Mapping) and not ("file" in value and value.keys() <= set(_ENTRY_KEYS))


def _scores(value: Any) -> Iterator[Given]:
    """Scores are named `metric/system`, or `metric` if the file has a column of systems."""
    if isinstance(value, list) and all(isinstance(entry, Mapping) and "name" in entry for entry in value):
        yield from _entries(value, "scores", kind="scores")
        return
    if not _is_by_name(value):
        raise InputError('scores are named by metric and system: [scores.comet] nllb = "FILE".')
    for metric, files in value.items():
        for system, entry in files.items() if _is_by_name(files) else [("", files)]:
            yield from _entries(entry, "scores", kind="scores", name=f"{metric}/{system}".rstrip("/"))


def stated_directions(named: Mapping[str, Any]) -> dict[str, bool]:
    """Return whether lower is better, for each metric that `lower_is_better` or `higher_is_better` names."""
    directions: dict[str, bool] = {}
    for key in DIRECTION_KEYS:
        metrics = [named[key]] if isinstance(named.get(key), str) else named.get(key) or []
        if not isinstance(metrics, list | tuple | set) or not all(isinstance(name, str) for name in metrics):
            raise InputError(f'{key} is a list of your own metrics, such as ["mqm"].')
        if both := directions.keys() & set(metrics):
            raise InputError(f"Both lower and higher are said to be better for {min(both)}.")
        directions |= dict.fromkeys(metrics, key == "lower_is_better")
    return directions


def given_roles(named: Mapping[str, Any]) -> list[Given]:
    given: list[Given] = []
    for key, value in named.items():
        check_choice("setting", key, (*_TEXT_KEYS, *ROLE_KEYS, *DIRECTION_KEYS))
        if key not in ROLE_KEYS or value is None:
            continue
        if key == "scores":
            given += _scores(value)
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


@contextmanager
def toml_of(file: DataFile) -> Iterator[dict[str, Any]]:
    """Give the file's content, and put its name before any error that comes of it."""
    text = "\n".join(decode_lines(file)[0])
    try:
        yield tomllib.loads(text)
    except (tomllib.TOMLDecodeError, InputError, RecursionError) as error:
        hint = " Write paths with / rather than \\." if "\\" in text else ""
        raise InputError(f"{file.name}: {error}{hint}") from error


def about_study(content: Mapping[str, Any]) -> dict[str, str]:
    """Return the name, description and languages, as far as they are given."""
    for key in _TEXT_KEYS:
        if not isinstance(content.get(key, ""), str):
            raise InputError(f"{key} must be text in quotes.")
    return {key: content[key].strip() for key in _TEXT_KEYS if key in content}
