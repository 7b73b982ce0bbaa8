"""The one list of sentences that every page uses, with the open sentence beside it."""

from tmcore.dashboard.workbench.bench import browse, browse_clicked
from tmcore.dashboard.workbench.scatter import Scatter
from tmcore.dashboard.workbench.selection import Selection, outputs_of

__all__ = ["Scatter", "Selection", "browse", "browse_clicked", "outputs_of"]
