"""Finds the source and the target within a table, or among files that are named alike."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from tmcore.corpus import vocabulary as words
from tmcore.corpus.plan import ONLY_PAIRS, Question
from tmcore.corpus.roles.texts import Draft, Text, question
from tmcore.languages import distinct_tags, same_language, same_tag

# How a name may point to the reference, the surest way first, each with the names that cast doubt on it.
_RIVALS = {
    "reference": {"reference", "revised reference"},
    "human": {"human", "target", "postedit"},
    "target": {"target", "postedit", "revised", "revised reference"},
    "postedit": {"postedit", "revised", "unexplained"},
    "language": {"language", "revised", "revised reference"},
    "translation": {"translation", "revised", "revised reference", "unexplained"},
}
_CLAIMS = [*_RIVALS, "revised reference", "revised", "unexplained"]


@dataclass(eq=False)
class Part:
    """A source and its target. A split is made of one or more parts."""

    source: Text
    target: Text
    members: list[Text]
    doubts: list[Question]  # asked only if this part is used


def unassigned_halves(draft: Draft, split: str) -> list[Text]:
    """Return the files that were given for a split one by one, without saying which side each is."""
    named = [text for text in draft.open if text.given and text.loose and text.split == split]
    return [text for text in named if not text.table and not text.is_stated]


def _pair_stated_files(draft: Draft) -> None:
    """Their order tells source from target, unless their languages do."""
    for split in "train", "dev", "test", ONLY_PAIRS:
        halves = unassigned_halves(draft, split)
        sides = [draft.side_of(text) if text.language else "" for text in halves]
        if set(sides) != {"source", "target"}:
            sides = ["target" if at % 2 else "source" for at in range(len(halves))]
        for text, side in zip(halves, sides, strict=True):
            text.kind, text.is_stated = side, True
    seen: Counter[tuple[str, str]] = Counter()
    for text in draft.open:
        if text.is_stated and text.kind in ("source", "target") and not text.table:
            text.group = f"stated {text.split} {seen[text.split, text.kind]}"
            seen[text.split, text.kind] += 1


def _claim(text: Text, source: Text | None, translations: int) -> str:
    """Tell how the text's name points to the reference."""
    if text.is_stated or text.role_folder:
        return "reference"
    if not set(text.extra) <= set(source.extra if source else text.extra if text.kind == "reference" else ()):
        kinds = {words.KINDS.get(word) for word in words.words(text.name)}
        if kinds & {"revised", "postedit"}:
            return "revised reference" if text.kind == "reference" else "revised"
        return "revised" if text.kind in ("reference", "human") else "unexplained"
    if text.kind == "postedit" and translations > 2:  # it may be one of several drafts
        return "revised"
    return text.kind if text.kind in _CLAIMS else "language" if text.language else "unexplained"


def choose_target(
    draft: Draft, source: Text | None, texts: list[Text], members: list[Text]
) -> tuple[Text, list[Text]]:
    """Return the likeliest target, and the texts to ask about unless it is certain."""
    translations = sum(
        text.kind not in ("source", "labels", "notes") for text in members if text is not source
    )
    claims = {text: _claim(text, source, translations) for text in texts}

    def rank(text: Text) -> tuple[object, ...]:
        is_further = text.number not in ("", "00", "01", "0a") and claims[text] != "unexplained"
        is_vague = claims[text] == "unexplained"
        return not text.is_stated, is_vague, is_further, _CLAIMS.index(claims[text]), text.number

    best, *others = sorted(texts, key=rank)
    if best.is_stated:
        return best, []
    if claims[best] not in _RIVALS:
        return best, [best, *others]
    # `test.de` mirrors `test.en`, whatever lies beside it.
    doubting = _RIVALS[claims[best]] | (
        {"language"} if source and not source.kind and source.language else set()
    )
    rivals = [text for text in others if claims[text] in doubting and text.number <= best.number]
    rivals = [text for text in rivals if draft.cells(text) != draft.cells(best)]
    revisions = [text for text in rivals if claims[text].startswith("revised")]
    return (revisions or [best])[0], [best, *rivals] if rivals else []


def choose_source(draft: Draft, texts: list[Text], others: list[Text]) -> tuple[Text | None, list[Text]]:
    """Return the likeliest source, if any, and the texts to ask about unless it is certain."""
    if not texts:
        unnamed = [text for text in others if text.table and not (text.kind or text.language)]
        bare = [text for text in unnamed if not text.extra]  # such as `text`
        return (bare[0], []) if len(bare) == 1 else (next(iter(unnamed), None), unnamed)

    def rank(text: Text) -> tuple[object, ...]:
        return not text.is_stated, len(text.extra), len(text.folders), text.kind != "source"

    best = min(texts, key=rank)
    rivals = [
        t for t in texts if t is not best and rank(t) == rank(best) and draft.cells(t) != draft.cells(best)
    ]
    is_explained = not (best.table and best.extra) or any(text.extra == best.extra for text in others)
    return best, [] if best.is_stated or (is_explained and not rivals) else [best, *rivals]


def on_each_side(draft: Draft, members: list[Text], doubts: list[Question]) -> list[list[Text]]:
    """Return the candidates for source and for target. `fr` is taken before `fr-CA`."""
    found = []
    for side, language in zip(("source", "target"), draft.languages, strict=True):
        texts = [text for text in members if text.could_be_side and draft.side_of(text) == side]
        tags = distinct_tags(text.language for text in texts if not text.is_stated)
        tags = [tag for tag in tags if same_tag(tag, language)] or tags
        if len(tags) > 1 and same_language(tags[0], language):
            asked = (
                f"{texts[0].file} has several kinds of {language}: {', '.join(tags)}. Choose with -s or -t."
            )
            doubts.append(Question(asked, f"{tags[0]}.", files=(texts[0].file,)))
        found.append([t for t in texts if t.is_stated or not t.language or same_tag(t.language, tags[0])])
    return found


def _part(draft: Draft, members: list[Text]) -> Part | None:
    doubts: list[Question] = []
    sources, targets = on_each_side(draft, members, doubts)
    source, other_sources = choose_source(draft, sources, targets)
    if not source or not (targets := [text for text in targets if text is not source]):
        return None
    target, other_targets = choose_target(draft, source, targets, members)
    guess = f"{source.role.shown} is the source, and {target.role.shown} its translation."
    is_turned = (
        source.table and source.kind == "target" and not (source.language or source.column.isdecimal())
    )
    if other_sources or is_turned:
        doubts.append(question("Which is the source: {}?", other_sources or [source, target], guess))
    elif other_targets and not (len(targets) == 1 and source.split in ("train", "dev", ONLY_PAIRS)):
        doubts.append(question("Which is the reference: {}?", other_targets, guess))
    return Part(source, target, members, doubts)


def find_parts(draft: Draft) -> list[Part]:
    _pair_stated_files(draft)
    groups = defaultdict(list)
    for text in draft.open:
        groups[text.group].append(text)
    return [part for members in groups.values() if (part := _part(draft, members))]
