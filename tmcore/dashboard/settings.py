"""The sidebar form for a study's settings."""

from typing import Any

import streamlit as st

from tmcore.analysis.settings import SETTINGS, Settings
from tmcore.dashboard import state
from tmcore.dashboard.widgets import showing_errors, text, unfolded
from tmcore.declared import Setting
from tmcore.study import Study

_RESETS = "settings resets"
# The matcher and its threshold are changed most often, so they lead the form.
_IN_ORDER = sorted(SETTINGS.values(), key=lambda setting: setting.name not in ("match", "threshold"))


def _field(setting: Setting, value: Any, key: str) -> Any:
    label = (
        setting.label if setting.label.startswith("chrF") else setting.label[0].upper() + setting.label[1:]
    )
    # With its value in its key, a field is made anew when another tab changes that setting.
    shared: dict[str, Any] = {"help": setting.help, "key": f"{key} {setting.name} {value}"}
    if setting.kind is bool:
        return st.checkbox(label, value, **shared)
    if setting.choices:
        options = [None, *setting.choices] if setting.default is None else list(setting.choices)
        return st.selectbox(label, options, options.index(value), setting.choice_label, **shared)
    if setting.range:
        low, high = map(setting.kind, setting.range)
        value = None if value is None else setting.kind(value)
        return st.number_input(label, low, high, value, setting.kind(1), placeholder=setting.unset, **shared)
    return st.text_input(label, value or "", placeholder=setting.unset, **shared).strip() or None


def _described(setting: Setting, value: object) -> str:
    if setting.kind is bool:
        return f"{setting.label} {'on' if value else 'off'}"
    return f"{setting.label} {value}"


def settings_form(study: Study) -> None:
    now = vars(study.settings)
    changed = [_described(each, now[name]) for name, each in SETTINGS.items() if now[name] != each.default]
    with st.container():
        if changed:
            st.caption(text(f"Changed settings: {', '.join(changed)}"))
    # A new key gives new fields, which is the only way to drop what was typed but not applied.
    key = f"settings {state.shown_name()} {st.session_state.setdefault(_RESETS, 0)}"
    if not (fold := unfolded("Settings", "settings")):  # its fields would slow down every click
        return
    with fold, st.form(key, border=False):
        buttons = st.container(horizontal=True)
        typed = {setting.name: _field(setting, now[setting.name], key) for setting in _IN_ORDER}
        changes = {name: value for name, value in typed.items() if value != now[name]}
        if buttons.form_submit_button("Apply", type="primary"):
            with showing_errors():
                state.check_model(changes.get("bertscore_model"))
                state.change_settings(**changes)
                st.rerun()
        if buttons.form_submit_button("Reset"):
            st.session_state[_RESETS] += 1
            state.change_settings(**vars(Settings()))
            st.rerun()
