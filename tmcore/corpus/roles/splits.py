"""Decides which parts make up train, dev and test. Parts are joined only where that is certain."""

from itertools import combinations

from tmcore.corpus import vocabulary as words
from tmcore.corpus.plan import GUESSED, ONLY_PAIRS
from tmcore.corpus.roles.sides import Part, choose_source, choose_target, find_parts, on_each_side
from tmcore.corpus.roles.survey import EMPTY
from tmcore.corpus.roles.texts import Draft, Text, question
from tmcore.corpus.segments import contains, filled_length, is_version_of
from tmcore.languages import same_language


def _size(draft: Draft, text: Text) -> int:
    return filled_length(draft.cells(text))


def _has_outputs(part: Part) -> bool:
    return any(text.kind == "system" and text.table for text in part.members)


def _name(part: Part) -> tuple[int, list[str]]:
    """Return how far the part's name says that it was processed, and the rest of that name."""
    file = part.source.table or part.source
    return words.processing([*words.tokens(" ".join(file.folders)), *file.extra])


def _why_repeated(draft: Draft, part: Part, kept: Part) -> str:
    sides = [
        (draft.cells(kept.source), draft.cells(part.source)),
        (draft.cells(kept.target), draft.cells(part.target)),
    ]
    is_processed = _name(part)[0] > _name(kept)[0] and _name(part)[1] == _name(kept)[1]
    if all(contains(*side) for side in sides):
        return f"its text is also in {kept.source.file}"
    if is_processed or all(is_version_of(*side) for side in sides):
        return f"it is a processed copy of {kept.source.file}"
    if (
        part.source.pair
        and not same_language(part.source.pair[0], draft.languages[0])
        and kept.source.pair == part.source.pair[::-1]
    ):
        return "it is for the other direction"
    if (
        _has_outputs(part)
        and not _has_outputs(kept)
        and _size(draft, part.source) == _size(draft, kept.source)
    ):
        return f"{kept.source.file} holds the test set"  # a decoder's log repeats it, tokenised
    is_deeper = part.source.folders and not (part.source.loose or kept.source.folders or kept.doubts)
    return (
        "it is in a subfolder"
        if is_deeper and not (kept.source.split == "test" and is_version_of(*sides[0]))
        else ""
    )


def _without_repeats(draft: Draft, parts: list[Part]) -> list[Part]:
    """Return the parts that do not repeat a plainer one, the plainest first."""

    def plainness(part: Part) -> tuple[object, ...]:
        degree, name = _name(part)
        is_turned = part.source.pair and not same_language(part.source.pair[0], draft.languages[0])
        return (
            bool(part.doubts),
            bool(is_turned),
            degree,
            _has_outputs(part),
            len(name),
            -_size(draft, part.source),
        )

    kept: list[Part] = []
    for part in sorted(parts, key=plainness) if len(parts) > 1 else parts:
        if why := next(filter(None, (_why_repeated(draft, part, other) for other in kept)), ""):
            draft.leave([part.source, part.target], why)
        else:
            kept.append(part)
    return kept


def _belong_together(draft: Draft, parts: list[Part], split: str) -> bool:
    sources = [part.source for part in parts]
    if split != "test" and all(text.loose or text.given for text in sources):
        return True
    if len({(text.folders, text.series, text.sheet) for text in sources}) > 1 or not sources[0].series:
        return False
    # Test files of one size may be versions of one test set, or outputs in both directions.
    return split != "test" or not any(
        is_version_of(draft.cells(a), draft.cells(b))
        or (_size(draft, a) == _size(draft, b) and not (a.extra and b.extra))
        for a, b in combinations(sources, 2)
    )


def _place(draft: Draft, parts: list[Part], split: str) -> None:
    is_stated = all(
        part.source.given and part.source.loose and (part.source.is_stated or not part.source.sheet)
        for part in parts
    )
    kept = parts if is_stated else _without_repeats(draft, parts)
    if len(kept) > 1 and not is_stated and not _belong_together(draft, kept, split):
        best = kept[0]
        if split == "test":
            guess = f"{best.source.role.shown} with {best.target.role.shown}."
            draft.questions.append(question("Which is the test set: {}?", [p.target for p in kept], guess))
            for part in kept[1:]:
                is_run = is_version_of(draft.cells(best.source), draft.cells(part.source))
                draft.leave([part.source] if is_run else part.members, "another test set is used")
            kept = [best]
        else:
            draft.questions.append(
                question(f"Are these all parts of {split}: {{}}?", [p.source for p in kept], "Yes.")
            )
    for part in sorted(kept, key=parts.index):
        draft.questions += part.doubts
        draft.take(part.source, "source", split, GUESSED if part.doubts else "")
        draft.take(part.target, "target", split, GUESSED if part.doubts else "")
        for text in part.members if split != "test" and part.source.table else ():
            draft.leave(
                [text], f"it is neither side of {split}", "" if text.kind in ("notes", "labels") else "info"
            )


def _likely_tests(draft: Draft, parts: list[Part]) -> list[Part]:
    """Of parts that name no split, return those with something to score, or else those named `source`."""
    sides = {text for part in parts for text in (part.source, part.target)}
    others = [
        text for text in draft.open if text not in sides and text.kind not in ("labels", "notes", "scores")
    ]
    others = [text for text in others if text.split in ("", "test") and draft.side_of(text) == "target"]
    sizes = {_size(draft, text) for text in others if not text.table or text.kind == "system"}
    scored = [
        p
        for p in parts
        if _size(draft, p.source) in sizes or (p.source.table and set(p.members) & set(others))
    ]
    if likely := scored or [
        p for p in parts if not (p.source.table or p.source.extra) or p.target.kind == "reference"
    ]:
        return likely
    if len(parts) > 1 or any(text.split == "train" for text in draft.texts):
        parts = sorted(parts, key=lambda part: _size(draft, part.source))[:1]
        for part in parts:
            part.doubts.append(question("No file is named test. Is {} the test set?", [part.source], "Yes."))
    return parts


def _place_unpaired_test(draft: Draft, texts: list[Text]) -> None:
    """Find a test set whose sides are not named alike, or that lacks its source or its reference."""
    sources, targets = on_each_side(draft, texts, draft.questions)
    source, doubtful = choose_source(draft, [text for text in sources if text.split or text.kind], [])
    if source and not draft.test_roles():
        draft.take(source, "source", "test")
        if doubtful:
            draft.questions.append(question("Which is the source: {}?", doubtful, f"{source.role.shown}."))
    is_stated = source and source.is_stated
    if targets := [
        t
        for t in targets
        if t.is_stated or (not is_stated and (t.kind or t.split or (source and t.language)))
    ]:
        target, doubtful = choose_target(draft, source, targets, texts)
        draft.take(target, "target", "test", GUESSED if doubtful else "")
        if doubtful:
            draft.questions.append(question("Which is the reference: {}?", doubtful, f"{target.role.shown}."))
    elif source and not is_stated and (outputs := [text for text in texts if text.kind == "system"]):
        asked = f"Which is the reference for {source.role.shown}? There is only {{}}."
        draft.questions.append(question(asked, outputs, "There is no reference, so nothing is scored."))


def _unnamed_memories(draft: Draft, parts: list[Part], has_train: bool) -> list[Part]:
    """Parallel text that names no split is training data, unless it is about the test set."""
    test = draft.test_cells("source")
    memories = []
    for part in parts:
        source, file = part.source, part.source.table or part.source
        is_stray = not source.loose and (
            has_train or part.doubts or any(len(t.folders) < len(source.folders) for t in draft.test)
        )
        is_as_long = bool(test) and _size(draft, source) == filled_length(test)
        if (
            source.is_placed
            or part.target.is_placed
            or (is_as_long and (_has_outputs(part) or contains(test, draft.cells(source))))
            or (is_as_long and is_stray and not words.CORPUS_WORDS.intersection(file.extra))
        ):
            continue
        if is_stray:
            draft.leave(
                part.members, "its name does not tell its split", "info" if source.folders else "warning"
            )
            continue
        if is_as_long and not source.table and not words.CORPUS_WORDS.intersection(file.extra):
            part.doubts.append(
                question("Are {} training data, and not outputs?", [source, part.target], "Yes.")
            )
        elif test and contains(draft.cells(source), test):
            part.doubts.append(
                question("{} holds the test set too. Is it the training data?", [source], "Yes.")
            )
        memories.append(part)
    return memories


def _report_halves(draft: Draft) -> None:
    """What is named for a split and has no partner would silently shrink that split."""
    emptied = {role.file.rpartition(".")[0] for role in draft.roles if role.why == EMPTY}
    for text in draft.open:
        side, is_test = draft.side_of(text), text.split == "test"
        if (
            not text.split
            or not text.could_be_side
            or (is_test and draft.test_roles() and not (text.is_stated and text.kind != "reference"))
        ):
            continue
        if text.table:
            members = [other for other in draft.texts if other.group == text.group]
            held = {
                draft.side_of(other)
                for other in members
                if other.could_be_side and (other.kind or other.language)
            }
            missing = [
                draft.languages[at] for at, side in enumerate(("source", "target")) if side not in held
            ]
            error = draft.inputs.sheet(text.role).unclear(
                text.role.place, f"yields no pairs: it has no text in {' or '.join(missing)}"
            )
            is_one_of_several = text.sheet and any(
                role.file == text.file and role.kind for role in draft.roles
            )
            draft.leave(members, str(error), "info" if is_one_of_several else text.concern)
        elif text.is_stated or (side and (text.kind or text.language) and (text.series or not text.extra)):
            is_spare = (
                text.folders
                or text.file.rpartition(".")[0] in emptied
                or not all(map(str.isdecimal, text.extra))
            )
            why = f"{text.file} has no {draft.languages[side == 'source']} file to go with it."
            draft.leave([text], why, "warning" if is_spare and not text.is_stated else "error")


def place_splits(draft: Draft) -> None:
    named = {text.split for text in draft.texts if text.could_be_side and draft.side_of(text) == "source"}
    stated = {text.split for text in draft.texts if text.given} - {""}
    for text in draft.open:
        if text.split == "devtest" and "test" in named:
            draft.leave([text], "there is a test set beside it")
        text.split = "test" if text.split == "devtest" else text.split
        if (
            text.split in stated
            and text.could_be_side
            and not text.given
            and not (text.loose and text.split != "test")
        ):
            if text.split != "test" or not (text.extra or text.table):
                draft.leave([text], f"other files were named as {text.split}")

    parts = find_parts(draft)
    by_split = {
        split: [p for p in parts if p.source.split == split]
        for split in ("test", "dev", "train", ONLY_PAIRS, "")
    }
    if "test" in stated:
        by_split["test"] = [part for part in by_split["test"] if part.source.given]
    elif not (by_split["test"] or named & {"test", "devtest"} or draft.test_roles()):
        by_split["test"] = _likely_tests(draft, by_split[""])
    for split in "test", "dev", ONLY_PAIRS:
        _place(draft, by_split[split], split)
    if not draft.test_roles("target"):
        paired = {text for part in parts for text in part.members}
        _place_unpaired_test(draft, [t for t in draft.open if t.split in ("", "test") and t not in paired])
    _place(
        draft, by_split["train"] + _unnamed_memories(draft, by_split[""], bool(by_split["train"])), "train"
    )
    _report_halves(draft)
