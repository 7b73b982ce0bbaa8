"""From files to a plan. A file that cannot be placed is listed as not used, with the reason."""

from collections.abc import Iterator
from dataclasses import replace

from tmcore.corpus.formats import TABLE_SUFFIXES, suffix_of
from tmcore.corpus.formats.sheet import NoPairsError
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import UNNAMED_LANGUAGES
from tmcore.corpus.plan import Choices, Concern, Plan, Role
from tmcore.corpus.roles.columns import attached_roles, describe, split_roles
from tmcore.corpus.roles.direction import LanguageChoiceError, choose_languages, distinct, safe_tag
from tmcore.corpus.roles.hints import direction_hints
from tmcore.corpus.roles.names import NO_ROLE, UNNAMED_SCORES, Clue, clue_from_name, is_asked
from tmcore.corpus.roles.survey import Survey, survey
from tmcore.corpus.roles.texts import text_roles
from tmcore.corpus.vocabulary import same_language, same_tag
from tmcore.errors import InputError


def _check_columns(found: Survey, columns: list[str]) -> None:
    for column in columns:
        if not any(table.find(column) for table in found.tables):
            if found.tables:
                raise found.tables[0].no_pairs(f"has no column {column}")
            unread = [role.why for role in found.unused if role.concern == "error"]
            raise InputError(next(iter(unread), f"There is no table to take the column {column} from."))


def _check_languages(found: Survey, languages: tuple[str, str], offered: list[str]) -> None:
    """Where nothing but their languages tells the sides apart, both must be there."""
    if not found.sides or not all(clue.language and not clue.certain for clue in found.sides):
        return
    if missing := [tag for tag in languages if not is_asked(tag, offered)]:
        problem = "one side is missing" if missing[0] in UNNAMED_LANGUAGES else f"none is in {missing[0]}"
        files = ", ".join(dict.fromkeys(clue.file for clue in found.sides))
        raise LanguageChoiceError(
            f"The files ({files}) hold {', '.join(offered)}, and {problem}. Check -s and -t.", offered
        )
    if same_tag(*languages):
        raise LanguageChoiceError(f"The source and the target language are both {languages[0]}.", offered)


def _concern(clue: Clue, found: Survey) -> Concern:
    """How much it matters that a table offers nothing. One of several in a split may be a log or a cover."""
    if not clue.split:
        return "error" if clue.certain else "warning"
    in_split = [c for c in found.texts + [table.clue for table in found.tables] if c.split == clue.split]
    return "error" if len(in_split) == 1 or (clue.loose and not clue.sheet) else "warning"


def _table_roles(found: Survey, languages: tuple[str, str], choices: Choices) -> Iterator[tuple[Role, str]]:
    for table in found.tables:
        clue = table.clue
        try:
            if clue.kind == "scores" and not clue.certain:
                raise NoPairsError(UNNAMED_SCORES)
            if clue.is_attached or (clue.kind == "reference" and clue.certain and not clue.split):
                yield from attached_roles(table, languages[1])
            elif clue.split:
                yield from split_roles(table, languages, choices)
            elif clue.loose and len(table.columns) == 1:
                yield replace(table.columns[0], name=clue.name).role("system"), clue.language
            else:
                raise NoPairsError(NO_ROLE if table.columns else "it is empty")
        except NoPairsError as error:
            for at, column in enumerate(table.columns or [clue]):
                yield column.unused("" if at else str(error), _concern(clue, found)), ""


def _directed(roles: list[tuple[Role, str]], languages: tuple[str, str], swap: bool) -> Iterator[Role]:
    """Applies a swap, and leaves out what is then not in the target language."""
    target = languages[not swap]

    def fits(language: str) -> bool:
        return same_language(language, target) if language else not swap

    outputs = [fits(language) for role, language in roles if role.kind == "system"]
    for role, language in roles:
        if swap and role.kind in ("source", "target"):
            yield replace(role, kind="target" if role.kind == "source" else "source")
        elif role.kind in ("system", "reference") and not fits(language):
            reason = f"in {language or languages[1]}, and the target language is {target}"
            concern: Concern = "warning" if role.kind == "system" else "info"
            yield replace(role, kind="", why=reason, concern=concern)
        elif role.kind == "scores" and not language and (swap or (outputs and not any(outputs))):
            yield replace(role, kind="", why="scores for the other direction", concern="info")
        else:
            yield role


def swapped(plan: Plan) -> Plan:
    """The other direction of a plan that was corrected by hand, which a new guess would undo."""
    roles = _directed([(role, "") for role in plan.roles], (plan.source_lang, plan.target_lang), swap=True)
    return Plan(plan.target_lang, plan.source_lang, tuple(roles), (), plan.languages)


def guess_addition(inputs: Inputs, file: str, target_lang: str) -> list[Role]:
    """A file that is added to a loaded study is an output, unless its name says otherwise."""
    clue = clue_from_name(file, [target_lang])
    clue.kind = clue.kind if clue.kind in ("reference", "labels", "scores") else "system"
    if suffix_of(file) not in TABLE_SUFFIXES:
        return [clue.role(clue.kind)]
    sheets = inputs.tables(file).items()
    clue.certain, clue.split = True, ""
    found = Survey(
        tables=[describe(replace(clue, sheet=name), sheet, [target_lang]) for name, sheet in sheets]
    )
    return [role for role, _ in _table_roles(found, ("", target_lang), Choices())]


def guess_plan(inputs: Inputs, choices: Choices = Choices()) -> Plan:  # noqa: B008 (it is frozen)
    """Raises LanguageChoiceError where only the user can tell the languages."""
    source, target = (choices.source_lang or "").strip(), (choices.target_lang or "").strip()
    declared = inputs.about.get("source_lang", ""), inputs.about.get("target_lang", "")
    asked = list(filter(None, (source, target, *declared)))
    columns = list(filter(None, (choices.source_column, choices.target_column)))
    inputs.expected |= {*asked, *columns, *(given.column for given in inputs.given if given.column)}
    found = survey(inputs, asked)
    _check_columns(found, columns)
    offered = distinct(clue.language for clue in found.sides)
    hints = direction_hints(inputs, found, choices, offered)
    source, target = choose_languages(source, target, offered, hints)
    # Files that study.toml names as source and target are so in its own direction.
    turned = all(map(same_language, (target, source), declared)) and source != target
    languages = (target, source) if turned else (source, target)
    _check_languages(found, languages, offered)
    roles = list(_table_roles(found, languages, choices))
    roles += text_roles(inputs, found.texts, languages, offered, [role for role, _ in roles])
    if choices.swap:
        source, target = target, source
    # What the user adds to this very run is meant for its direction.
    roles = [(role, language or (target if role.file in inputs.added else "")) for role, language in roles]
    directed = _directed(roles, languages, swap=choices.swap != turned)
    return Plan(safe_tag(source), safe_tag(target), (*directed, *found.unused), (), tuple(offered))
