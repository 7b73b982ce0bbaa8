from tmcore.analysis.factors.findings import *  # noqa: F403
