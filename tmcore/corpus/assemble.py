"""Follows a plan, and gives the corpus."""

from tmcore.corpus.attaching import Attacher
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import EXAMPLES, Corpus, Note, Pairs
from tmcore.corpus.pairing import joined, read_split
from tmcore.corpus.plan import ONLY_PAIRS, Plan
from tmcore.errors import InputError


def _left_out(plan: Plan) -> list[Note]:
    for role in plan.roles:
        if role.concern == "error":
            raise InputError(role.reason)
    return [
        Note("set-aside", role.shown, 1, (), role.reason)
        if role.concern == "info"
        else Note("unused", role.place, 1, (), role.reason.partition(" It has: ")[0])  # headers may be text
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


def assemble(inputs: Inputs, plan: Plan, nfc: bool = True) -> Corpus:
    notes = _left_out(plan)
    doubts = _doubts(notes)
    pieces = {split: read_split(inputs, plan, split, nfc) for split in ("test", "dev", "train")}
    if not pieces["test"]:
        raise InputError(
            f"No test set was found. Name its files test.<language>, or give them with --test.{doubts}"
        )
    roles = {
        kind: [r for r in plan.roles if r.kind == kind]
        for kind in ("system", "reference", "labels", "scores")
    }
    if not (pieces["train"] or pieces["dev"] or roles["system"]):
        raise InputError(
            f"There is only a test set. Add training data, a dev set or a system's output.{doubts}"
        )
    attacher = Attacher(inputs, pieces["test"], nfc)
    systems = attacher.by_name(roles["system"])
    references = [attacher.read(group) for group in attacher.groups(roles["reference"])]
    labels = attacher.by_name(roles["labels"])
    return Corpus(
        name=inputs.about.get("name") or next(iter(inputs.folders), f"{plan.source_lang}-{plan.target_lang}"),
        source_lang=plan.source_lang,
        target_lang=plan.target_lang,
        test=joined(pieces["test"]),
        train=joined(pieces["train"]) if pieces["train"] else None,
        dev=joined(pieces["dev"]) if pieces["dev"] else None,
        systems=systems,
        extra_references=[[text if text.strip() else None for text in texts] for texts in references],
        labels={name: [text.strip() for text in texts] for name, texts in labels.items()},
        own_scores=attacher.scores(roles["scores"], systems),
        description=inputs.about.get("description", ""),
        nfc=nfc,
        notes=(*notes, *attacher.notes),
    )
