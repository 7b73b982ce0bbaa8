"""What a data check reports."""

from dataclasses import dataclass
from typing import Any

_EXAMPLE_CHARACTERS = 500


@dataclass(frozen=True)
class Example:
    file: str
    line: int
    text: str = ""
    beside: str = ""  # the other side of the pair, or the line that it is compared with


@dataclass(frozen=True)
class Finding:
    """Plain values only: `dataclasses.asdict` gives JSON, and `from_dict` reads it back."""

    kind: str
    where: str  # a split, a system or a file
    count: int
    message: str  # holds no corpus text, so a figures-only report may show it
    examples: tuple[Example, ...] = ()
    warning: bool = False  # the scores may be wrong; otherwise, merely worth knowing

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Finding:
        return cls(**{**values, "examples": tuple(Example(**example) for example in values["examples"])})


def example(file: str, line: int, text: str, beside: str = "") -> Example:
    return Example(file, int(line), text[:_EXAMPLE_CHARACTERS], beside[:_EXAMPLE_CHARACTERS])
