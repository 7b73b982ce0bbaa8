"""Which language is the source, and which the target."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import without_format
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.language_tags import pair_in
from tmcore.corpus.model import UNNAMED_LANGUAGES, listed
from tmcore.corpus.plan import ONLY_PAIRS, SPLITS, Question
from tmcore.corpus.roles.languages import language_of
from tmcore.corpus.roles.sides import unassigned_halves
from tmcore.corpus.roles.texts import Draft, Text
from tmcore.errors import InputError
from tmcore.languages import agreed_language, distinct_tags, is_among, is_language, same_language, same_tag

Hint = tuple[str, ...]  # a source and a target language; either may be empty


def _sides(draft: Draft) -> list[Text]:
    """Return the texts that could be a side of a split: those named for one, where there are any."""
    sides = [text for text in draft.texts if text.could_be_side]
    return [text for text in sides if text.split or text.kind or text.table] or sides


def _by_elimination(texts: list[Text]) -> list[str]:
    """Find a language that no list has, as in `English,Wixárika`, or `train.mt` beside `train.en`."""
    beside = defaultdict(list)
    for text in sorted(texts, key=lambda text: text.split == "test"):
        stem, _, suffix = without_format(text.file).rpartition(".")
        word = text.language or (text.column if text.table else suffix)
        is_safe = text.split in ("train", "dev") or (is_language(word) if text.table else text.split)
        if text.language or (is_safe and word.isalpha() and (word == "mt" or not text.kind)):
            beside[text.group if text.table else stem].append(word)
    pairs = [tags for tags in beside.values() if len(tags) == 2 and any(map(is_language, tags))]
    if len(beside["train"]) == 2 and not any(map(words.is_common_word, beside["train"])):
        pairs.append(beside["train"])  # such as `train.complex` and `train.simple`
    return [tag for tags in pairs[:1] for tag in tags if tag.lower() not in words.TEXT_WORDS]


def offered_languages(draft: Draft) -> list[str]:
    sides = _sides(draft)
    offered = distinct_tags(text.language for text in sides)
    if len(offered) < 2 and not any(text.kind in ("source", "target", "reference") for text in sides):
        offered += _by_elimination(draft.texts)
    return distinct_tags([*offered, *(text.likely_language for text in sides)])


def _named_by_language(sides: list[Text]) -> list[Text]:
    """Return one text for each language in which a split has a side that only its language tells."""
    named = [text for text in sides if text.split and text.language and not text.kind]
    return list({text.language: text for text in sorted(named, key=lambda t: t.split == "test")}.values())


def _hints(inputs: Inputs, draft: Draft, offered: list[str]) -> Iterator[list[Hint]]:
    """Yield what tells the direction, the surest kind of evidence first."""
    sides, in_group = _sides(draft), Counter(text.group for text in draft.texts)

    def by_kind(texts: list[Text]) -> list[Hint]:
        return [(t.language, "") if t.kind == "source" else ("", t.language) for t in texts if t.kind]

    def by_output(texts: list[Text]) -> list[Hint]:
        tags = offered or [t.language for t in texts if words.names_language(t.language, major=True)]
        return [t.pair or ("", t.language) for t in texts if t.pair or is_among(t.language, tags)]

    yield [(inputs.about.get("source_lang", ""), inputs.about.get("target_lang", ""))]
    yield by_kind([text for text in sides if text.is_stated])
    for split in SPLITS:
        tags = tuple(text.language for text in unassigned_halves(draft, split)[:2])
        yield [tags] if len(set(tags)) == 2 else []
    yield by_output([text for text in draft.texts if text.kind == "system"])
    yield by_kind(sides)
    unnamed = [text for text in sides if text.kind == "source" and not text.likely_language]
    if unnamed and len(named := _named_by_language(sides)) == 2:  # such as a log beside test.en and test.de
        yield [(language_of(unnamed[0], *named), "")]
    if len(offered) == 1:  # `test.de`, beside `test.src`
        has_source = any(text.kind == "source" and not text.language for text in sides)
        yield [("", offered[0]) if has_source else (offered[0], "")]
    yield by_output([t for t in draft.texts if not t.kind and t.extra and in_group[t.group] == 1])
    for pair, _ in (pair_in(folder, offered) for folder in inputs.folders):
        yield [pair] if pair and all(is_among(tag, offered or pair) for tag in pair) else []
    yield [text.pair for text in sides if text.pair]
    in_order = defaultdict(list)
    for text in sides:
        if text.table and text.language and (inputs.sheet(text.role).ordered or text.split == ONLY_PAIRS):
            in_order[text.group].append(text.language)
    yield [tuple(tags) for tags in in_order.values() if len(tags) == 2]


def _fits(hint: Hint, source: str, target: str) -> bool:
    agrees = all(not a or not b or same_language(a, b) for a, b in zip(hint, (source, target), strict=True))
    return agrees and not same_tag(hint[0] or "?", target) and not same_tag(hint[1] or "?", source)


def choose_languages(inputs: Inputs, draft: Draft, source: str, target: str, offered: list[str]) -> Hint:
    """Fill in what the user left out, from the first hints that fit and agree. Otherwise ask."""

    def others(language: str) -> list[str]:
        return [tag for tag in offered if not same_language(tag, language)]

    for hints in [] if source and target else _hints(inputs, draft, offered):
        fitting = [hint for hint in hints if _fits(hint, source, target)]
        fitting = fitting or [hint[::-1] for hint in hints if _fits(hint[::-1], source, target)]
        source = source or agreed_language(hint[0] for hint in fitting)
        target = target or agreed_language(hint[1] for hint in fitting if not same_tag(hint[1], source))
        source = source or agreed_language(others(target) if target else [])
        target = target or agreed_language(others(source) if source else [])

    # A side that is told by a word such as `source`, or by the user, needs no language.
    told = {t.kind == "source" for t in _sides(draft) if t.is_stated or (t.kind and not t.likely_language)}
    if len(_named_by_language(_sides(draft))) > 1 and len(told) > 1:
        told = set()  # unless other files need one
    if len(offered) > 1 and ((not source and True not in told) or (not target and False not in told)):
        source = source or min(others(target), key=lambda tag: not same_language(tag, "en"))
        target = target or next(iter(others(source)), offered[-1])
        asked = f"The files hold {listed(offered, 12)}. Which is the source language, and which the target?"
        options = "-s", source, "-t", target
        draft.questions.append(Question(asked, f"From {source} into {target}.", "languages", options=options))
    return source or UNNAMED_LANGUAGES[0], target or UNNAMED_LANGUAGES[1]


def check_languages(draft: Draft, offered: list[str]) -> None:
    """Where nothing but their languages tells the files of a split apart, both must be there."""
    if len(offered) < 2 or any(text.given or text.table or not text.language for text in _sides(draft)):
        return
    if missing := [tag for tag in draft.languages if not is_among(tag, offered)]:
        raise InputError(f"The files hold {listed(offered, 12)}, and none is in {missing[0]}.")
    if same_tag(*draft.languages):
        raise InputError(f"The source and the target language are both {draft.languages[0]}.")
