"""Shows what each file and column is taken for, and lets the visitor correct it."""

import html
import re
from dataclasses import replace

import streamlit as st

from tmcore.corpus.plan import Role
from tmcore.dashboard import data_draft
from tmcore.dashboard.data_draft import Draft
from tmcore.dashboard.data_sources import ask_for, version
from tmcore.dashboard.widgets import text

_SIDES = {
    ("source", "train"): "Train source",
    ("target", "train"): "Train target",
    ("source", "dev"): "Dev source",
    ("target", "dev"): "Dev target",
    ("source", "test"): "Test source",
    ("target", "test"): "Test reference",
}
_OTHERS = {
    ("system", ""): "System output",
    ("reference", ""): "Further reference",
    ("labels", ""): "Labels",
    ("scores", ""): "Your own scores",
    ("", ""): "Not used",
}
_ONE_LINE = "overflow:hidden;white-space:nowrap;text-overflow:ellipsis"
_MAX_ROWS = 200
_COMMAND_LINE_ADVICE = re.compile(r"(Choose|Check|Name) [^:]*? -[st-][^.]*\.")


def show_problem(draft: Draft) -> None:
    if draft.plan.source_lang:
        st.error(text(_COMMAND_LINE_ADVICE.sub("Set the roles below.", draft.problem)))
    else:
        st.info(text(_COMMAND_LINE_ADVICE.sub("Choose the languages below.", draft.problem)))


def show_languages(draft: Draft) -> None:
    plan, keys = draft.plan, [f"{side} language {version()}" for side in ("source", "target")]
    now = [plan.source_lang, plan.target_lang]

    def changed() -> None:
        source, target = (st.session_state[key] for key in keys)
        if source and source == target and plan.roles:
            ask_for(data_draft.swapped, draft)
        elif source and target:
            ask_for(data_draft.with_languages, draft, source, target)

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
                disabled=draft.base is not None,
                width=220,
                help="Choose, or type a code such as zh. The target language sets BLEU's tokeniser.",
            )
        corpus = draft.corpus
        st.button(
            "Swap direction",
            on_click=ask_for,
            args=[data_draft.swapped, draft],
            disabled=not (draft.reverse or (corpus and len(corpus.splits) > 1)),
            help="Outputs in the other language are left out until you swap back.",
        )


def _role_row(role: Role, preview: str, labels: dict[tuple[str, str], str], key: str) -> Role:
    about, use, name = st.columns([3, 1.2, 1.2], vertical_alignment="center")
    detail = f"Not used: {role.reason}" if role.reason and role.concern != "error" else preview
    about.html(
        f'<div style="{_ONE_LINE}"><b>{html.escape(role.shown)}</b>'
        f'<br><small dir="auto" style="opacity:.7">{html.escape(detail)}</small></div>'
    )
    kind, split = use.selectbox(
        f"Role of {text(role.shown)}",
        labels,
        list(labels).index((role.kind, role.split)),
        labels.__getitem__,
        key=f"role {key}",
        label_visibility="collapsed",
    )
    typed = name.text_input(
        f"Name of {text(role.shown)}",
        role.name if role.kind in ("system", "labels", "scores") else "",
        key=f"name {key}",
        label_visibility="collapsed",
    )
    if kind or role.concern == "error":  # what stopped the guess is now for the visitor to settle
        role = replace(role, reason="", concern="")
    return replace(role, kind=kind, split=split, name=typed.strip() or role.name)


def show_roles(draft: Draft) -> None:
    labels = _OTHERS if draft.base else _SIDES | _OTHERS
    roles = list(draft.plan.roles)
    in_doubt = bool(draft.problem) or draft.corrected or any(f.loose for f in draft.inputs.files.values())
    with st.expander("Files and their roles", in_doubt), st.form(f"roles {version()}", border=False):
        for column, title in zip(st.columns([3, 1.2, 1.2]), ("File", "Role", "Name"), strict=True):
            column.caption(title)
        for at, (role, preview) in enumerate(zip(roles[:_MAX_ROWS], draft.previews, strict=False)):
            roles[at] = _role_row(role, preview, labels, f"{version()} {at}")
        st.caption("Systems and labels take a name. Name your own scores METRIC/SYSTEM, such as comet/nllb.")
        if st.form_submit_button("Apply roles", type="primary"):
            ask_for(data_draft.with_roles, draft, roles)
            st.rerun()
