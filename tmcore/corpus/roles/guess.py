"""From files to a plan. A file that cannot be placed is listed as not used, with the reason."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import TABLE_SUFFIXES, suffix_of
from tmcore.corpus.formats.sheet import NoPairsError
from tmcore.corpus.formats.text import has_tabs
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import UNNAMED_LANGUAGES
from tmcore.corpus.plan import ONLY_PAIRS, Choices, Concern, Plan, Role
from tmcore.corpus.roles import columns, selection, texts
from tmcore.corpus.roles.columns import Table
from tmcore.corpus.roles.direction import LanguageChoiceError, choose_languages, distinct, safe_tag
from tmcore.corpus.roles.names import Clue, is_asked
from tmcore.errors import InputError

_ATTACHED = ("system", "labels", "scores")


@dataclass
class _Found:
    texts: list[Clue] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    unused: list[Role] = field(default_factory=list)

    @property
    def sides(self) -> list[Clue]:
        """Every file and column that could be one side of a split."""
        in_tables = [side for table in self.tables if _is_split(table.clue) for side in table.sides]
        return [clue for clue in self.texts if _is_split(clue)] + in_tables


def _is_split(clue: Clue) -> bool:
    return bool(clue.split) and clue.kind not in _ATTACHED


def _is_table(inputs: Inputs, clue: Clue, clues: list[Clue]) -> bool:
    if clue.column or suffix_of(clue.file) in TABLE_SUFFIXES:
        return True
    stated_together = clue.certain and sum(c.certain and c.split == clue.split for c in clues) > 1
    return not (clue.kind or clue.language or stated_together) and has_tabs(inputs.text(clue.file))


def _tables_in(inputs: Inputs, clue: Clue, asked: list[str], found: _Found) -> Iterator[Table]:
    sheets = inputs.tables(clue.file)
    splits = {name: words.split_in(name).replace("devtest", "test") for name in sheets}
    for name, sheet in sheets.items():
        part = replace(clue, sheet=name)
        if not clue.certain:
            part.split = splits[name] or clue.split
        wanted = clue.split or "test"
        if wanted in splits.values() and splits[name] != wanted and (clue.certain or not splits[name]):
            found.unused.append(part.unused(f"not named as {wanted}"))
        else:
            yield columns.describe(part, sheet, asked)


def _open(inputs: Inputs, asked: list[str]) -> _Found:
    clues, unused = selection.file_clues(inputs, asked)
    found = _Found(unused=unused)
    has_enough = {"train", "test"} <= {clue.split for clue in clues}
    for clue in clues:
        wanted = bool(clue.split or clue.kind or clue.loose)
        if not wanted and (clue.depth > min(c.depth for c in clues) or (has_enough and not clue.language)):
            found.unused.append(clue.unused(texts.NO_ROLE, "info" if clue.depth else "warning"))
            continue
        try:
            if not _is_table(inputs, clue, clues):
                found.texts.append(clue)
                continue
            for table in _tables_in(inputs, clue, asked, found):
                # A stated column, or a table of just one, stands for a text file.
                single = (
                    table.find(clue.column)
                    if clue.column
                    else table.columns[0]
                    if len(table.columns) == 1
                    else None
                )
                if single and table.clue.kind not in _ATTACHED and not table.sheet.declared.get("source"):
                    if clue.column or clue.language or clue.kind:
                        found.texts.append(replace(table.clue, column=single.column))
                        continue
                elif clue.column and not single:
                    raise table.no_pairs(f"has no column {clue.column}")
                found.tables.append(table)
        except InputError as error:
            fatal = clue.loose or (wanted and not (isinstance(error, NoPairsError) and not clue.column))
            found.unused.append(clue.unused(str(error), "error" if fatal else "warning"))
    selection.place_unnamed(found.texts, found.tables)
    return found


def _hints(inputs: Inputs, found: _Found, languages: list[str]) -> Iterator[tuple[str, str]]:
    """What tells the direction, the surest first."""

    def only(clues: list[Clue], *kinds: str) -> str:
        tags = distinct(c.language for c in clues if c.kind in kinds and is_asked(c.language, languages))
        return tags[0] if tags and all(words.same_language(tag, tags[0]) for tag in tags) else ""

    yield inputs.about.get("source_lang", ""), inputs.about.get("target_lang", "")
    yield (
        "",
        only([c for c in found.texts if c.kind != "system" or not c.split or c.split == "test"], "system"),
    )
    yield only(found.sides, "source"), only(found.sides, "target", "reference")
    stated = [clue for clue in found.texts if clue.certain and _is_split(clue) and clue.loose]
    if len(stated) > 1 and stated[0].split == stated[1].split and stated[0].language != stated[1].language:
        yield stated[0].language, stated[1].language
    if only(found.texts, ""):  # test.src beside test.de
        is_source_named = any(clue.kind == "source" for clue in found.sides)
        yield ("", only(found.texts, "")) if is_source_named else (only(found.texts, ""), "")
    yield (
        "",
        only(
            [replace(clue, kind="stray") for clue in found.texts if not clue.split and not clue.kind], "stray"
        ),
    )
    for name in [*inputs.folders, *(clue.file for clue in found.sides)]:
        for pair in words.language_pairs(name):
            plausible = not languages and any(map(words.is_known_language, pair))
            if plausible or all(is_asked(tag, languages) for tag in pair):
                yield pair
    for table in found.tables:
        stated_alone = table.clue.split == ONLY_PAIRS
        if len(table.sides) == 2 and _is_split(table.clue) and (table.sheet.ordered or stated_alone):
            yield table.sides[0].language, table.sides[1].language


def _table_roles(found: _Found, languages: tuple[str, str], choices: Choices) -> Iterator[tuple[Role, str]]:
    for wanted in filter(None, (choices.source_column, choices.target_column)):
        if not any(table.find(wanted) for table in found.tables):
            if not found.tables:
                raise InputError(f"The column {wanted} was asked for, but none of the files is a table.")
            raise found.tables[0].no_pairs(f"has no column {wanted}")
    for table in found.tables:
        clue = table.clue
        try:
            if clue.kind in _ATTACHED or (clue.kind == "reference" and clue.certain and not clue.split):
                yield from columns.attached_roles(table, languages[1])
            elif clue.split:
                yield from columns.split_roles(table, languages, choices)
            elif clue.loose and len(table.columns) == 1:
                yield replace(table.columns[0], name=clue.name).role("system"), clue.language
            else:
                raise NoPairsError(texts.NO_ROLE)
        except NoPairsError as error:
            # One of several files or worksheets of a split may be a log or a cover page.
            others = [c for c in found.texts + [t.clue for t in found.tables] if c is not clue]
            alone = not any(other.split == clue.split for other in others)
            needed = (clue.split and (alone or (clue.loose and not clue.sheet))) or (
                clue.certain and not clue.split
            )
            concern: Concern = "error" if needed else "warning"
            for at, column in enumerate(table.columns or [clue]):
                yield column.unused("" if at else str(error), concern), ""


def _directed(roles: list[tuple[Role, str]], languages: tuple[str, str], swap: bool) -> Iterator[Role]:
    """Applies a swap, and leaves out what is then not in the target language."""
    target = languages[not swap]

    def fits(language: str) -> bool:
        return words.same_language(language, target) if language else not swap

    outputs = [fits(language) for role, language in roles if role.kind == "system"]
    for role, language in roles:
        if swap and role.kind in ("source", "target"):
            yield replace(role, kind="target" if role.kind == "source" else "source")
        elif role.kind in ("system", "reference") and not fits(language):
            reason = f"in {language or languages[1]}, and the target language is {target}"
            yield replace(
                role, kind="", reason=reason, concern="warning" if role.kind == "system" else "info"
            )
        elif role.kind == "scores" and (swap or (outputs and not any(outputs))):
            yield replace(role, kind="", reason="scores for the other direction", concern="info")
        else:
            yield role


def guess_plan(inputs: Inputs, choices: Choices = Choices()) -> Plan:  # noqa: B008 (it is frozen)
    """Raises LanguageChoiceError where only the user can tell the languages."""
    source, target = (choices.source_lang or "").strip(), (choices.target_lang or "").strip()
    declared = inputs.about.get("source_lang", ""), inputs.about.get("target_lang", "")
    asked = list(filter(None, (source, target, *declared)))
    inputs.expected |= {*asked, *filter(None, (choices.source_column, choices.target_column))}
    inputs.expected |= {given.column for given in inputs.given if given.column}
    found = _open(inputs, asked)
    offered = distinct(clue.language for clue in found.sides)
    source, target = choose_languages(source, target, offered, _hints(inputs, found, offered))
    # Files that study.toml names as source and target are so in its own direction.
    turned = all(map(words.same_language, (target, source), declared)) and source != target
    languages = (target, source) if turned else (source, target)
    if all(clue.language and not clue.certain for clue in found.sides) and found.sides:
        if missing := [tag for tag in languages if not is_asked(tag, offered)]:
            problem = "one side is missing" if missing[0] in UNNAMED_LANGUAGES else f"none is in {missing[0]}"
            files = ", ".join(dict.fromkeys(clue.file for clue in found.sides))
            raise LanguageChoiceError(
                f"The files ({files}) hold {', '.join(offered)}, and {problem}. Check -s and -t.", offered
            )
        if words.same_tag(source, target):
            raise LanguageChoiceError(f"The source and the target language are both {source}.", offered)
    roles = list(_table_roles(found, languages, choices))
    roles += texts.text_roles(inputs, found.texts, languages, offered, [role for role, _ in roles])
    if choices.swap:
        source, target = target, source
    directed = _directed(roles, languages, swap=choices.swap != turned)
    return Plan(safe_tag(source), safe_tag(target), (*directed, *found.unused), tuple(offered))
