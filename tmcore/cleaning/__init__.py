"""Repairs to a study's data. They make a new study, and never touch the original."""

from tmcore.cleaning.repairs import Cleaned, clean
from tmcore.cleaning.spelling import Spelling, read_spelling

__all__ = ["Cleaned", "Spelling", "clean", "read_spelling"]
