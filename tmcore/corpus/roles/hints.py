"""What tells the direction of translation."""

from collections.abc import Iterable, Iterator

from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import UNNAMED_LANGUAGES
from tmcore.corpus.plan import ONLY_PAIRS, Choices
from tmcore.corpus.roles.names import Clue, is_asked
from tmcore.corpus.roles.survey import Survey
from tmcore.corpus.vocabulary import is_known_language, language_pairs, same_language


def direction_hints(
    inputs: Inputs, found: Survey, choices: Choices, offered: list[str]
) -> Iterator[tuple[str, str]]:
    """Source and target languages, the surest first. Either may be empty."""

    def language_of(clues: Iterable[Clue | None]) -> str:
        """The one language that they are all in."""
        tags = [clue.language for clue in clues if clue]
        tags = [tag for tag in tags if (is_asked(tag, offered) if offered else is_known_language(tag))]
        return tags[0] if tags and all(same_language(tag, tags[0]) for tag in tags) else ""

    yield inputs.about.get("source_lang", ""), inputs.about.get("target_lang", "")

    chosen = [(t.find(choices.source_column), t.find(choices.target_column)) for t in found.tables]
    for source, target in chosen:
        yield language_of([source]), language_of([target])

    halves = [clue for clue in found.texts if clue.in_split]
    stated = [clue for clue in halves if clue.certain and clue.loose]
    if len(stated) > 1 and stated[0].split == stated[1].split and stated[0].language != stated[1].language:
        yield stated[0].language, stated[1].language

    outputs = [clue for clue in found.texts if f".{clue.language}." in f"{clue.file}."]  # not nllb-no-bt.txt
    yield "", language_of(clue for clue in outputs if clue.kind == "system")

    sources = [clue for clue in found.sides if clue.kind == "source"]
    targets = [clue for clue in found.sides if clue.kind in ("target", "reference")]
    yield language_of(sources), language_of(targets)

    plain = language_of(clue for clue in halves if not clue.kind)  # test.de, beside test.src or test.ref
    yield ("", plain) if sources else (plain, "")

    yield "", language_of(clue for clue in outputs if not clue.split and not clue.kind)  # nllb.de

    for name in [*inputs.folders, *(clue.file for clue in found.sides)]:
        for pair in language_pairs(name):
            if all(is_asked(tag, offered) for tag in pair) or (
                not offered and any(map(is_known_language, pair))
            ):
                yield pair

    for table in found.tables:
        in_order = table.sheet.ordered or table.clue.split == ONLY_PAIRS
        named = table.sides if len(table.sides) == 2 else [side for side in table.sides if side.language]
        if len(named) == 2 and table.clue.in_split and in_order:
            yield named[0].language, named[1].language

    if any(all(pair) for pair in chosen):
        yield UNNAMED_LANGUAGES
