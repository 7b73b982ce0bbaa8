"""The list of a study's files with their roles, and its languages. Both can always be changed."""

import html
from dataclasses import replace
from pathlib import PurePosixPath

import streamlit as st

from tmcore.cache import key_of
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import counted, listed
from tmcore.corpus.plan import STATED, Role
from tmcore.dashboard.data import changes
from tmcore.dashboard.data.changes import edit
from tmcore.dashboard.widgets import text
from tmcore.errors import InputError
from tmcore.workspace.editing import Editor
from tmcore.workspace.recipe import Loaded, removable_parts
from tmcore.workspace.stored_study import StoredStudy

Choice = tuple[str, str, bool]  # a role's kind, split and reverse

_SPLIT_CHOICES: dict[Choice, str] = {
    ("source", "train", False): "Train source",
    ("target", "train", False): "Train target",
    ("source", "dev", False): "Dev source",
    ("target", "dev", False): "Dev target",
    ("source", "test", False): "Test source",
    ("target", "test", False): "Test reference",
}
_OTHER_CHOICES: dict[Choice, str] = {
    ("reference", "", False): "Further reference",
    ("system", "", False): "System output",
    ("labels", "", False): "Labels",
    ("scores", "", False): "Your own scores",
    ("", "", False): "Left out",
}
_REVERSE_CHOICES: dict[Choice, str] = {
    ("system", "", True): "Output after a swap",
    ("reference", "", True): "Reference after a swap",
    ("scores", "", True): "Scores after a swap",
}
_ALL_CHOICES = _SPLIT_CHOICES | _OTHER_CHOICES | _REVERSE_CHOICES
_NAMED_KINDS = ("system", "labels", "scores")
_ROWS_PER_PAGE, _ROWS_WITHOUT_SCROLLING = 40, 12
_SCROLLING_HEIGHT = 470  # pixels. It cuts through a row, which shows that there are more.
_PREVIEW_BYTES = 1024**2  # a larger file is not read just to show that it is left out
_ONE_LINE = "overflow:hidden;white-space:nowrap;text-overflow:ellipsis"


def described(role: Role) -> str:
    """Name a role as the list does, with its name."""
    label = _ALL_CHOICES.get((role.kind, role.split, role.reverse), role.label)
    return f"{label} “{role.name}”" if role.kind in _NAMED_KINDS else label


def _undo(study: StoredStudy) -> None:
    with changes.reporting():
        study.undo()


def show_undo(study: StoredStudy) -> None:
    if study.record.previous:
        st.button("Undo", on_click=_undo, args=[study], help="Take back the last change to the files.")


def show_languages(study: StoredStudy, loaded: Loaded) -> None:
    plan = loaded.plan
    now = [plan.source_lang, plan.target_lang]
    keys = [f"{side} language {study.id} {now}" for side in ("source", "target")]

    def changed() -> None:
        source, target = (st.session_state[key] for key in keys)
        if source == target:  # one side was set to the other's language
            edit(study, Editor.swap)
        elif source and target:
            edit(study, Editor.set_languages, source, target)
        if source and target:  # so that the boxes show what holds, also after a refusal
            for key in keys:
                del st.session_state[key]

    offered = list(dict.fromkeys(filter(None, [*now, *plan.languages])))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label, key, language in zip(("Source language", "Target language"), keys, now, strict=True):
            st.selectbox(
                label,
                offered,
                offered.index(language) if language else None,
                key=key,
                on_change=changed,
                accept_new_options=True,
                disabled=loaded.saved is not None,
                width=180,
                help="Choose, or type a code such as zh. The target language sets BLEU's tokeniser.",
            )
        st.button(
            "Swap direction",
            on_click=edit,
            args=[study, Editor.swap],
            help="Outputs in the other language are set aside until you swap back.",
        )
        show_undo(study)


def show_score_directions(study: StoredStudy, loaded: Loaded) -> None:
    """Ask which way the user's own scores point, and let them change the answer later."""
    asked = {question.metric: question for question in loaded.plan.questions if question.about == "scores"}
    directions = loaded.corpus.lower_is_better if loaded.corpus else {}
    for metric, lower in (directions | dict.fromkeys(asked)).items():
        if metric in asked:
            st.info(f"{text(asked[metric].text)} **Best guess:** {text(asked[metric].guess)}")
        with st.container(horizontal=True):
            for word, is_lower in ("Higher", False), ("Lower", True):
                st.button(
                    f"{word} {text(metric)} is better",
                    on_click=edit,
                    args=[study, Editor.set_score_direction, metric, is_lower],
                    icon=":material/check:" if lower is is_lower else None,
                )


def _preview(inputs: Inputs, role: Role) -> str:
    if role.file not in inputs.files or not (role.kind or inputs.files[role.file].size < _PREVIEW_BYTES):
        return ""
    try:
        cells = inputs.sheet(role).columns.get(role.column, [])
    except InputError:
        return ""
    first = next(filter(None, cells), "")[:120]
    return f"{counted(len(cells), 'row' if role.column else 'line')}: <bdi>{html.escape(first)}</bdi>"


def _describe(name: str, detail: str, why: str = "") -> None:
    """Show a name over one line of detail, which is HTML."""
    st.html(
        f'<div style="overflow-wrap:anywhere;font-weight:600">{html.escape(name)}</div>'
        f'<div title="{html.escape(why)}" style="{_ONE_LINE};font-size:.8rem;opacity:.75">{detail}</div>',
    )


def _remove_button(study: StoredStudy, name: str) -> None:
    key = f"remove {name}"
    st.form_submit_button(
        "Remove", key=key, on_click=edit, args=[study, Editor.remove_files, [name]], width=90
    )


def _role_row(role: Role, inputs: Inputs, choices: dict[Choice, str], key: str) -> None:
    preview = _preview(inputs, role)
    is_explained = not role.kind and role.why and role.why != STATED
    _describe(role.shown, f"{html.escape(role.why)} · {preview}" if is_explained else preview, role.why)
    choice = (role.kind, role.split, role.reverse)
    offered = list(dict.fromkeys([*choices, choice]))
    st.selectbox(
        f"Role of {text(role.shown)}",
        offered,
        offered.index(choice),
        lambda each: _ALL_CHOICES.get(each, role.label),
        key=f"role {key}",
        label_visibility="collapsed",
        width=190,
    )
    if role.split:
        st.space(200)
        return
    st.text_input(
        f"Name of {text(role.shown)}",
        role.name if role.kind in _NAMED_KINDS else "",
        key=f"name {key}",
        label_visibility="collapsed",
        width=200,
    )


def _apply(study: StoredStudy, roles: list[Role], version: str) -> None:
    """Send only what was changed, so that the changes of another tab stay."""
    changed = []
    for at, role in enumerate(roles):
        if f"role {version} {at}" in st.session_state:
            kind, split, reverse = st.session_state[f"role {version} {at}"]
            name = st.session_state.get(f"name {version} {at}", "").strip() or role.name
            if kind in _NAMED_KINDS and not name:
                name = role.column or PurePosixPath(role.file).stem
            if (chosen := replace(role, kind=kind, split=split, reverse=reverse, name=name)) != role:
                changed.append(chosen)
    edit(study, Editor.set_roles, changed)


def _shown_rows(count: int) -> range:
    starts = range(0, count, _ROWS_PER_PAGE)
    if len(starts) < 2:
        return range(count)
    pages = {start: range(start, min(start + _ROWS_PER_PAGE, count)) for start in starts}
    labels = {start: f"{rows[0] + 1} to {rows[-1] + 1} of {count}" for start, rows in pages.items()}
    return pages[st.selectbox("Rows", labels, format_func=labels.__getitem__, key=f"rows {count}", width=220)]


def show_roles(study: StoredStudy, editor: Editor) -> None:
    loaded, recipe = editor.loaded, editor.recipe
    offered = editor.offered()
    # What is in use comes first, so that a folder of many other files does not bury it.
    roles = sorted(
        offered.plan.roles, key=lambda role: (role.file not in recipe.waiting, not role.kind, not role.split)
    )
    version = key_of(study.id, roles)[:12]
    choices = _OTHER_CHOICES if loaded.saved else _SPLIT_CHOICES | _OTHER_CHOICES
    rows = _shown_rows(len(roles))
    parts = removable_parts(loaded.saved) if loaded.saved else []
    parts = [name for name in parts if name not in recipe.removed]
    with st.form(f"roles {version}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Files and their roles** ({len(parts) + len(roles):,})", width="stretch")
            st.form_submit_button(
                "Apply roles",
                on_click=_apply,
                args=[study, roles, version],
                disabled=not roles,
            )
        is_long = len(parts) + len(rows) > _ROWS_WITHOUT_SCROLLING
        with st.container(height=_SCROLLING_HEIGHT if is_long else "content", border=False, gap="xsmall"):
            for name in parts:
                with st.container(horizontal=True, vertical_alignment="center"):
                    _describe(name, "from the saved study")
                    _remove_button(study, name)
            with_button: set[str] = set()
            for at in rows:
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    _role_row(roles[at], offered.inputs, choices, f"{version} {at}")
                    if roles[at].file in with_button:
                        st.space(90)
                    else:
                        _remove_button(study, roles[at].file)
                        with_button.add(roles[at].file)
        st.caption("Systems and labels take a name. Name your own scores METRIC/SYSTEM, such as comet/nllb.")
    if removed := [name for name in recipe.removed if name not in recipe.added]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(text(f"Removed from this study: {listed(removed, 6)}"), width="content")
            st.button("Put back", on_click=edit, args=[study, Editor.put_back], type="tertiary")
