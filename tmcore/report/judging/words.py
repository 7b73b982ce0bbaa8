"""The few words that a collaborator must read in order to answer. Each can be replaced."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from tmcore.analysis.judging.reading import LONGEST_NAME
from tmcore.corpus import sources
from tmcore.errors import InputError, check_choice
from tmcore.study import Study

KEPT = "words"  # in `Annotations.kept`
ENGLISH = {
    "language": "en",
    "instructions": "Imagine that you have to translate each sentence, and may start from one of two drafts. "
    "Tap your answer, or press 1, 2, 3 or 4.",
    "source": "Sentence to translate",
    "question": "Which would you rather start from?",
    "both": "Both",
    "neither": "Neither",
    "previous": "Previous",
    "next": "Next",
    "finished": "That is all, thank you. Save your answers, and send the file back.",
    "star": "Star",
    "comment": "Your comment",
    "name": "Your name",
    "save": "Save my answers",
    "erase": "Start again",
    "erase_question": "Erase all answers on this page? Save them first if you have not sent them yet.",
    "not_kept": "This browser will not keep your answers. Save them before you close the page.",
}


def kept_words(study: Study) -> dict[str, str]:
    """The words typed on the Report page. A saved study may hold anything in their place."""
    kept = study.annotations.kept.get(KEPT)
    items = kept.items() if isinstance(kept, dict) else ()
    return {name: word for name, word in items if name in ENGLISH and isinstance(word, str)}


def words_for(study: Study, given: Mapping[str, object] | None = None) -> dict[str, str]:
    """Return every word: as given, or else as kept with the study, or else in English."""
    words = dict(ENGLISH)
    for name, word in {**kept_words(study), **(given or {})}.items():
        check_choice("word", name, ENGLISH)
        if not isinstance(word, str):
            raise InputError(f"The word '{name}' must be a text in quotes.")
        words[name] = " ".join(word.split()) or ENGLISH[name]
    choices = ["1", "2", words["both"].casefold(), words["neither"].casefold()]
    if len(set(choices)) < len(choices):
        raise InputError("The words for 'both' and 'neither' must differ from each other, and from 1 and 2.")
    if max(map(len, choices)) > LONGEST_NAME:
        raise InputError(f"The words for 'both' and 'neither' may have at most {LONGEST_NAME} characters.")
    return words


def read_words(path: Path) -> dict[str, object]:
    """Read a file of lines such as `both = "Les deux"`."""
    content = sources.on_disk(path, path.name, None).read()
    with sources.reading(path.name):
        return tomllib.loads(content.decode("utf-8-sig"))
