"""Finds the texts among the files, and sets aside what holds no sentences."""

from collections.abc import Collection
from dataclasses import replace

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import TABLE_SUFFIXES, is_data, suffix_of, uncompressed
from tmcore.corpus.formats.text import layout
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.plan import Choices, Concern
from tmcore.corpus.returned import is_returned
from tmcore.corpus.roles.columns import texts_in_sheet
from tmcore.corpus.roles.language_tags import pair_in
from tmcore.corpus.roles.names import from_file_name
from tmcore.corpus.roles.texts import Draft, Text
from tmcore.corpus.study_file import Given
from tmcore.errors import InputError
from tmcore.languages import is_among, same_tag

EMPTY = "it is empty"


def _texts_in_tables(draft: Draft, file: Text, known: Collection[str], choices: Choices) -> list[Text]:
    """A sheet named for a split is that split. Beside such sheets, the others are covers and notes."""
    given, sheets = file.given or Given(""), draft.inputs.tables(file.file)
    if given.column or given.sheet:
        sheets = draft.inputs.sheets_named(given)
    splits = {name: words.split_in(name) for name in sheets}
    wanted, texts = file.split or "test", []
    for name, sheet in sheets.items():
        part = replace(file, sheet=name, split=given.split or splits[name] or file.split)
        part.pair = pair_in(name, known)[0] or file.pair
        if wanted in splits.values() and splits[name] != wanted and (file.given or not splits[name]):
            draft.leave([part], f"it is not named as {wanted}")
        elif not sheet.columns:
            draft.leave([part], f"{part.role.place} is empty.", part.concern)
        elif given.column:
            texts.append(replace(part, column=sheet.find(given.column)))
        elif suffix_of(file.file) == ".json" and len(sheet.lines) == 1 and file.extra and not file.given:
            draft.leave([part], "it holds settings or figures", "warning" if file.series else "info")
        else:
            texts += texts_in_sheet(part, sheet, known, choices)
    return texts


def _why_not_read(inputs: Inputs, text: Text, known: Collection[str]) -> tuple[str, Concern]:
    if inputs.complete and not (text.loose or text.given):
        return "study.toml does not name it", "info"
    if text.file != uncompressed(text.file) and uncompressed(text.file) in inputs.files:
        return "its unpacked copy is used", "info"
    if len(known) > 1 and not all(is_among(tag, known) for tag in text.pair):
        return "it is for another language pair", "info"
    held = layout(inputs.files[text.file])
    if held == "nothing":
        return EMPTY, "warning" if text.split or text.role_folder else "info"
    if is_returned(inputs.files[text.file]):
        return "it holds a collaborator's answers, which count when named beside the study", "info"
    is_binary = held == "binary" and suffix_of(text.file) not in TABLE_SUFFIXES
    is_named = held == "fairseq" or text.role_folder == "system" or is_among(text.language, known)
    if (is_binary and not text.language) or not is_data(text.file, whatever_its_suffix=is_named):
        return (
            "this kind of file is not read",
            "warning" if text.loose else "info" if text.role_folder else "",
        )
    return "", ""


def _add(draft: Draft, text: Text, known: Collection[str], choices: Choices) -> None:
    given, file = text.given or Given(""), draft.inputs.files[text.file]
    if text.role_folder == "scores" or given.kind == "scores":
        draft.texts.append(replace(text, sheet=given.sheet, column=given.column))
        return
    if (
        text.split
        and same_tag(text.name, text.language)
        and not (text.given or is_among(text.language, known))
    ):
        draft.texts.append(text)  # FLORES has hundreds of languages, which need not be opened
        return
    is_alone = sum(other.split == given.split for other in draft.inputs.given) == 1
    may_have_tabs = (
        is_alone and not given.kind if text.loose and text.given else not (text.kind or text.language)
    )
    held = "table" if given.column or suffix_of(text.file) in TABLE_SUFFIXES else layout(file)
    if held in ("table", "sgml", "fairseq") or (held == "tabs" and (may_have_tabs or choices.source_column)):
        draft.texts += _texts_in_tables(draft, text, known, choices)
    else:
        draft.texts.append(text)


def survey(inputs: Inputs, files: list[str], known: Collection[str], choices: Choices) -> Draft:
    """Start a draft with the texts of these files, the stated ones first."""
    named = [given for given in inputs.given if given.file in files]
    draft, stated = Draft(inputs), {given.file for given in named}
    for given in [*named, *(Given(file, is_found=True) for file in files if file not in stated)]:
        text = from_file_name(given.file, known)
        text.loose = inputs.files[given.file].loose if given.file not in stated else not given.is_found
        if given.file in stated:
            text.given, text.split, text.is_stated = given, given.split, bool(given.kind)
            text.kind, text.name = given.kind or text.kind, given.name or text.name
        if not given.is_found:
            text.role_folder, text.kind = "", text.kind if given.kind or text.kind != "system" else ""
            _add(draft, text, known, choices)
            continue
        try:
            why, concern = _why_not_read(inputs, text, known)
            if why:
                draft.leave([text], why, concern)
            else:
                _add(draft, text, known, choices)
        except InputError as error:
            is_settings = suffix_of(text.file) == ".json" and text.extra and not text.loose
            draft.leave([text], str(error), "warning" if is_settings else text.concern)
    return draft
