"""Small pieces of the plain sentences that answers are made of."""

from collections.abc import Iterable, Sequence

_MOST_LISTED = 5


def listed(names: Iterable[str]) -> str:
    """Join names as "a, b and c". A long list ends in "and 4 more"."""
    names = list(names)
    if len(names) > _MOST_LISTED:
        return f"{', '.join(names[: _MOST_LISTED - 1])} and {len(names) - _MOST_LISTED + 1} more"
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} and {names[-1]}"


def with_verb(names: Sequence[str], singular: str, plural: str) -> str:
    return f"{listed(names)} {singular if len(names) == 1 else plural}"
