"""`tmlens enrich`, and the enrichment options that `tmlens sweep` shares."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import typer

from tmcore.cli.console import errors, output, print_table, showing_progress
from tmcore.cli.force import Force
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import WithoutLeaks
from tmcore.enrichment.schemes import covers_needed, parse_schemes
from tmcore.enrichment.settings import EnrichmentSettings

SCHEME_HELP = "1 to 54, several as 3,19,36, all, or balanced: 18 that cover every factor evenly."
_DEFAULT = EnrichmentSettings()


@dataclass(frozen=True)
class EnrichmentOptions:
    formal_cover: Annotated[
        str,
        typer.Option(metavar="maximal|minimum", help="Every longest shared n-gram, or the fewest of them."),
    ] = _DEFAULT.formal_cover
    embedding_model: Annotated[
        str, typer.Option(metavar="NAME", help="A sentence-transformers name or folder.")
    ] = _DEFAULT.embedding_model
    min_gain: Annotated[
        float, typer.Option(help="What a further semantic match must add. Lower keeps more.")
    ] = _DEFAULT.min_gain
    max_words: Annotated[
        int, typer.Option(help="Cap on an enriched line. Whole matches are dropped to meet it.")
    ] = _DEFAULT.max_words
    text: Annotated[
        str,
        typer.Option(metavar="auto|raw|tokenised", help="Tokenised text is split at spaces only."),
    ] = _DEFAULT.text
    alignments: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Pharaoh alignments of the training pairs, instead of fast_align."),
    ] = None

    def settings(self) -> EnrichmentSettings:
        return EnrichmentSettings(**asdict(self))


@with_option_groups
def enrich(
    inputs: CorpusInputs,
    scheme: Annotated[str, typer.Option(metavar="N|balanced|all", help=SCHEME_HELP)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets scheme-NN/<split>.<lang>.")],
    options: EnrichmentOptions,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor store results.")] = False,
    without_leaks: WithoutLeaks = False,
    force: Force = False,
) -> None:
    """Write training data enriched with translation-memory matches."""
    schemes, settings = parse_schemes(scheme), options.settings()

    from tmcore.analysis.leakage import unleaked_corpus
    from tmcore.cache import Results
    from tmcore.enrichment.enricher import Enricher
    from tmcore.enrichment.export import write_schemes
    from tmcore.enrichment.references import lines_with_their_reference, reference_warning
    from tmcore.enrichment.tables import cover_statistics

    with showing_progress():
        corpus = unleaked_corpus(inputs.load()) if without_leaks else inputs.load()
        enricher = Enricher(corpus, settings, Results(on_disk=not no_cache))
        dropped = write_schemes(enricher, schemes, out, force)
    if warning := reference_warning(lines_with_their_reference(enricher, schemes)):
        errors().print(warning)
    if dropped:
        errors().print(f"The cap of {settings.max_words} words dropped {dropped:,} matches in all.")
    output().print("Sentences retrieved for each test sentence:")
    print_table(cover_statistics(enricher.split("test"), covers_needed(schemes)))
    output().print(f"Wrote {schemes[0].name if len(schemes) == 1 else f'{len(schemes)} schemes'} to {out}")
