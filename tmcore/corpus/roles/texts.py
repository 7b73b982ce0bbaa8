"""What each line-aligned text file is for, once the languages are known."""

import re
from collections.abc import Iterator
from itertools import takewhile

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats.sheet import Cells
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import UNNAMED_LANGUAGES
from tmcore.corpus.plan import Role
from tmcore.corpus.roles.direction import in_language
from tmcore.corpus.roles.names import NO_ROLE, UNNAMED_SCORES, Clue, is_asked
from tmcore.errors import InputError

_NUMBERED_REFERENCE = re.compile(r"ref(erence)?\W?\d", re.IGNORECASE)
_FURTHER = {"second", "third", "extra", "other", "further", "additional", "alt", "alternative"}
_REFERENCE_OR_OUTPUT = "it could be a reference or an output. Put it under references/ or systems/"
_NEAR = 0.1  # a file this close to the test set's length is an output, even one with lines missing


def _sides(clues: list[Clue], languages: tuple[str, str]) -> tuple[list[Clue], list[Clue]]:
    """A language outranks a word such as `src`. Stated files that tell neither alternate, source first."""
    source, target = languages
    by_place = all(clue.certain and clue.loose for clue in clues) and set(languages) & set(UNNAMED_LANGUAGES)
    by_language = [] if by_place or words.same_tag(source, target) else [c for c in clues if not c.sided]
    sources, targets = in_language(source, by_language, target), in_language(target, by_language, source)
    for clue in clues:
        if clue in sources + targets:
            continue
        foreign = by_language and words.is_known_language(clue.language) and not clue.certain
        if clue.kind and not foreign:
            (sources if clue.kind == "source" else targets).append(clue)
        elif clue.certain and clue.loose:
            (sources if len(sources) <= len(targets) else targets).append(clue)
    return sources, targets


def _rank(target: Clue) -> tuple[int, bool]:
    """The main reference first: `test.de`, then `ref.txt`, `target.txt`, any added one, and `ref2.txt`."""
    if target.certain:
        return 3 * (target.kind == "reference" and target.sided), False
    if words.is_later_reference(target.file):
        return 3, True
    return {"": 0, "reference": 1}.get(target.kind, 2), bool(_NUMBERED_REFERENCE.search(target.file))


def _unpaired(clue: Clue, missing: str) -> Role:
    side = dict(zip(UNNAMED_LANGUAGES, ("source", "target"), strict=True)).get(missing, missing)
    return clue.unused(f"{clue.file} has no {side} file to go with it.", "error")


def _take_reference(source: Clue, targets: list[Clue]) -> Clue:
    """For a test source whose name pairs with no target's. A wrong guess would score against an output."""
    likely = [
        clue
        for clue in targets
        if clue.certain or clue.kind or _numbered(clue) or words.HUMAN & set(words.words(clue.key))
    ]
    if not likely and len(targets) > 1:
        raise InputError(
            f"Which is the reference for {source.file}: {' or '.join(clue.file for clue in targets[:8])}? "
            "Put `ref` in its name, or give the source and the reference with --test."
        )
    return targets.pop(targets.index(likely[0]) if likely else 0)


def _numbered(clue: Clue) -> bool:
    return bool(re.search(r"\D\.\d$", clue.file))


def _is_plainly_a_reference(clue: Clue, test: list[Clue]) -> bool:
    """Not `nllb-gold.de`, nor `test.de.1` beside `test.de`. An output taken for one inflates scores."""
    if clue.certain or not clue.kind:
        return clue.certain or any(map(_numbered, test))
    before = takewhile(lambda word: words.KINDS.get(word) != "reference", words.words(clue.file))
    known = {word for each in test for word in words.words(each.file)} | words.HUMAN | _FURTHER
    return all(word in known or word.isdigit() or words.is_common_word(word) for word in before)


def _split_roles(clues: list[Clue], languages: tuple[str, str], in_table: bool) -> Iterator[tuple[Role, str]]:
    sources, targets = _sides(clues, languages)
    for clue in clues:
        if clue not in sources + targets:
            is_foreign = words.is_code(clue.language) or words.is_known_language(clue.language)
            yield clue.unused("in another language") if is_foreign else clue.unused(NO_ROLE, "warning"), ""
    is_test = clues[0].split == "test"
    if not clues[0].certain:
        sources.sort(key=lambda clue: clue.file)
    if is_test and len(sources) > len(
        targets
    ):  # with the direction turned, further references are on this side
        spare = [clue for clue in sources if clue.kind == "reference"][max(1, len(targets)) :]
        yield from ((clue.unused("a further reference, in the source language"), "") for clue in spare)
        sources = [clue for clue in sources if clue not in spare]
    targets.sort(key=_rank)
    partners = []
    for source in sources:
        same = [] if source.certain else [at for at, target in enumerate(targets) if target.key == source.key]
        if source.kind:  # test.src goes with test.ref, and test.de beside them is an output
            same.sort(key=lambda at: not targets[at].kind or words.is_later_reference(targets[at].file))
        partners.append(targets.pop(same[0]) if same else None)
    for at, source in enumerate(sources):
        if not partners[at] and targets:
            partners[at] = _take_reference(source, targets) if is_test else targets.pop(0)
        if partner := partners[at]:
            yield source.role("source"), ""
            yield partner.role("target"), ""
        else:
            yield _unpaired(source, languages[1]), ""
    for clue in targets:
        if (
            is_test
            and (sources or in_table)
            and (clue.kind == "reference" or clue.certain or _numbered(clue))
        ):
            is_plain = _is_plainly_a_reference(clue, sources + list(filter(None, partners)))
            yield clue.role("reference") if is_plain else clue.unused(_REFERENCE_OR_OUTPUT, "warning"), ""
        elif (sources or in_table or not is_test) and (is_test or not _starts_with_split(clue)):
            yield clue.role("system"), ""
        else:
            yield _unpaired(clue, languages[0]), ""


def _starts_with_split(clue: Clue) -> bool:
    """`dev.2.de` is half of a part, but `tuned-on-dev.de` is an output."""
    return clue.certain or any(words.split_in(words.tokens(part + " x")[0]) for part in clue.file.split("/"))


def _lines(inputs: Inputs, clue: Clue) -> Cells:
    """None of a file that cannot be read, which matters only once it has a role."""
    try:
        return inputs.sheet(clue.role("")).columns[clue.column]
    except InputError:
        return []


def _has_length_of_test(inputs: Inputs, clue: Clue, roles: list[Role]) -> bool:
    tests = [role for role in roles if (role.split, role.kind) == ("test", "source")]
    try:
        size = sum(len(inputs.sheet(role).lines) for role in tests)
        return bool(tests) and abs(len(inputs.sheet(clue.role("")).lines) - size) <= max(1, _NEAR * size)
    except InputError:
        return False


def text_roles(
    inputs: Inputs, clues: list[Clue], languages: tuple[str, str], offered: list[str], in_tables: list[Role]
) -> list[tuple[Role, str]]:
    """Each file's role, with its language where that may be the wrong one."""
    roles: list[tuple[Role, str]] = []
    attached = [clue for clue in clues if not clue.in_split]
    in_splits = [clue for clue in clues if clue.in_split]
    for split in dict.fromkeys(clue.split for clue in in_splits):
        in_table = any(role.split == split for role in in_tables)
        roles += _split_roles([clue for clue in in_splits if clue.split == split], languages, in_table)
    placed = in_tables + [role for role, _ in roles]
    for clue in attached:
        is_language = words.is_known_language(clue.language) or is_asked(
            clue.language, [*offered, *languages]
        )
        # In `nllb-no-bt.txt`, `no` is not Norwegian.
        as_suffix = f".{clue.language}." in f"{clue.file}." or is_asked(clue.language, [*offered, *languages])
        language = clue.language if is_language and as_suffix and clue.kind != "scores" else ""
        in_target = is_asked(language, languages[1:])
        if clue.kind == "labels" and not clue.certain and words.is_prose(_lines(inputs, clue)):
            clue.kind = ""  # nllb-in-domain.de
        if clue.kind == "scores" and "/" not in clue.name:
            roles.append((clue.unused(UNNAMED_SCORES, "warning"), ""))
        elif clue.is_attached and (clue.certain or clue.loose or in_target):
            roles.append((clue.role(clue.kind), language))
        elif clue.kind in ("source", "target"):
            roles.append((clue.unused(NO_ROLE, "warning"), ""))
        elif clue.loose and in_target and any(role.split == "test" for role in placed):
            roles.append((clue.role("system"), language))
        elif (clue.kind or clue.loose or in_target) and _has_length_of_test(inputs, clue, placed):
            roles.append((clue.role(clue.kind or "system"), language))
        else:
            reason = "it would be an output, but is not as long as the test set" if in_target else NO_ROLE
            roles.append((clue.unused(reason, "warning"), ""))
    return roles
