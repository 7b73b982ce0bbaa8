"""The dashboard's part in asking people: what is sent to them, what comes back, and what it shows."""

from tmcore.dashboard.judging.results import show_judgements
from tmcore.dashboard.judging.returned import show_returned, take_returned
from tmcore.dashboard.judging.sending import show_sending

__all__ = ["show_judgements", "show_returned", "show_sending", "take_returned"]
