"""Results go to standard output; progress and warnings to standard error."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tmcore import progress

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _console(stderr: bool) -> Console:
    from rich.console import Console

    class PlainConsole(Console):
        def render_str(self, text: str, **options: Any) -> Any:
            return super().render_str(_CONTROL.sub(lambda found: repr(found[0])[1:-1], text), **options)

    # No markup, emoji or terminal codes: names and sentences are the user's text.
    console = PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)
    if not console.is_terminal:
        console.width = 10_000
    return console


def output() -> Console:
    return _console(stderr=False)


def errors() -> Console:
    return _console(stderr=True)


def print_table(frame: pd.DataFrame, decimals: int | dict[str, int] = 2) -> None:
    """`decimals` is for all columns, or for those named; the others get two."""
    import pandas as pd
    from rich import box
    from rich.table import Table

    def cell(column: str, value: object) -> str:
        if pd.isna(value):
            return "-"
        places = decimals if isinstance(decimals, int) else decimals.get(column, 2)
        return f"{value:.{places}f}" if isinstance(value, float) else str(value)

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, column in frame.items():
        numeric = pd.api.types.is_numeric_dtype(column)
        table.add_column(str(name), justify="right" if numeric else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*map(cell, frame.columns, row, strict=True))
    output().print(table)


def print_labelled(frame: pd.DataFrame, metric: str | None = None) -> None:
    """Print a table of scores, with each metric's own label and decimals."""
    from tmcore.report.tables import column_decimals, labelled

    shown = labelled(frame, metric)
    print_table(shown, column_decimals(shown))


@contextmanager
def showing_progress() -> Iterator[None]:
    """Bars on a terminal; in a log, one line as each task starts."""
    from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn

    console = errors()
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    bars = Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    )
    tasks: dict[str, TaskID] = {}

    def show(task: str, done: int, total: int) -> None:
        if task not in tasks:
            tasks[task] = bars.add_task(task)
            if not console.is_terminal:
                console.print(f"{task}...")
        bars.update(tasks[task], completed=done, total=total, visible=done < total)

    with bars, progress.listening(show):
        yield
