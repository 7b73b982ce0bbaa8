"""Writes a plan as a commented study.toml."""

import json
import os
import re
import textwrap
from collections import defaultdict
from pathlib import Path

from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import UNNAMED_LANGUAGES, listed
from tmcore.corpus.plan import LEFT_OUT, Plan, Role
from tmcore.corpus.sources import as_text

_WIDTH = 100
_NAMED_FILES = 12  # for each reason to leave files out


def toml_value(value: str | list[str]) -> str:
    """TOML has JSON's strings and lists, but wants the character DEL escaped too."""
    return as_text(json.dumps(value, ensure_ascii=False)).replace("\x7f", "\\u007f")


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else toml_value(name)


def comment(text: str) -> list[str]:
    plain = re.sub(r"[\x00-\x1f\x7f]", " ", as_text(text))
    return [
        f"# {line}" for line in textwrap.wrap(plain, _WIDTH, break_long_words=False, break_on_hyphens=False)
    ]


def _entry(role: Role, inputs: Inputs, folder: Path) -> str:
    file = toml_value(Path(os.path.relpath(inputs.files[role.file].path, folder)).as_posix())
    details = [f"{key} = {toml_value(value)}" for key in ("sheet", "column") if (value := getattr(role, key))]
    return f"{{ {', '.join([f'file = {file}', *details])} }}" if details else file


def _setting(key: str, roles: list[Role], inputs: Inputs, folder: Path) -> list[str]:
    entries = [(_entry(role, inputs, folder), comment(role.why)[0]) for role in roles]
    if len(entries) == 1:
        return [f"{toml_key(key)} = {entries[0][0]}  {entries[0][1]}"]
    return (
        [f"{toml_key(key)} = [", *(f"    {entry},  {why}" for entry, why in entries), "]"] if entries else []
    )


def _sides(plan: Plan, split: str) -> dict[str, list[Role]]:
    """In the file the sides pair in their order, so a target follows the source in its table."""
    sources, targets = plan.used("source", split), plan.used("target", split)
    places = [role.place for role in sources]
    if all(role.place in places for role in targets):
        targets.sort(key=lambda role: places.index(role.place))
    return {"source": sources, "target": targets}


def _by_name(roles: list[Role]) -> dict[str, list[Role]]:
    named = defaultdict(list)
    for role in roles:
        named[role.name or role.column].append(role)
    return named


def _left_out(plan: Plan) -> list[str]:
    by_reason = defaultdict(list)
    for role in plan.roles:
        if not role.is_used and (role.kind or role.concern):
            by_reason[role.reason].append(role.shown)
    heading = LEFT_OUT.capitalize()
    texts = [
        f"{heading}, since {why}: {listed(files, _NAMED_FILES, '; ')}" for why, files in by_reason.items()
    ]
    return [line for text in texts for line in comment(text)]


def study_file_text(inputs: Inputs, plan: Plan, folder: Path) -> str:
    """State every role of the plan, with paths relative to `folder`. Its questions become comments."""
    lines = comment("Which text has which role, as TM Lens suggests it. Edit it: what stands here is final.")
    lines += comment("Paths are relative to this file. If it names a test set, no other file is used.")
    for question in plan.questions:
        lines += ["", *comment(f"CHECK THIS. {question.text} Best guess, followed below: {question.guess}")]
    about = {"name": plan.name, "description": plan.description}
    for key, language in ("source_lang", plan.source_lang), ("target_lang", plan.target_lang):
        about[key] = "" if language in UNNAMED_LANGUAGES else language
    lines += ["", *(f"{key} = {toml_value(text)}" for key, text in about.items() if text)]
    directions = plan.accepted().lower_is_better
    for key, lower in ("lower_is_better", True), ("higher_is_better", False):
        if metrics := [metric for metric in directions if directions[metric] == lower]:
            lines.append(f"{key} = {toml_value(metrics)}")
    lines += _setting("references", plan.used("reference"), inputs, folder)

    tables = {split: _sides(plan, split) for split in ("train", "dev", "test")}
    tables |= {"systems": _by_name(plan.used("system"))}
    tables |= {kind: _by_name(plan.used(kind)) for kind in ("labels", "scores")}
    for heading, table in tables.items():
        if settings := [
            line for key, roles in table.items() for line in _setting(key, roles, inputs, folder)
        ]:
            lines += ["", f"[{heading}]", *settings]
    return "\n".join([*lines, "", *_left_out(plan)]).rstrip() + "\n"
