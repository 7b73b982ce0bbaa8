"""The dashboard's part in asking people: what is sent to them, what comes back, and what it shows."""

from tmcore.dashboard.judging.results import show_judgements
from tmcore.dashboard.judging.returned import show_returned, take_returned

__all__ = ["show_judgements", "show_returned", "take_returned"]
