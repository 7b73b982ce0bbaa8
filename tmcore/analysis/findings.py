from tmcore.analysis.wording import listed  # noqa: F401
