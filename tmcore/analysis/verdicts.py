"""Puts systems' names and verdicts into words."""

from collections.abc import Sequence

_MOST_NAMED = 10

Verdicts = dict[str, str]  # of the systems that have one, best first


def quoted(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    """Join names in quotation marks, so that long ones do not run into each other."""
    shown = [f"“{name}”" for name in names[:most]]
    return joined([*shown, f"{len(names) - most} more"] if len(names) > most else shown)


def joined(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def named(names: Sequence[str], singular: str, plural: str) -> str:
    """The names, and the form of a verb that goes with them."""
    return f"{quoted(names)} {singular if len(names) == 1 else plural}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def having(verdicts: Verdicts, *wanted: str) -> list[str]:
    return [name for name, verdict in verdicts.items() if verdict in wanted]


def how_many_beat(verdicts: Verdicts, against: str, systems: str = "systems") -> str:
    """A clause such as "8 of 16 systems beat TM (all)"."""
    better, total = len(having(verdicts, "better")), len(verdicts)
    if total == 1:
        [(name, verdict)] = verdicts.items()
        relation = {"better": "beats", "within noise": "is within noise of", "worse": "is worse than"}
        return f"{quoted([name])} {relation[verdict]} {against}"
    if better == total:
        return f"{'both' if total == 2 else f'all {total}'} {systems} beat {against}"
    if not better:
        return f"{'neither' if total == 2 else 'none'} of the {total} {systems} beats {against}"
    return f"{better} of {total} {systems} {'beats' if better == 1 else 'beat'} {against}"


def who_fails(verdicts: Verdicts, against: str) -> list[str]:
    """Sentences that name the systems that do not beat `against`, where the count leaves that open."""
    level, worse = having(verdicts, "within noise"), having(verdicts, "worse")
    said = []
    if level and len(verdicts) > 1:
        said.append(f"{named(level, 'is', 'are')} within noise of {against}.")
    if worse and having(verdicts, "better"):
        said.append(f"{named(worse, 'is', 'are')} worse than {against}.")
    return said
