"""Follows a plan, and gives the corpus."""

from dataclasses import replace

from tmcore.corpus.attaching import Attacher
from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.formats.text import decode_lines
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import EXAMPLES, Corpus, Note, Pairs, Reading
from tmcore.corpus.pairing import Piece, joined, read_split
from tmcore.corpus.plan import ONLY_PAIRS, AmbiguousRoles, Plan, Role
from tmcore.corpus.ratings import with_scores
from tmcore.corpus.segments import filled_length
from tmcore.errors import InputError


def check_plan(plan: Plan) -> None:
    """Raise the plan's first error, or else its questions. Those about scores wait until they matter."""
    questions = [question for question in plan.questions if question.about != "scores"]
    if about_languages := [question for question in questions if question.about == "languages"]:
        raise AmbiguousRoles(about_languages, plan)  # all else depends on them
    for role in plan.roles:
        if role.concern == "error":
            raise InputError(role.why)
    if questions:
        raise AmbiguousRoles(questions, plan)


def _left_out(plan: Plan) -> list[Note]:
    notes = []
    for role in plan.roles:
        is_missed = role.reverse and role.kind == "system" and not plan.used("system")
        if role.concern in ("warning", "error") or is_missed:
            notes.append(Note("unused", role.place, 1, (), role.reason))
        elif role.concern or role.reverse:
            notes.append(Note("set-aside", role.shown, 1, (), role.reason))
    return notes


def _lacking(problem: str, plan: Plan) -> InputError:
    unused = dict.fromkeys(f" Not used, {note.file}: {note.detail.rstrip('.')}." for note in _left_out(plan))
    return InputError(problem + "".join(list(unused)[:EXAMPLES]))


def build_pairs(inputs: Inputs, plan: Plan, nfc: bool) -> Pairs:
    check_plan(plan)
    if pieces := read_split(inputs, plan, ONLY_PAIRS, nfc):
        return joined(pieces)
    raise _lacking("No pairs were found.", plan)


def _as_long_as_the_outputs(inputs: Inputs, plan: Plan, test: list[Piece], nfc: bool) -> list[Piece]:
    """Blank lines at the end of the test files are sentences after all where an output has text for them."""
    outputs = [inputs.sheet(role).columns[""] for role in plan.used("system") if not role.column]
    longest = max(map(filled_length, outputs), default=0)
    if longest <= sum(piece.rows for piece in test):
        return test
    whole = read_split(inputs, plan, "test", nfc, blank_ends=True)
    return whole if longest <= sum(piece.rows for piece in whole) <= min(map(len, outputs)) else test


def _splits(inputs: Inputs, plan: Plan, nfc: bool) -> tuple[Corpus, list[Piece]]:
    test, dev, train = (read_split(inputs, plan, split, nfc) for split in ("test", "dev", "train"))
    if not test and (not (train and dev) or plan.used("system")):
        raise _lacking(
            "No test set was found. Name its files test.<language>, or give them with --test.", plan
        )
    if not (train or dev or plan.used("system")):
        raise _lacking("There is only a test set. Add training data, a dev set or a system's output.", plan)
    test = _as_long_as_the_outputs(inputs, plan, test, nfc)
    corpus = Corpus(
        name=plan.name,
        source_lang=plan.source_lang,
        target_lang=plan.target_lang,
        test=joined(test),
        train=joined(train) if train else None,
        dev=joined(dev) if dev else None,
        description=plan.description,
        nfc=nfc,
        sweep_scores="\n".join(decode_lines(inputs.sweep_scores)[0]) if inputs.sweep_scores else "",
    )
    return corpus, test


def with_reading(corpus: Corpus, inputs: Inputs, plan: Plan) -> Corpus:
    """Record what was read, and what was left out."""
    shown = [role for role in plan.roles if role.kind or role.concern or not role.column]
    shown.sort(
        key=lambda role: (not role.is_used, not role.split, role.split != "test", role.split, role.kind)
    )
    readings = [Reading(role.shown, role.label, role.reason) for role in shown]
    return replace(
        corpus,
        notes=(*corpus.notes, *_left_out(plan)),
        roles=(*corpus.roles, *readings),
        read_from=corpus.read_from
        | {inputs.files[role.file].identity for role in plan.roles if role.is_used},
    )


def build_corpus(inputs: Inputs, plan: Plan, nfc: bool = True, base: Corpus | None = None) -> Corpus:
    """Read the text as the plan says. Raise AmbiguousRoles if the plan has open questions.

    `base` is a saved study. The plan then only adds outputs, references, labels and scores to it.
    """
    check_plan(plan)
    if base is None:
        corpus, test = _splits(inputs, plan, nfc)
    elif any(role.split for role in plan.roles):
        raise InputError(
            "A saved study holds its own splits. Only outputs, references, labels and scores add."
        )
    else:
        size, files = len(base.test), ", ".join(part.file for part in base.test.parts)
        corpus, test = base, [Piece(Role(base.name, files), Sheet(), base.test, range(size), size)]
    attacher = Attacher(inputs, test, corpus.nfc)
    corpus = with_scores(attacher.attach(with_reading(corpus, inputs, plan), plan), plan, attacher)
    return replace(corpus, notes=(*corpus.notes, *attacher.notes))
