"""What `match` reads: a memory, which needs no test set, and the sentences to look up in it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tmcore.corpus.archive import find_saved, read_corpus
from tmcore.corpus.assemble import check_plan, with_reading
from tmcore.corpus.formats import TABLE_SUFFIXES, suffix_of
from tmcore.corpus.inputs import Inputs, open_inputs
from tmcore.corpus.loading import open_pairs
from tmcore.corpus.model import Corpus, Pairs
from tmcore.corpus.pairing import joined, read_split
from tmcore.corpus.plan import ONLY_PAIRS, AmbiguousRoles, Choices, Plan
from tmcore.corpus.roles.sides import choose_source, on_side
from tmcore.corpus.roles.suggest import suggest_plan
from tmcore.corpus.roles.survey import survey
from tmcore.corpus.roles.texts import question
from tmcore.corpus.segments import clean
from tmcore.corpus.study_file import Given
from tmcore.corpus.vocabulary import split_in
from tmcore.errors import InputError


def _open(paths: Sequence[Path], choices: Choices) -> tuple[Inputs, Plan]:
    """Loose files are all memory. So is a folder or zip, unless it names its splits."""
    if any(path.is_dir() or path.suffix.lower() in (".toml", ".zip") for path in paths):
        inputs = open_inputs(paths)
        if inputs.about or inputs.given or any(map(split_in, inputs.files)):
            plan = suggest_plan(inputs, choices)
            memory = {role.file for role in plan.roles if role.split in ("train", "dev")}
            questions = [q for q in plan.questions if q.about == "languages" or memory.intersection(q.files)]
            roles = [role for role in plan.roles if role.split in ("train", "dev") or not role.kind]
            return inputs, replace(plan, roles=tuple(roles), questions=tuple(questions))
    return open_pairs(paths, choices)


def load_memory(paths: Sequence[Path], choices: Choices, accept_guess: bool = False) -> Corpus:
    """Load the train and dev of a study, or the pairs of some files. The corpus has no test set."""
    no_test = Pairs([], [])
    if saved := find_saved(paths):
        whole = read_corpus(saved, choices)
        return Corpus(
            whole.name, whole.source_lang, whole.target_lang, no_test, whole.train, whole.dev, nfc=whole.nfc
        )
    inputs, plan = _open(paths, choices)
    check_plan(plan.accepted() if accept_guess else plan)
    pairs, train, dev = (read_split(inputs, plan, split, True) for split in (ONLY_PAIRS, "train", "dev"))
    if not (pairs or train or dev):
        raise InputError(f"{paths[0]} has no train or dev split. To search other files, name them directly.")
    train_pairs, dev_pairs = (joined(pieces) if pieces else None for pieces in (pairs or train, dev))
    corpus = Corpus(paths[0].name, plan.source_lang, plan.target_lang, no_test, train_pairs, dev_pairs)
    return with_reading(corpus, inputs, plan)


def read_sources(
    path: Path, languages: tuple[str, str], column: str | None, accept_guess: bool = False
) -> list[str]:
    """Read the lines of a text file, or the source side of a file in any other format."""
    is_plain = suffix_of(path.name) not in {*TABLE_SUFFIXES, ".zip"}
    inputs = open_inputs([], [Given(str(path), ONLY_PAIRS, "source" if is_plain else "")])
    inputs.expected |= {*languages, column or ""}
    draft = survey(inputs, list(inputs.files), languages, Choices(source_column=column))
    draft.languages = languages
    texts = [text for text in draft.texts if text.could_be_side]
    sources, others = (on_side(draft, texts, side, []) for side in ("source", "target"))
    sources = sources or [text for text in texts if text.kind == "source"]  # the memory may name no language
    source, doubtful = (texts[0], []) if len(texts) == 1 else choose_source(sources, others) or (None, [])
    if not source:
        raise InputError(f"{path.name} has no text in {languages[0]}. Name its column with --source-column.")
    if doubtful and not accept_guess:
        raise AmbiguousRoles([question("Which is the source: {}?", doubtful, f"{source.role.shown}.")])
    sheet = inputs.sheet(source.role)
    rows = [row for row, cell in enumerate(sheet.columns[source.column]) if cell is not None]
    sheet = sheet.select(rows)
    return clean(source.role.shown, sheet.columns[source.column], sheet.lines, True)[0]
