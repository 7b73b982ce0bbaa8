"""Corrects the language that a name seems to tell, by the files beside it."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from tmcore.corpus.formats import without_format
from tmcore.corpus.roles.texts import Draft, Text
from tmcore.corpus.segments import is_version_of
from tmcore.corpus.vocabulary import kind_in, names_language
from tmcore.languages import distinct_tags, is_among, is_major_language, is_related, same_tag

_WORD = re.compile(r"[^\W_]+")
_MARGIN = 0.1  # of cosine similarity


def language_of(text: Text, one: Text, other: Text) -> str:
    """Return the language of whichever of two texts this one clearly resembles, or ""."""
    from tmcore.corpus.checks.language import Profile

    own, first, second = (Profile(list(filter(None, t.cells[:1000]))) for t in (text, one, other))
    lead = own.likeness(first) - own.likeness(second)
    return one.language if lead > _MARGIN else other.language if lead < -_MARGIN else ""


def _by_macrolanguage(texts: list[Text], known: Collection[str]) -> None:
    """`Quechua` is the `quy` that was asked for, where nothing is named more exactly."""
    for wanted in [tag for tag in known if not is_among(tag, (text.language for text in texts))]:
        related = [t for t in texts if is_related(t.language, wanted) and not is_among(t.language, known)]
        if len(distinct_tags(text.language for text in related)) == 1:
            for text in related:
                text.language = wanted


def _by_whole_sets(draft: Draft, known: Collection[str]) -> None:
    """In `de/test.src` with `de/test.tgt`, or `test_de.csv`, a language tells one pair from the others."""
    groups: dict[str, dict[str, list[Text]]] = defaultdict(lambda: defaultdict(list))
    for text in draft.texts:
        if (file := text.table or text).language and not text.given:
            groups[file.group][file.language].append(text)
    for by_language in groups.values():
        kinds = {tag: {text.kind for text in texts} for tag, texts in by_language.items()}
        whole = [tag for tag in kinds if "source" in kinds[tag] and kinds[tag] & {"target", "reference"}]
        if sum(is_among(tag, known) for tag in kinds) != 1:
            continue
        for tag in whole:
            if not is_among(tag, known):
                draft.leave(by_language[tag], "it is for another language pair")
            for text in by_language[tag]:
                text.language = text.language if text.table else ""
    draft.texts = draft.open


def _words_by_place(file: str) -> dict[tuple[str, str], str]:
    """Return each word of a path, under what stands before it and after it."""
    return {(file[: word.start()], file[word.end() :]): word[0] for word in _WORD.finditer(file)}


def _by_twin(draft: Draft, known: Collection[str]) -> None:
    """Beside `de/output.txt`, `fr/output.txt` is in another language, wherever the name puts it."""
    words_in = {text: _words_by_place(text.file) for text in draft.open if not (text.table or text.given)}
    ours = {place for words in words_in.values() for place in words if is_among(words[place], known)}
    twins = [(text, words[place]) for text, words in words_in.items() for place in ours.intersection(words)]
    # A rare code may be a system's name, unless it also names a source or a reference.
    in_sides = {word for text, word in twins if text.could_be_side and (text.split or text.kind)}
    for text, word in twins:
        is_ours = is_among(word, known) or is_among(text.language, known)
        if not is_ours and names_language(word, major=word not in in_sides):
            draft.leave([text], "it is in another language")


def _by_shape(files: list[Text], known: Collection[str]) -> None:
    """Beside `test.de`, `test.bem` is another language, but `aya.txt` is a system with a code for a name."""
    shapes = {text: PurePosixPath(text.file).name.replace(text.language, "") for text in files}
    usual = {shapes[text] for text in files if is_among(text.language, known) and not text.role_folder}
    for text in files:
        is_rare = text.language.isalpha() and not is_major_language(text.language)
        has_role = text.pair or kind_in(text.name) or text.role_folder not in ("", "system")
        if is_rare and not (has_role or is_among(text.language, known) or shapes[text] in usual):
            text.extra, text.group = (*text.extra, text.language), f"{text.group}/{text.language}"
            text.language = ""


def _by_text(files: list[Text], known: Collection[str]) -> None:
    """`test.en.out` may be in English or made from `test.en`. Its letters tell which."""
    plain = [text for text in files if is_among(text.language, known) and not (text.kind or text.extra)]
    by_name = {PurePosixPath(without_format(text.file)).name: text for text in plain}
    for text in files:
        named = by_name.get(PurePosixPath(without_format(text.file)).stem)
        if not named or text.kind not in ("", "system") or not same_tag(text.language, named.language):
            continue
        others = [side for side in plain if side.group == named.group and side is not named]
        if len(others) == 1 and not is_version_of(text.cells, others[0].cells):
            text.language = language_of(text, named, others[0]) or text.language


def correct_languages(draft: Draft, known: Collection[str]) -> None:
    _by_whole_sets(draft, known)
    if len(known) > 1:
        _by_macrolanguage(draft.texts, known)
        _by_twin(draft, known)
        files = [text for text in draft.open if text.language and not (text.table or text.given)]
        files = [text for text in files if text.split not in ("train", "dev")]
        _by_shape(files, known)
        _by_text(files, known)
