"""File names made from users' names."""

import re
from collections.abc import Mapping
from itertools import count


def with_safe_names[T](items: Mapping[str, T]) -> dict[str, T]:
    """The same items under stems that are safe to write, and distinct even where case is ignored."""
    renamed: dict[str, T] = {}
    for name, item in items.items():
        stem = re.sub(r"[^\w+-]+", "-", name).strip("-")[:60] or "unnamed"
        taken = set(map(str.lower, renamed))
        stems = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
        renamed[next(stem for stem in stems if stem.lower() not in taken)] = item
    return renamed
