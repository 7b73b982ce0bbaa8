"""People's judgement: what they are asked, what they send back, and how it compares with the metrics."""

from tmcore.analysis.judging.agreement import agreement, raters
from tmcore.analysis.judging.keeping import bring_back
from tmcore.analysis.judging.preferences import preferences

__all__ = ["agreement", "bring_back", "preferences", "raters"]
