"""Finds the texts among the files, and sets aside what holds no sentences."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import is_table, suffix_of, uncompressed
from tmcore.corpus.formats.no_data import why_no_data
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.language_tags import pair_in
from tmcore.corpus.own_scores import is_ratings
from tmcore.corpus.plan import Choices
from tmcore.corpus.roles.columns import texts_in_sheet
from tmcore.corpus.roles.languages import correct_languages
from tmcore.corpus.roles.names import from_file_name
from tmcore.corpus.roles.texts import Draft, Text
from tmcore.corpus.study_file import Given
from tmcore.errors import InputError
from tmcore.languages import is_among, is_related, same_tag


def _in_tables(draft: Draft, file: Text, known: Collection[str], choices: Choices) -> Iterator[Text]:
    """A sheet named for a split is that split. Beside such sheets, the others are covers and notes."""
    given, wanted = file.given or Given(file.file), file.split or "test"
    sheets = file.inputs.sheets_named(given)
    splits = {name: words.split_in(name) for name in sheets}
    for name, sheet in sheets.items():
        part = replace(file, sheet=name, split=given.split or splits[name] or file.split)
        part.pair = pair_in(name, known)[0] or pair_in(sheet.direction, known)[0] or file.pair
        if is_among(name, known) or words.names_language(name, major=True):
            part.language = name
        elif name and not (splits[name] or part.pair or given.name):
            part.name = name  # a sheet for each system
        is_named = splits[name] or words.kind_in(name) == "system"
        if wanted in splits.values() and splits[name] != wanted and (file.given or not is_named):
            draft.leave([part], f"it is not named as {wanted}")
        elif not sheet.columns:
            draft.leave([part], f"{part} is empty.", part.concern)
        elif suffix_of(file.file) == ".json" and len(sheet.lines) == 1 and file.extra and not file.given:
            draft.leave([part], "it holds settings or figures", "warning" if file.series else "info")
        elif file.loose and not file.given and is_ratings(sheet):
            yield replace(part, kind="scores", is_stated=True)
        elif given.column:
            yield replace(part, column=sheet.find(given.column))
        else:
            yield from texts_in_sheet(part, sheet, known, choices)


def _texts_in(draft: Draft, text: Text, known: Collection[str], choices: Choices) -> list[Text]:
    given, inputs = text.given or Given(""), text.inputs
    if "scores" in (text.role_folder, given.kind):
        return [replace(text, sheet=given.sheet, column=given.column)]
    if (
        text.split
        and same_tag(text.name, text.language)
        and not (text.given or is_among(text.language, known))
    ):
        return [text]  # FLORES has hundreds of languages, which need not be opened
    is_whole_split = not given.kind and sum(other.split == given.split for other in inputs.given) == 1
    may_have_tabs = is_whole_split if text.loose and text.given else not (text.kind or text.language)
    if given.column or is_table(inputs.files[text.file], may_have_tabs or bool(choices.source_column)):
        return list(_in_tables(draft, text, known, choices))
    return [text]


def _may_be_among(tag: str, known: Collection[str]) -> bool:
    return is_among(tag, known) or any(is_related(tag, language) for language in known)


def _add_found(draft: Draft, text: Text, known: Collection[str], choices: Choices) -> None:
    files, is_named = text.inputs.files, text.role_folder == "system" or is_among(text.language, known)
    if text.inputs.complete and not (text.loose or text.given):
        draft.leave([text], "study.toml does not name it")
    elif text.file != uncompressed(text.file) and uncompressed(text.file) in files:
        draft.leave([text], "its unpacked copy is used")
    elif len(known) > 1 and not all(_may_be_among(tag, known) for tag in text.pair):
        draft.leave([text], "it is for another language pair")
    elif why := why_no_data(files[text.file], is_named):
        is_missed = text.loose or (text.series and text.language) or text.role_folder == "system"
        draft.leave([text], why, "warning" if is_missed and not text.folders else "")
    else:
        draft.texts += _texts_in(draft, text, known, choices)


def survey(inputs: Inputs, files: Collection[str], known: Collection[str], choices: Choices) -> Draft:
    """Start a draft with the texts of these files, the stated ones first."""
    draft, stated = Draft(), [given for given in inputs.given if given.file in files]
    named = {given.file for given in stated}
    for file, given in [(g.file, g) for g in stated] + [(file, None) for file in files if file not in named]:
        text = from_file_name(inputs, file, known)
        text.loose = not given.is_found if given else inputs.files[file].loose
        if given:
            text.given, text.split, text.is_stated = given, given.split, bool(given.kind)
            text.kind, text.name = given.kind or text.kind, given.name or text.name
        if given and text.loose:
            text.role_folder, text.kind = "", given.kind
            draft.texts += _texts_in(draft, text, known, choices)
            continue
        try:
            _add_found(draft, text, known, choices)
        except InputError as error:
            draft.leave([text], str(error), text.concern)
    correct_languages(draft, known)
    return draft
