"""Every analysis, declared once. The dashboard, report, export, command and saving all walk `ANALYSES`."""

import pkgutil
from importlib import import_module

from tmcore.catalogue.registry import ANALYSES, Analysis, Entry, Result, Section, entries

__all__ = ["ANALYSES", "Analysis", "Entry", "Result", "Section", "entries"]

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
