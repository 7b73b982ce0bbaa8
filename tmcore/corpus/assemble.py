"""Follows a plan, and gives the corpus."""

from dataclasses import replace

from tmcore.corpus.attaching import attach
from tmcore.corpus.formats.text import decode_lines
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import EXAMPLES, Corpus, Note, Pairs
from tmcore.corpus.pairing import Piece, joined, read_split
from tmcore.corpus.plan import ONLY_PAIRS, Plan, Role
from tmcore.corpus.segments import filled_length
from tmcore.corpus.sources import as_text
from tmcore.errors import InputError


def _left_out(plan: Plan) -> list[Note]:
    for role in plan.roles:
        if role.concern == "error":
            raise InputError(role.why)
    return [
        Note("set-aside", role.shown, 1, (), role.why)
        if role.concern == "info"
        else Note("unused", role.place, 1, (), role.why.partition(" It has: ")[0])  # headers may be text
        for role in plan.roles
        if role.concern
    ]


def _doubts(left_out: list[Note]) -> str:
    return "".join(f" Not used, {note.file}: {note.detail.rstrip('.')}." for note in left_out[:EXAMPLES])


def assemble_pairs(inputs: Inputs, plan: Plan, nfc: bool) -> Pairs:
    left_out = _left_out(plan)
    if pieces := read_split(inputs, plan, ONLY_PAIRS, nfc):
        return joined(pieces)
    raise InputError(f"No pairs were found.{_doubts(left_out)}")


def _as_long_as_the_outputs(inputs: Inputs, plan: Plan, test: list[Piece], nfc: bool) -> list[Piece]:
    """Blank lines at the end of the test files are sentences after all where an output has text for them."""
    outputs = [
        inputs.sheet(role).columns[""] for role in plan.roles if role.kind == "system" and not role.column
    ]
    longest = max(map(filled_length, outputs), default=0)
    if longest <= sum(piece.rows for piece in test):
        return test
    whole = read_split(inputs, plan, "test", nfc, blank_ends=True)
    return whole if longest <= sum(piece.rows for piece in whole) <= min(map(len, outputs)) else test


def assemble(inputs: Inputs, plan: Plan, nfc: bool = True) -> Corpus:
    notes = _left_out(plan)
    test, dev, train = (read_split(inputs, plan, split, nfc) for split in ("test", "dev", "train"))
    if not test:
        advice = "Name its files test.<language>, or give them with --test."
        raise InputError(f"No test set was found. {advice}{_doubts(notes)}")
    test = _as_long_as_the_outputs(inputs, plan, test, nfc)
    if not (train or dev or any(role.kind == "system" for role in plan.roles)):
        advice = "Add training data, a dev set or a system's output."
        raise InputError(f"There is only a test set. {advice}{_doubts(notes)}")
    names = [*inputs.files] if len(inputs.files) == 1 else inputs.folders
    corpus = Corpus(
        name=inputs.about.get("name") or as_text(next(iter(names), f"{plan.source_lang}-{plan.target_lang}")),
        source_lang=plan.source_lang,
        target_lang=plan.target_lang,
        test=joined(test),
        train=joined(train) if train else None,
        dev=joined(dev) if dev else None,
        description=inputs.about.get("description", ""),
        nfc=nfc,
        notes=tuple(notes),
        sweep_scores="\n".join(decode_lines(inputs.sweep_scores)[0]) if inputs.sweep_scores else "",
    )
    return attach(corpus, inputs, plan.roles, test)


def extend(corpus: Corpus, inputs: Inputs, plan: Plan) -> Corpus:
    """Adds the plan's outputs, references, labels and scores to a corpus that is already loaded."""
    size, files = len(corpus.test), ", ".join(part.file for part in corpus.test.parts)
    test = Piece(Role(corpus.name, files), corpus.test, range(size), size)
    return attach(replace(corpus, notes=(*corpus.notes, *_left_out(plan))), inputs, plan.roles, [test])
