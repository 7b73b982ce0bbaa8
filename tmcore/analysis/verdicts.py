"""Puts systems' names and verdicts into words."""

from collections.abc import Sequence

FEW = 3  # names in a remark
_MOST_NAMED = 10
_RELATIONS = {
    "better": ("beats", "beat"),
    "within noise": ("is within noise of", "are within noise of"),
    "worse": ("is worse than", "are worse than"),
}

Verdicts = dict[str, str]  # of the systems that have one, best first


def quoted(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    """Join names in quotation marks, so that long ones do not run into each other."""
    return joined([f"“{name}”" for name in names], most)


def joined(items: Sequence[str], most: int = _MOST_NAMED) -> str:
    """Join items as "a, b and c". Where several lie past the first `most`, they are only counted."""
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def named(names: Sequence[str], singular: str, plural: str) -> str:
    """The names, and the form of a verb that goes with them."""
    return f"{quoted(names)} {singular if len(names) == 1 else plural}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def having(verdicts: Verdicts, *wanted: str) -> list[str]:
    return [name for name, verdict in verdicts.items() if verdict in wanted]


def relations(verdicts: Verdicts, against: str) -> str:
    """A clause such as "“a” and “b” beat the TM, and “c” is worse than the TM"."""
    groups = ((having(verdicts, verdict), verbs) for verdict, verbs in _RELATIONS.items())
    return ", and ".join(f"{named(names, *verbs)} {against}" for names, verbs in groups if names)


def how_many_beat(verdicts: Verdicts, against: str, systems: str = "systems") -> str:
    """A clause such as "8 of 16 systems beat TM (all)"."""
    better, total = len(having(verdicts, "better")), len(verdicts)
    if total == 1:
        return relations(verdicts, against)
    if better == total:
        return f"{'both' if total == 2 else f'all {total}'} {systems} beat {against}"
    if not better:
        return f"{'neither' if total == 2 else 'none'} of the {total} {systems} beats {against}"
    return f"{better} of {total} {systems} {'beats' if better == 1 else 'beat'} {against}"


def who_fails(verdicts: Verdicts, against: str) -> list[str]:
    """Sentences that name the systems that do not beat `against`, where the count leaves that open."""
    if len(verdicts) < 2:
        return []
    told = ["within noise", "worse"] if having(verdicts, "better") else ["within noise"]
    said = []
    for verdict in told:
        if len(names := having(verdicts, verdict)) > FEW:  # a long list would seem to go on from the best
            said.append(f"These {len(names)} {_RELATIONS[verdict][1]} {against}: {quoted(names)}.")
        elif names:
            said.append(f"{named(names, *_RELATIONS[verdict])} {against}.")
    return said
