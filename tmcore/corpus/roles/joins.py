"""Makes a split of its parts. Copies are left out, and the rest are joined only where that is certain."""

from itertools import combinations

from tmcore.corpus import vocabulary as words
from tmcore.corpus.plan import GUESSED
from tmcore.corpus.roles.sides import Part
from tmcore.corpus.roles.texts import Draft, Text, question
from tmcore.corpus.segments import contains, is_same_text, is_version_of
from tmcore.languages import same_language


def has_outputs(part: Part) -> bool:
    return any(text.kind == "system" and text.table for text in part.members)


def is_scored(draft: Draft, part: Part) -> bool:
    """Tell whether something lies beside this part that could be an output for it."""
    others = [
        text for text in draft.open if text.split in ("", "test") and text not in (part.source, part.target)
    ]
    others = [
        t for t in others if t.kind not in ("labels", "notes", "scores") and draft.side_of(t) == "target"
    ]
    return any(t.group == part.source.group if t.table else t.size == part.source.size for t in others)


def _is_named_as_output(part: Part) -> bool:
    return bool(part.source.table and part.source.table.kind == "system")


def _holds(whole: Part, part: Part) -> bool:
    return contains(whole.source.cells, part.source.cells) and contains(whole.target.cells, part.target.cells)


def _processing(part: Part) -> tuple[int, list[str]]:
    file = part.source.table or part.source
    return words.processing([*words.tokens(" ".join(file.folders)), *file.extra])


def _why_repeated(part: Part, kept: Part) -> str:
    ours, theirs = kept.source, part.source
    sides = [(ours.cells, theirs.cells), (kept.target.cells, part.target.cells)]
    (our_degree, our_name), (degree, name) = _processing(kept), _processing(part)
    is_turned_copy = contains(ours.cells, part.target.cells) and contains(kept.target.cells, theirs.cells)
    if _holds(kept, part) or is_turned_copy:
        return f"its text is also in {ours.file}"
    if (name == our_name and degree > our_degree) or all(is_version_of(*side) for side in sides):
        return f"it is a processed copy of {ours.file}"
    if ours.pair and ours.pair == theirs.pair[::-1] and name == our_name:
        return "it is for the other direction"
    if has_outputs(part) and not has_outputs(kept) and ours.size == theirs.size:
        return f"{ours.file} holds the test set"  # a decoder's log repeats it, tokenised
    is_rival = ours.split == "test" and is_version_of(*sides[0])
    is_deeper = theirs.folders and not (theirs.loose or ours.folders or kept.doubts)
    return "it is in a subfolder" if is_deeper and not is_rival else ""


def _without_repeats(draft: Draft, parts: list[Part], split: str) -> list[Part]:
    """Return the parts that do not repeat a plainer one, the plainest first."""

    def plainness(part: Part) -> tuple[object, ...]:
        (degree, name), pair = _processing(part), part.source.pair
        is_turned = bool(pair) and not same_language(pair[0], draft.languages[0])
        is_aside = _is_named_as_output(part), bool(part.doubts), is_turned
        is_bare = part.source.column.isdecimal()
        # `raw` yields to a plain name, but not to one that nothing explains.
        return is_aside, max(degree, 1), has_outputs(part), len(name), degree, -part.source.size, is_bare

    kept: list[Part] = []
    for part in sorted(parts, key=plainness):
        if why := next(filter(None, (_why_repeated(part, other) for other in kept)), ""):
            draft.leave([part.source, part.target], why)
        elif inner := next((other for other in kept if _holds(part, other)), None):
            asked = f"Which is the {split} set: {{}}? The second holds the first, and more."
            draft.questions.append(question(asked, [inner.source, part.source], f"{inner.source}."))
            draft.leave([part.source, part.target], f"it holds {inner.source.file} and more")
        elif not (
            _is_named_as_output(part) and any(is_same_text(k.source.cells, part.source.cells) for k in kept)
        ):
            kept.append(part)
    return kept


def _output_files(draft: Draft, parts: list[Part]) -> list[Text]:
    sides = {text for part in parts for text in (part.source, part.target)}
    files = [text for text in draft.open if text not in sides and text.split in ("", "test")]
    named = [t for t in files if t.kind == "system" or (t.language and not (t.kind or t.split))]
    return [text for text in named if not text.table]


def _belong_together(draft: Draft, parts: list[Part], split: str) -> bool:
    sources = [part.source for part in parts]
    is_series = sources[0].series and len({(text.folders, text.series, text.sheet) for text in sources}) == 1
    if split != "test":
        return bool(is_series) or all(text.loose or text.given for text in sources)
    sizes = {text.size for text in _output_files(draft, parts)}
    if sizes.intersection(text.size for text in sources) and sum(text.size for text in sources) not in sizes:
        return False  # the outputs are for one of them
    # Test files of one size may be versions of one test set, or outputs in both directions.
    alike = [(a, b) for a, b in combinations(sources, 2) if a.size == b.size]
    return bool(is_series) and all(
        a.extra and b.extra and not is_version_of(a.cells, b.cells) for a, b in alike
    )


def _ask_for_the_test_set(draft: Draft, parts: list[Part]) -> Part:
    in_outputs = {word for text in _output_files(draft, parts) for word in text.extra}
    best = max(parts, key=lambda p: (is_scored(draft, p), bool(in_outputs.intersection(p.source.extra))))
    guess = f"{best.source} with {best.target}."
    draft.questions.append(question("Which is the test set: {}?", [part.target for part in parts], guess))
    for part in parts:
        is_output = is_version_of(best.source.cells, part.source.cells)
        draft.leave(
            [] if part is best else [part.source] if is_output else part.members, "another test set is used"
        )
    return best


def place_split(draft: Draft, parts: list[Part], split: str) -> None:
    sources = [part.source for part in parts]
    is_settled = len(parts) < 2 or all(t.given and t.loose and (t.is_stated or not t.sheet) for t in sources)
    kept = parts if is_settled else _without_repeats(draft, parts, split)
    if not is_settled and len(kept) > 1 and not _belong_together(draft, kept, split):
        if split == "test":
            kept = [_ask_for_the_test_set(draft, kept)]
        else:
            asked = f"Are these all parts of {split}: {{}}?"
            draft.questions.append(question(asked, [part.source for part in kept], "Yes."))
    for part in sorted(kept, key=parts.index):
        draft.questions += part.doubts
        draft.take(part.source, "source", split, GUESSED if part.doubts else "")
        draft.take(part.target, "target", split, GUESSED if part.doubts else "")
        for text in part.members if split != "test" and part.source.table else ():
            draft.leave(
                [text], f"it is neither side of {split}", "" if text.kind in ("notes", "labels") else "info"
            )
