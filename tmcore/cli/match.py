"""`tmlens match`: the best matches of new sentences."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tmcore.cli.console import output
from tmcore.cli.inputs import AcceptGuess, SourceColumn, TargetColumn
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import StudyOptions
from tmcore.errors import InputError, check_choice


@with_option_groups
def match(
    memory: Annotated[
        list[Path],
        typer.Argument(help="A study, or one file with both sides, or a source and a target file."),
    ],
    options: StudyOptions,
    query: Annotated[
        list[str] | None, typer.Option("--query", "-q", metavar="TEXT", help="A sentence. Repeatable.")
    ] = None,
    queries: Annotated[
        Path | None,
        typer.Option(
            "--input",
            "-i",
            metavar="FILE",
            help="One sentence a line, or a table, XLIFF or the like. Default: standard input.",
        ),
    ] = None,
    k: Annotated[int, typer.Option("--top", "-k", min=1, max=1000, help="Matches for each sentence.")] = 3,
    source_lang: Annotated[str | None, typer.Option("--source-lang", "-s", metavar="LANG")] = None,
    target_lang: Annotated[str | None, typer.Option("--target-lang", "-t", metavar="LANG")] = None,
    source_column: SourceColumn = None,
    target_column: TargetColumn = None,
    accept_guess: AcceptGuess = False,
    format: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="text, json, csv, xlsx, md, tex, or targets: one translation a line."
        ),
    ] = "text",
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
) -> None:
    """Find the best matches of new sentences. Needs no references."""
    from tmcore import saved
    from tmcore.analysis.settings import Settings
    from tmcore.cache import Results
    from tmcore.corpus import Choices, Pairs, archive
    from tmcore.corpus.formats.text import decode_lines
    from tmcore.corpus.memory import load_memory, read_sources
    from tmcore.corpus.sources import as_text, in_memory
    from tmcore.files import lines_to_bytes
    from tmcore.plain_data import records, to_json
    from tmcore.report.tables import TABLE_FORMATS, table_bytes
    from tmcore.study import Study

    format = "json" if as_json else format
    check_choice("format", format, ["text", "json", "targets", *TABLE_FORMATS])
    asked = list(map(as_text, query or []))
    if not query and not queries and not sys.stdin.isatty():
        asked = decode_lines(in_memory("Standard input", sys.stdin.buffer.read()))[0]
    if not asked and not queries:
        raise InputError("Give sentences with --query, with --input or on standard input.")
    with options.working():
        corpus = load_memory(
            memory, Choices(source_lang, target_lang, source_column, target_column), accept_guess
        )
        if queries:
            asked += read_sources(
                queries, (corpus.source_lang, corpus.target_lang), source_column, accept_guess
            )
        if not asked:
            raise InputError(f"{queries} holds no sentences.")
        file = archive.find_saved(memory)
        settings = saved.settings_from_json(archive.open_saved(file)[1]["settings"]) if file else Settings()
        settings = replace(settings, **options.changes)
        settings = replace(settings, without_leaks=False)  # every query is answered
        corpus = replace(corpus, test=Pairs(asked, [""] * len(asked)))
        table = Study(corpus, settings, Results(on_disk=False)).lookup(asked, k)

    if format == "targets":
        best = table[table["rank"] == 1].set_index("query")["target"]
        sys.stdout.buffer.write(lines_to_bytes(best.reindex(range(1, len(asked) + 1), fill_value="")))
    elif format == "text":
        found = {number: records(rows) for number, rows in table.groupby("query")}
        lines = []
        for number, sentence in enumerate(asked, start=1):
            rows = [
                f"{m['score']:6.1f}  {m['source']}  [{m['file']}:{m['line']}]\n        {m['target']}"
                for m in found.get(number, [])
            ]
            lines += [sentence, *(rows or ["  no match"]), ""]
        output().out("\n".join(lines), end="")
    else:
        table.insert(1, "sentence", [asked[number - 1] for number in table["query"]])
        sys.stdout.buffer.write(
            f"{to_json(records(table))}\n".encode() if format == "json" else table_bytes(table, format)
        )
