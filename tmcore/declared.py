"""Settings that describe themselves, so that options, forms and errors need no lists of their own."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, get_args, get_type_hints

from tmcore.errors import InputError, check_choice


@dataclass(frozen=True)
class Setting:
    name: str
    kind: type  # bool, int, float or str
    default: Any  # None leaves the choice to the study; `unset` says how it chooses
    label: str
    help: str
    range: tuple[float, float] | None = None
    choices: Collection[str] = ()  # as a mapping, it also gives each choice its label
    unset: str = ""

    def choice_label(self, choice: str | None) -> str:
        if choice is None:
            return self.unset
        return self.choices[choice] if isinstance(self.choices, Mapping) else choice

    def check(self, value: Any) -> None:
        if value is None and self.default is None:
            return
        if self.choices:
            check_choice(self.label, value, self.choices)
        if self.range and not self.range[0] <= value <= self.range[1]:
            low, high = self.range
            raise InputError(f"The {self.label} must be from {low:,} to {high:,}, not {value:g}.")


def setting(
    default: Any,
    *,
    label: str,
    help: str,
    range: tuple[float, float] | None = None,
    choices: Collection[str] = (),
    unset: str = "",
) -> Any:
    """Declare a field of a settings dataclass. Write `label` as it reads in the middle of a sentence."""
    described = {"label": label, "help": help, "range": range, "choices": choices, "unset": unset}
    return field(default=default, metadata=described)


def declared_settings(settings_class: Any) -> list[Setting]:
    """Describe each field of a dataclass whose fields were declared with `setting`."""
    types = get_type_hints(settings_class)
    described = []
    for each in fields(settings_class):
        kind, *_ = get_args(types[each.name]) or [types[each.name]]  # `float | None` is a float
        described.append(Setting(each.name, kind, each.default, **each.metadata))
    return described
