"""Which language is the source, and which the target."""

from collections import defaultdict
from collections.abc import Iterator

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import without_format
from tmcore.corpus.model import UNNAMED_LANGUAGES, listed
from tmcore.corpus.plan import ONLY_PAIRS, Question
from tmcore.corpus.roles.language_tags import pair_in
from tmcore.corpus.roles.sides import unassigned_halves
from tmcore.corpus.roles.texts import Draft, Text
from tmcore.errors import InputError
from tmcore.languages import agreed_language, distinct_tags, is_among, is_language, same_language, same_tag

Hint = tuple[str, ...]  # a source and a target language; either may be empty


def _sides(draft: Draft) -> list[Text]:
    """Return the texts that could be a side of a split: those named for one, where there are any."""
    sides = [text for text in draft.texts if text.could_be_side]
    return [text for text in sides if text.split or text.kind or text.table] or sides


def _by_elimination(draft: Draft) -> list[str]:
    """Find a language that no list has, as in `English,Wixárika`, or `train.mt` beside `train.en`."""
    beside = defaultdict(list)
    for text in sorted(draft.texts, key=lambda text: text.split == "test"):
        stem, _, word = (
            (text.group, "", text.column) if text.table else without_format(text.file).rpartition(".")
        )
        is_safe = text.split in ("train", "dev") or (is_language(word) if text.table else text.split)
        if text.language or (is_safe and word.isalpha() and (word == "mt" or not text.kind)):
            beside[stem].append((text, text.language or word))
    for found in beside.values():
        if len(found) == 2 and any(
            text.language or not text.table or is_language(tag) for text, tag in found
        ):
            return [tag for _, tag in found if tag.lower() not in words.TEXT_WORDS]
    return []


def offered_languages(draft: Draft) -> list[str]:
    sides = _sides(draft)
    offered = distinct_tags(text.language for text in sides)
    if len(offered) < 2 and not any(text.kind in ("source", "target", "reference") for text in sides):
        offered += _by_elimination(draft)
    return distinct_tags([*offered, *(text.likely_language for text in sides)])


def _hints(draft: Draft, offered: list[str]) -> Iterator[list[Hint]]:
    """Yield what tells the direction, the surest kind of evidence first."""
    sides, about = _sides(draft), draft.inputs.about

    def by_kind(texts: list[Text]) -> list[Hint]:
        return [(t.language, "") if t.kind == "source" else ("", t.language) for t in texts if t.kind]

    def by_output(texts: list[Text]) -> list[Hint]:
        tags = offered or [t.language for t in texts if words.names_language(t.language, major=True)]
        return [t.pair or ("", t.language) for t in texts if t.pair or is_among(t.language, tags)]

    yield [(about.get("source_lang", ""), about.get("target_lang", ""))]
    yield by_kind([text for text in sides if text.is_stated])
    for split in "test", "dev", "train", ONLY_PAIRS:
        tags = [text.language for text in unassigned_halves(draft, split)]
        yield [(tags[0], tags[1])] if len(tags) > 1 and tags[0] != tags[1] else []
    yield by_output([text for text in draft.texts if text.kind == "system"])
    yield by_kind(sides)
    if len(offered) == 1:  # `test.de`, beside `test.src`
        has_source = any(text.kind == "source" and not text.language for text in sides)
        yield [("", offered[0]) if has_source else (offered[0], "")]
    others = [text for text in draft.texts if text.could_be_side and not text.kind and not text.table]
    partnered = {text.group for text in others for t in others if t.group == text.group and t is not text}
    yield by_output([text for text in others if text.group not in partnered and text.split in ("", "test")])
    for folder in draft.inputs.folders:
        pair = pair_in(folder, offered)[0]
        yield [pair] if pair and all(is_among(tag, offered or pair) for tag in pair) else []
    yield [text.pair for text in sides if text.pair]
    in_order = defaultdict(list)
    for text in sides:
        if (
            text.table
            and text.language
            and (draft.inputs.sheet(text.role).ordered or text.split == ONLY_PAIRS)
        ):
            in_order[text.group].append(text.language)
    yield [tuple(tags) for tags in in_order.values() if len(tags) == 2]


def _fits(hint: Hint, source: str, target: str) -> bool:
    agrees = all(not a or not b or same_language(a, b) for a, b in zip(hint, (source, target), strict=True))
    return agrees and not same_tag(hint[0] or "?", target) and not same_tag(hint[1] or "?", source)


def choose_languages(draft: Draft, source: str, target: str, offered: list[str]) -> tuple[str, str]:
    """Fill in what the user left out, from the first hints that fit and agree. Otherwise ask."""

    def others(language: str) -> list[str]:
        return [tag for tag in offered if not same_language(tag, language)]

    for hints in [] if source and target else _hints(draft, offered):
        fitting = [way for hint in hints for way in (hint, hint[::-1]) if _fits(way, source, target)]
        fitting = [hint for hint in hints if hint in fitting] or fitting
        source = source or agreed_language(hint[0] for hint in fitting)
        target = target or agreed_language(hint[1] for hint in fitting if not same_tag(hint[1], source))
        if source or target:
            source, target = (
                source or agreed_language(others(target)),
                target or agreed_language(others(source)),
            )

    # A side that is told by a word such as `source`, or by the user, needs no language.
    told = {t.kind == "source" for t in _sides(draft) if t.is_stated or (t.kind and not t.likely_language)}
    if len(offered) > 1 and ((not source and True not in told) or (not target and False not in told)):
        source = source or min(others(target), key=lambda tag: not same_language(tag, "en"))
        target = target or next(iter(others(source)), offered[-1])
        asked = f"The files hold {listed(offered, 12)}. Which is the source (-s), and which the target (-t)?"
        options = "-s", source, "-t", target
        draft.questions.append(Question(asked, f"From {source} into {target}.", "languages", options=options))
    return source or UNNAMED_LANGUAGES[0], target or UNNAMED_LANGUAGES[1]


def check_languages(draft: Draft, offered: list[str]) -> None:
    """Where nothing but their languages tells the files of a split apart, both must be there."""
    sides = _sides(draft)
    if len(offered) < 2 or any(text.given or text.table or not text.language for text in sides):
        return
    if missing := [tag for tag in draft.languages if not is_among(tag, offered)]:
        raise InputError(
            f"The files hold {listed(offered, 12)}, and none is in {missing[0]}. Check -s and -t."
        )
    if same_tag(*draft.languages):
        raise InputError(f"The source and the target language are both {draft.languages[0]}.")
