"""Finds the sides that are named like outputs, or that lie among them."""

from collections import defaultdict

from tmcore.corpus import vocabulary as words
from tmcore.corpus.roles.texts import Draft, Text


def _as_in_training(groups: list[list[Text]]) -> None:
    """Training data has no outputs: its `response` is the target, and so is that of a test set like it."""
    alike = [
        sorted(texts, key=lambda text: text.kind)
        for texts in groups
        if sorted(text.kind for text in texts) == ["source", "system"] and texts[0].split
    ]

    def naming(text: Text) -> set[str]:
        return set(words.words(text.column or text.name)).intersection(words.KINDS)

    trained = [naming(target) for _, target in alike if target.split == "train"]
    for _, target in alike:
        if naming(target) in trained and not target.role_folder:
            target.kind = "target"


def _parallel_corpora(groups: list[list[Text]]) -> None:
    """A direction has outputs in one language only, so `NLLB.de-en.de` with `NLLB.de-en.en` is a corpus."""
    for texts in groups:
        files = [
            t for t in texts if t.kind == "system" and t.pair and not (t.table or t.role_folder or t.split)
        ]
        if len(files) == 2 and {text.language for text in files} == set(files[0].pair):
            files[0].kind = files[1].kind = ""


def _among_outputs(texts: list[Text]) -> None:
    """Where a folder of outputs is all there is, it holds the source and the reference too."""
    named = [text for text in texts if text.could_be_side and (text.split or text.kind or text.language)]
    if any(text.split not in ("train", "dev") for text in named):
        return
    found = [(t, t.kind if t.table else words.kind_in(t.name)) for t in texts if t.role_folder == "system"]
    for text, kind in found:
        if kind in ("source", "target", "reference"):
            text.kind, text.role_folder = kind, ""
            (text.table or text).role_folder = ""


def correct_kinds(draft: Draft) -> None:
    groups = defaultdict(list)
    for text in draft.open:
        if not (text.table or text).is_stated and text.kind not in ("labels", "notes"):
            groups[text.group].append(text)
    _as_in_training(list(groups.values()))
    _parallel_corpora(list(groups.values()))
    if not any(draft.test.values()):
        _among_outputs(draft.open)
