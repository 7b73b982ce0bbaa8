from tests.analysis.conftest import make_study, sample  # noqa: F401
