"""Finds the source and the target within a table, or among files that are named alike."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from tmcore.corpus import vocabulary as words
from tmcore.corpus.plan import SPLITS, Question
from tmcore.corpus.roles.texts import Draft, Text, question
from tmcore.corpus.segments import follow_in_length
from tmcore.languages import distinct_tags, same_language, same_tag

Choice = tuple[Text, list[Text]]  # the likeliest text, and those to ask about unless it is certain

# How a name may point to the reference, the surest way first, each with the names that cast doubt on it.
_RIVALS = {
    "reference": {"reference", "revised reference"},
    "human": {"human", "target", "postedit"},
    "target": {"target", "postedit", "revised", "revised reference"},
    "postedit": {"postedit", "revised", "unexplained"},
    "language": {"language", "revised", "revised reference"},
    "translation": {"translation", "revised", "revised reference", "unexplained"},
}
_REVISIONS = ("postedit", "revised reference", "revised")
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
    return [
        t for t in draft.open if t.given and t.loose and t.split == split and not (t.table or t.is_stated)
    ]


def _pair_stated_files(draft: Draft) -> None:
    """Their order tells source from target, unless their languages do."""
    for halves in (unassigned_halves(draft, split) for split in SPLITS):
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
    if set(text.extra).difference(source.extra if source else text.extra if text.kind == "reference" else ()):
        if {words.KINDS.get(word) for word in words.words(text.name)} & {"revised", "postedit"}:
            return "revised reference" if text.kind == "reference" else "revised"
        return "revised" if text.kind in ("reference", "human") else "unexplained"
    if source and not text.kind and set(text.folders) - set(source.folders):  # it may be a system's folder
        return "unexplained"
    if text.kind == "postedit" and translations > 2:  # it may be one of several drafts
        return "revised"
    if text.kind in _CLAIMS:
        return text.kind
    is_turned = text.kind == "source" and text.likely_language  # `de-en/test.src`, from en into de
    return "language" if text.language or is_turned else "unexplained"


def choose_target(source: Text | None, texts: list[Text], members: list[Text]) -> Choice:
    translations = sum(t is not source and t.kind not in ("source", "labels", "notes") for t in members)
    claims = {text: _claim(text, source, translations) for text in texts}

    def rank(text: Text) -> tuple[object, ...]:
        is_further = text.number not in words.FIRST_NUMBERS or (text.role_folder and not text.number)
        is_vague = claims[text] == "unexplained"
        return not text.is_stated, is_vague, bool(is_further), _CLAIMS.index(claims[text]), text.number

    best, *others = sorted(texts, key=rank)
    if best.is_stated or claims[best] not in _RIVALS:
        return best, [] if best.is_stated else [best, *others]
    is_bare = (
        source and source.language and not source.kind
    )  # test.de mirrors test.en, whatever else is there
    doubting = _RIVALS[claims[best]] | ({"language"} if is_bare else set())
    rivals = [t for t in others if claims[t] in doubting and t.number <= best.number and not t.role_folder]
    rivals = [text for text in rivals if text.cells != best.cells]
    revisions = [text for text in rivals if claims[text] in _REVISIONS]
    return (revisions or [best])[0], [best, *rivals] if rivals else []


def choose_source(texts: list[Text], others: list[Text]) -> Choice | None:
    """`texts` are named like a source. Without any, it may be one of the `others`."""
    unnamed = [text for text in others if text.table and not (text.kind or text.language)]
    bare = [text for text in unnamed if words.TEXT_WORDS.issuperset(words.tokens(text.column))]
    if not texts:  # `text` is the source, unless it follows a column that could be
        return (unnamed[0], [] if bare == unnamed[:1] else unnamed) if unnamed else None
    ranks = {t: (not t.is_stated, len(t.extra), len(t.folders), t.kind not in ("", "source")) for t in texts}
    # Beside `English` and `German`, or `Text` and `Translation`, `Source` may tell where a sentence is from.
    by_language = any(text.language and not text.kind for text in others)
    best = min(texts, key=lambda text: (ranks[text], bool(text.kind) == by_language))
    named = [text for text in others if text.kind in _CLAIMS and not (best.is_stated or best.language)]
    if bare and named and not follow_in_length(best.cells, named[0].cells):
        return bare[0], [best, bare[0]]
    rivals = [
        text for text in texts if text is not best and ranks[text] == ranks[best] and text.cells != best.cells
    ]
    is_explained = not (best.table and best.extra) or any(text.extra == best.extra for text in others)
    return best, [] if best.is_stated or (is_explained and not rivals) else [best, *rivals]


def on_side(draft: Draft, members: list[Text], side: str, doubts: list[Question]) -> list[Text]:
    """Return the candidates for source or target. `fr` is taken before `fr-CA`."""
    language = draft.languages[side == "target"]
    texts = [text for text in members if text.could_be_side and draft.side_of(text) == side]
    tags = distinct_tags(text.language for text in texts if not text.is_stated)
    tags = [tag for tag in tags if same_tag(tag, language)] or tags
    if len(tags) > 1 and same_language(tags[0], language):
        asked = f"{texts[0].file}: Which kind of {language} is the {side} language: {', '.join(tags)}?"
        doubts.append(Question(asked, f"{tags[0]}.", files=(texts[0].file,)))
    return [text for text in texts if text.is_stated or not text.language or same_tag(text.language, tags[0])]


def _part(draft: Draft, members: list[Text]) -> Part | None:
    doubts: list[Question] = []
    sources, targets = (on_side(draft, members, side, doubts) for side in ("source", "target"))
    source, other_sources = choose_source(sources, targets) or (None, [])
    if not source or not (targets := [text for text in targets if text is not source]):
        return None
    target, other_targets = choose_target(source, targets, members)
    names = (source.column, target.column) if source.table else (source, target)
    guess = "{} is the source, and {} its translation.".format(*names)
    is_turned = (
        source.table and source.kind == "target" and not (source.language or source.column.isdecimal())
    )
    if other_sources or is_turned:
        doubts.append(question("Which is the source: {}?", other_sources or [source, target], guess))
    elif other_targets and (len(targets) > 1 or source.split in ("", "test")):
        doubts.append(question("Which is the reference: {}?", other_targets, guess))
    return Part(source, target, members, doubts)


def find_parts(draft: Draft) -> list[Part]:
    _pair_stated_files(draft)
    groups = defaultdict(list)
    for text in draft.open:
        groups[text.group].append(text)
    return [part for members in groups.values() if (part := _part(draft, members))]
