"""Codes that tie a returned file to the test set and outputs that its reader saw.

A code holds no name and differs from line to line, so the file stays blind. The study alone is enough to
read it, so nothing has to be kept between sending a file and getting it back.
"""

import re
from collections.abc import Iterable, Sequence

from tmcore.analysis.evaluation import Evaluation
from tmcore.cache import text_digest

_DIGITS = 8
_COMPARISON = re.compile(r"([0-9]{1,9})-([0-9a-f]{8})-([0-9a-f]{16})-([0-9a-f]{16})")


class Outdated(Exception):
    """A code does not fit the study. The message completes "The file ..."."""


def short_digest(*texts: str) -> str:
    return text_digest(texts)[:_DIGITS]


def is_comparison(code: str) -> bool:
    return bool(_COMPARISON.fullmatch(code))


class Codes:
    def __init__(self, study: Evaluation) -> None:
        self._study = study.whole  # a file comes back whether or not the leaks are left out
        self._digests: dict[str, str] = {}
        self.test = short_digest(*self._study.corpus.test.source, *self._study.corpus.test.target)

    def output(self, name: str, line: int = 0) -> str:
        """The first half stands for the name, and the second for all of the output's text."""
        if name not in self._digests:
            self._digests[name] = text_digest(self._study.output(name))
        return short_digest(name, str(line)) + short_digest(self._digests[name], str(line))

    def comparison(self, line: int, names: Sequence[str]) -> str:
        return "-".join([str(line), self.test, *(self.output(name, line) for name in names)])

    def check_test(self, code: str) -> None:
        if code != self.test:
            raise Outdated("was made for another test set, or this one has been edited since.")

    def check_line(self, line: int) -> None:
        if not 1 <= line <= len(self._study.corpus.test):
            raise Outdated(f"names line {line:,}, which the test set lacks.")

    def check_outputs(self, codes: Iterable[str]) -> None:
        """Refuse outputs that have changed. One that was removed from the study does no harm."""
        for code in codes:
            self._name_behind(code, 0)

    def read_comparison(self, code: str) -> tuple[int, list[str]]:
        """Return a comparison's line, and the names behind its first and second candidate."""
        number, test, *candidates = code.split("-")
        line = int(number)
        self.check_test(test)
        self.check_line(line)
        names = [self._name_behind(candidate, line) for candidate in candidates]
        if not all(names):
            raise Outdated("compares an output that this study no longer has.")
        return line, names

    def _name_behind(self, code: str, line: int) -> str:
        """Find an output by its name or, if it was renamed, by its text. Return "" if it is gone."""
        study = self._study
        for name in study.names:
            if not code.startswith(short_digest(name, str(line))):
                continue
            if code == self.output(name, line):
                return name
            cause = f"was made for an output of {name} that has since changed."
            if name in study.tms:
                cause += " Train, dev or the matching settings are not as they were."
            raise Outdated(cause)
        renamed = (name for name in study.systems if self.output(name, line).endswith(code[_DIGITS:]))
        return next(renamed, "")
