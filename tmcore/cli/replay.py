"""Prints what a command printed last time, if its options and every byte of its files are the same.

This spares decoding the text and importing the analyses, which is most of a cached run on a large study.
"""

import io
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import TextIO

from tmcore.cli.console import errors, output
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.settings import StudyOptions
from tmcore.errors import InputError

Printers = Mapping[str, Callable[[], None]]  # by the name of the part that each prints


class _Recorder(io.StringIO):
    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._is_terminal = stream.isatty()

    def isatty(self) -> bool:
        return self._is_terminal


def _recorded(printer: Callable[[], None]) -> tuple[str, str]:
    with redirect_stdout(_Recorder(sys.stdout)) as out, redirect_stderr(_Recorder(sys.stderr)) as error:
        printer()
    return out.getvalue(), error.getvalue()


def _key(inputs: CorpusInputs, options: StudyOptions, choices: object) -> str | None:
    """Return None where the output must not be kept."""
    from tmcore.cache import code_digest, key_of
    from tmcore.corpus.archive import find_saved
    from tmcore.corpus.returned import split_returned
    from tmcore.fingerprint import study_digest

    paths = inputs.paths or []
    try:
        # Nothing that follows from a saved study enters the cache, since anyone may have written it.
        if options.no_cache or split_returned(paths)[1] or find_saved(paths):
            return None
        files = study_digest(paths, **inputs.keywords())
    except InputError, OSError:  # loading will say why
        return None
    screens = [
        (each.is_terminal, each.width, each.color_system, each.no_color) for each in (output(), errors())
    ]
    return key_of("printed", code_digest(), files, options.changes, choices, screens)


def print_or_replay(
    prepare: Callable[[], Printers],
    wanted: Sequence[str],
    inputs: CorpusInputs,
    options: StudyOptions,
    choices: object,
    may_replay: bool = True,
) -> None:
    """Print the `wanted` parts. The others are kept too, for a later command that wants them.

    Args:
        prepare: Does the work. It is not called if the parts are in the cache.
        choices: All else that the parts depend on.
    """
    import numpy as np

    from tmcore.cache import Results

    cache, key = Results(), _key(inputs, options, choices) if may_replay else None
    if not key:
        printers = prepare()
        for name in wanted:
            printers[name]()
        return
    if stored := cache.find(key):
        parts = json.loads(stored["json"].tobytes())
    else:
        parts = {name: _recorded(printer) for name, printer in prepare().items()}
        if key == _key(inputs, options, choices):  # or else a file changed while it was read
            cache.put(key, {"json": np.frombuffer(json.dumps(parts).encode(), np.uint8)})
    for name in wanted:
        out, error = parts[name]
        sys.stderr.write(error)
        sys.stdout.write(out)
