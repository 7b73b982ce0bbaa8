"""Decides which parts are train, dev and test."""

from collections.abc import Iterator

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats.cells import is_prose
from tmcore.corpus.formats.sheet import Cells
from tmcore.corpus.plan import GUESSED, ONLY_PAIRS, SPLITS
from tmcore.corpus.roles.joins import has_outputs, is_scored, place_split
from tmcore.corpus.roles.kinds import correct_kinds
from tmcore.corpus.roles.sides import Part, choose_source, choose_target, find_parts, on_side
from tmcore.corpus.roles.texts import Draft, Text, question
from tmcore.corpus.segments import contains, filled_length


def _likely_tests(draft: Draft, parts: list[Part]) -> list[Part]:
    """Of parts that name no split, return those with something to score, or else those named `source`."""
    plain = [p for p in parts if not (p.source.table or p.source.extra) or p.target.kind == "reference"]
    if likely := [part for part in parts if is_scored(draft, part)] or plain:
        return likely
    if parts and (len(parts) > 1 or any(text.split == "train" for text in draft.texts)):
        best = min(parts, key=lambda part: part.source.size)
        best.doubts.append(question("No file is named test. Is {} the test set?", [best.source], "Yes."))
        return [best]
    return parts


def _scores_dev(draft: Draft, parts: list[Part]) -> bool:
    """While a shared task keeps its test set secret, the outputs are for dev. Offer that as the test set."""
    sizes = {text.size for text in draft.open if text.kind == "system" and text.split != "train"}
    if not (scored := [part.source for part in parts if sizes and part.source.size in sizes]):
        return False
    draft.questions.append(question("There is no test set. Score the outputs on {}?", scored, "Yes."))
    for text in draft.open:
        text.split = "test" if text.split == "dev" else text.split
    return True


def _place_unpaired_test(draft: Draft, texts: list[Text]) -> None:
    """Find a test set whose sides are not named alike, or that lacks its source or its reference."""

    def take(text: Text, doubtful: list[Text], side: str, asked: str) -> None:
        draft.take(text, side, "test", GUESSED if doubtful else "")
        draft.questions += [question(asked, doubtful, f"{text}.")] if doubtful else []

    sources, targets = (on_side(draft, texts, side, draft.questions) for side in ("source", "target"))
    if not draft.test["source"] and (chosen := choose_source([t for t in sources if t.split or t.kind], [])):
        take(*chosen, "source", "Which is the source: {}?")
    source = next(iter(draft.test["source"]), None)
    is_stated = bool(source and source.is_stated)
    named = [] if is_stated else [t for t in targets if t.kind or t.split or (source and t.language)]
    if targets := [text for text in targets if text.is_stated] or named:
        take(*choose_target(source, targets, texts), "target", "Which is the reference: {}?")
    elif source and not is_stated and (outputs := [text for text in texts if text.kind == "system"]):
        asked = "Which is the reference? There are only outputs: {}."
        draft.questions.append(question(asked, outputs, "There is no reference, so nothing is scored."))


def _is_no_corpus(part: Part, test: Cells) -> bool:
    """Tell parallel text from results, test sentences, two monolingual files or a list of codes."""
    if part.doubts or has_outputs(part) or contains(test, part.source.cells):
        return True
    shorter, longer = sorted((part.source.size, part.target.size))
    return shorter < 0.9 * longer or (part.source.column.isdecimal() and not is_prose(part.source.cells))


def _unnamed_memories(draft: Draft, parts: list[Part], has_train: bool) -> Iterator[Part]:
    """Parallel text that names no split is training data, unless it is about the test set."""
    test, is_added = draft.test_cells("source"), any(role.split == "train" for role in draft.roles)
    for part in [part for part in parts if not part.source.is_placed and not part.target.is_placed]:
        source, is_other_test = part.source, part.source.pair and part.target.role_folder
        is_stray = not source.loose and (has_train or is_other_test or _is_no_corpus(part, test))
        is_deeper = any(len(text.folders) < len(source.folders) for text in draft.test["source"])
        is_as_long = source.size == filled_length(test) and not words.CORPUS_WORDS.intersection(source.extra)
        if is_as_long and (is_stray or is_deeper or has_outputs(part) or contains(test, source.cells)):
            continue
        if is_stray:
            draft.leave(part.members, "its name tells no split", "info" if source.folders else "warning")
        elif is_as_long and not source.table:
            asked = "Are {} outputs, or training data?"
            draft.questions.append(question(asked, [source, part.target], "Outputs."))
        else:
            if is_added or (is_deeper and not source.loose) or contains(source.cells, test):
                part.doubts.append(question("Is {} training data?", [source], "Yes."))
            yield part


def _report_unpaired(draft: Draft, text: Text) -> None:
    """What is named for a split and has no partner would silently shrink that split."""
    side, members = draft.side_of(text), [other for other in draft.texts if other.group == text.group]
    missing = draft.languages[any(t.could_be_side and draft.side_of(t) == "source" for t in members)]
    if text.column and any(role.file == text.file and role.kind for role in draft.roles):
        in_sheet = [member for member in members if member.role.place == text.role.place]
        draft.leave(in_sheet, "it holds no pairs", "warning" if words.split_in(text.sheet) else "info")
    elif text.table:
        empty = [f"column {member.column} is empty" for member in members if not member.size]
        problem = f"yields no pairs: {empty[0] if empty else f'no text in {missing}'}"
        why = text.inputs.sheet(text.role).unclear(text.role.place, problem)
        draft.leave(members, str(why), text.concern)
    elif text.is_stated or (side and (text.kind or text.language) and (text.series or not text.extra)):
        is_left_too = text.file.rpartition(".")[0] in (role.file.rpartition(".")[0] for role in draft.roles)
        is_spare = text.folders or is_left_too or not all(map(str.isdecimal, text.extra))
        why_left = f"{text} has no {missing} {'column or ' if text.column else ''}file to go with it."
        draft.leave([text], why_left, "warning" if is_spare and not text.is_stated else "error")


def place_splits(draft: Draft) -> None:
    correct_kinds(draft)
    named = {text.split for text in draft.texts if text.could_be_side and draft.side_of(text) == "source"}
    stated = {text.split for text in draft.texts if text.given} - {""}
    for text in draft.open:
        if text.split == "devtest" and "test" in named:
            draft.leave([text], "there is a test set beside it")
        text.split = "test" if text.split == "devtest" else text.split
        is_kept = (text.extra or text.table) if text.split == "test" else text.loose
        if text.split in stated and text.could_be_side and not text.given and not is_kept:
            draft.leave([text], f"other files were named as {text.split}")

    parts = find_parts(draft)
    of = {split: [part for part in parts if part.source.split == split] for split in (*SPLITS, "")}
    if "test" in stated:
        of["test"] = [part for part in of["test"] if part.source.given]
    elif not (of["test"] or named & {"test", "devtest"} or any(draft.test.values())):
        of["test"] = _likely_tests(draft, of[""])
        if not of["test"] and "dev" not in stated and _scores_dev(draft, of["dev"]):
            of["test"], of["dev"] = of["dev"], []
    elif of["test"] and all(part.source.table and part.source.table.extra for part in of["test"]):
        # `generate-test.txt` only repeats `source.txt` and `reference.txt`.
        plain = [part for part in of[""] if part.source.kind and not (part.source.table or part.source.extra)]
        of["test"] += [part for part in plain if part.source.size == of["test"][0].source.size]
    for split in "test", "dev", ONLY_PAIRS:
        place_split(draft, of[split], split)
    if not draft.test["target"]:
        paired = {text for part in parts for text in part.members}
        _place_unpaired_test(draft, [t for t in draft.open if t.split in ("", "test") and t not in paired])
    place_split(draft, [*of["train"], *_unnamed_memories(draft, of[""], bool(of["train"]))], "train")
    for text in draft.open:
        is_about_test = text.split == "test" and any(draft.test.values()) and not text.is_stated
        if text.split and text.could_be_side and not is_about_test and not text.is_placed:
            _report_unpaired(draft, text)
