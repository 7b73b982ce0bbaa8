"""The 54 enrichment schemes, numbered as in Table 5 of Wang and Lepage."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from tmcore.errors import InputError

COVER_KINDS = ("formal", "semantic")
COVERAGES = ("formal", "semantic", "formal and semantic")
PARTS = ("n-gram", "sentence", "sentence with markers")
SIDES = ("source", "target", "both")
ORDERS = (
    "all source then target",
    "all target then source",
    "each source then target",
    "each target then source",
)
FACTORS = {"coverage": COVERAGES, "parts": PARTS, "side": SIDES, "order": ORDERS}


@dataclass(frozen=True)
class Scheme:
    number: int
    coverage: str
    parts: str
    side: str
    order: str  # empty unless both sides are used

    @property
    def name(self) -> str:
        """The name of its folder, and of the system trained on it."""
        return f"scheme-{self.number:02d}"

    @property
    def covers(self) -> list[str]:
        """The kinds of cover that it draws on: formal, semantic, or both in that order."""
        return self.coverage.split(" and ")

    @property
    def needs_alignment(self) -> bool:
        return self.side != "source" and self.parts != "sentence"


_AXES = [
    (coverage, parts, side, order)
    for coverage, side in product(COVERAGES, SIDES)
    for parts, order in product(PARTS, ORDERS if side == "both" else ("",))
]
SCHEMES: dict[int, Scheme] = {number: Scheme(number, *axes) for number, axes in enumerate(_AXES, start=1)}

# A third of the schemes, in which each coverage, part and side occurs six times and each pair of them twice.
# The six that use both sides have every order: three put the source first, and three go match by match.
BALANCED = (2, 3, 4, 5, 7, 16, 19, 20, 22, 24, 31, 36, 37, 39, 41, 42, 46, 47)
_NAMED_SETS = {"all": tuple(SCHEMES), "balanced": BALANCED}


def scheme_with(coverage: str, parts: str, side: str, order: str) -> Scheme:
    """The scheme with these values. The order counts only when both sides are used."""
    return SCHEMES[_AXES.index((coverage, parts, side, order if side == "both" else "")) + 1]


def scheme_numbered(number: int | str) -> Scheme:
    try:
        return SCHEMES[int(number)]
    except KeyError, ValueError:
        raise InputError(
            f"Unknown scheme '{number}'. Give 1 to {len(SCHEMES)}, several such as 3,19,36, balanced or all."
        ) from None


def covers_needed(schemes: Iterable[Scheme]) -> list[str]:
    return sorted({kind for scheme in schemes for kind in scheme.covers})


def parse_schemes(text: str) -> list[Scheme]:
    """Read a list such as `3,19,36`, `balanced` or `all`. Each scheme is returned once."""
    items = [item.strip() for item in text.lower().split(",")]
    numbers = [number for item in items for number in _NAMED_SETS.get(item, [item])]
    return list(dict.fromkeys(map(scheme_numbered, numbers)))
