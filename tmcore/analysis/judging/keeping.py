"""Keeps what people sent back among a study's annotations, where it follows its sentences and is saved."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from typing import Any

import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.judging.codes import Codes, Outdated, short_digest
from tmcore.analysis.judging.reading import CHOICES, Returned, read_returned
from tmcore.annotations import Annotations
from tmcore.corpus.model import counted
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError

_BETWEEN_NOTES = " | "


@dataclass(frozen=True)
class KeptComment:
    person: str
    saved: str  # when, or "" if the file does not tell
    note: str  # as it was added to the line's note, or "" once it has been withdrawn


@dataclass(frozen=True)
class KeptChoice:
    person: str
    saved: str
    choice: str
    first: str  # the candidates' names
    second: str
    first_digest: str  # and their texts on this line
    second_digest: str


_PLACES = {KeptComment: "comments", KeptChoice: "choices"}  # in `Annotations.by_line`


def _parsed[Kept: (KeptComment, KeptChoice)](kind: type[Kept], given: Any) -> Kept | None:
    """A saved study may have been written by anyone, so what it holds is checked."""
    names = {field.name for field in fields(kind)}
    if not isinstance(given, dict) or given.keys() != names:
        return None
    if not all(isinstance(value, str) for value in given.values()):
        return None
    return kind(**given) if given.get("choice", CHOICES[0]) in CHOICES else None


def _on_line[Kept: (KeptComment, KeptChoice)](
    annotations: Annotations, kind: type[Kept], line: int
) -> dict[str, Kept]:
    given = annotations.by_line.get(_PLACES[kind], {}).get(line)
    parsed = {key: _parsed(kind, value) for key, value in given.items()} if isinstance(given, dict) else {}
    return {key: item for key, item in parsed.items() if item}


def _store[Kept: (KeptComment, KeptChoice)](
    annotations: Annotations, kind: type[Kept], line: int, items: dict[str, Kept]
) -> None:
    by_line = annotations.by_line.setdefault(_PLACES[kind], {})
    by_line[line] = {key: asdict(item) for key, item in items.items()}
    if not items:
        del by_line[line]
    if not by_line:
        del annotations.by_line[_PLACES[kind]]


def kept[Kept: (KeptComment, KeptChoice)](
    annotations: Annotations, kind: type[Kept]
) -> Iterator[tuple[int, Kept]]:
    """Yield each kept comment or choice with its line."""
    for line in sorted(annotations.by_line.get(_PLACES[kind], {})):
        yield from ((line, item) for item in _on_line(annotations, kind, line).values())


def _put[Kept: (KeptComment, KeptChoice)](
    annotations: Annotations, line: int, key: str, item: Kept
) -> tuple[Kept | None, Kept]:
    """Keep an item unless a later one is there. Return what was there before, and what is there now."""
    items = _on_line(annotations, type(item), line)
    old = items.get(key)
    if old and item.saved and item.saved <= old.saved:
        return old, old
    _store(annotations, type(item), line, items | {key: item})
    return old, item


def _replace_in_note(annotations: Annotations, line: int, old: str, new: str) -> None:
    """Change one person's part of a note, and leave the rest as it is."""
    note = annotations.notes.pop(line, "")
    parts = [note, new]
    if old:
        whole, part = (f"{_BETWEEN_NOTES}{text}{_BETWEEN_NOTES}" for text in (note, old))
        before, found, after = whole.partition(part)
        if found:
            parts = [before.removeprefix(_BETWEEN_NOTES), new, after.removesuffix(_BETWEEN_NOTES)]
    if any(parts):
        annotations.notes[line] = _BETWEEN_NOTES.join(filter(None, parts))


def _add_comments(annotations: Annotations, returned: Returned, person: str) -> int:
    changed = 0
    for line, comment in returned.comments.items():
        said = " ".join(filter(None, ["★" if comment.starred else "", comment.text]))
        note = f"{person}: {said}" if said else ""
        old, new = _put(annotations, line, person, KeptComment(person, returned.saved, note))
        old_note = old.note if old else ""
        if new.note != old_note:
            changed += 1
            _replace_in_note(annotations, line, old_note, new.note)
            if comment.starred:
                annotations.starred.add(line)
    return changed


def _chosen_digest(item: KeptChoice) -> str:
    """What was chosen, whichever way round the candidates stood."""
    return {"first": item.first_digest, "second": item.second_digest}.get(item.choice, item.choice)


def _add_choices(annotations: Annotations, choices: list[tuple[int, KeptChoice]]) -> int:
    changed = 0
    for line, item in choices:
        key = " ".join([item.person, *sorted([item.first_digest, item.second_digest])])
        old, new = _put(annotations, line, key, item)
        changed += old is None or _chosen_digest(old) != _chosen_digest(new)
    return changed


def _checked_choices(study: Evaluation, returned: Returned, person: str) -> list[tuple[int, KeptChoice]]:
    """Check all of a file against the study, and name the outputs behind each of its choices."""
    codes, whole = Codes(study), study.whole
    if returned.test:
        codes.check_test(returned.test)
    if returned.comments:
        codes.check_outputs(returned.outputs)
    for line in returned.comments:
        codes.check_line(line)
    choices = []
    for code, choice in returned.choices.items():
        line, names = codes.read_comparison(code)
        digests = [short_digest(whole.output(name)[whole.row(line)]) for name in names]
        choices.append((line, KeptChoice(person, returned.saved, choice, *names, *digests)))
    return choices


def bring_back(study: Evaluation, file: DataFile, annotations: Annotations | None = None) -> str:
    """Add a returned file's comments and choices to `annotations`, by default the study's. Say what it added.

    A person's later answer replaces their earlier one. A file that is refused changes nothing.
    """
    annotations = annotations or study.annotations
    returned = read_returned(file)
    if not returned.comments and not returned.choices:
        return f"{file.name} holds no answers."
    known = {name.casefold(): name for name in contributions(annotations)["name"]}
    person = known.get(returned.name.casefold(), returned.name)
    try:
        choices = _checked_choices(study, returned, person)
    except Outdated as cause:
        raise InputError(f"{file.name} {cause} None of it was counted.") from cause
    counts = {
        "comment": _add_comments(annotations, returned, person),
        "comparison": _add_choices(annotations, choices),
    }
    if added := [counted(count, thing) for thing, count in counts.items() if count]:
        return f"{file.name}: {' and '.join(added)} from {person}."
    return f"{file.name}: nothing new from {person}. Each answer counts once."


def contributions(annotations: Annotations) -> pd.DataFrame:
    """Count the comments and blind comparisons of each person who has answered."""
    comments = Counter(item.person for _, item in kept(annotations, KeptComment) if item.note)
    choices = Counter(item.person for _, item in kept(annotations, KeptChoice))
    rows = [(name, comments[name], choices[name]) for name in sorted({*comments, *choices})]
    return pd.DataFrame(rows, columns=["name", "comments", "comparisons"])


def _forget[Kept: (KeptComment, KeptChoice)](annotations: Annotations, kind: type[Kept], person: str) -> None:
    for line in {line for line, item in kept(annotations, kind) if item.person == person}:
        items = _on_line(annotations, kind, line)
        _store(annotations, kind, line, {key: item for key, item in items.items() if item.person != person})


def remove_person(annotations: Annotations, person: str) -> None:
    """Take out one person's comments and choices. Stars stay, since the author may have set them too."""
    for line, comment in kept(annotations, KeptComment):
        if comment.person == person:
            _replace_in_note(annotations, line, comment.note, "")
    _forget(annotations, KeptComment, person)
    _forget(annotations, KeptChoice, person)
