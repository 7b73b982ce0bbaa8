"""The Data page's way to `tmlens clean`: choose repairs, see what they do, and keep the new study."""

from typing import Any

import streamlit as st

from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.memories import SIDES
from tmcore.cleaning import Cleaned, Spelling, clean, read_spelling
from tmcore.cleaning.spelling import PLACES
from tmcore.corpus.model import counted
from tmcore.corpus.sources import in_memory
from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.study import Study

_ASKED, _CLEANED = "repairs asked for", "cleaned study"
_SHOWN_CHANGES = 1000
_SPELLING_HELP = (
    "A text or CSV file with one rule a line: what to find, a tab, and what to put in its place. "
    "Longer rules go first, and upper case differs from lower."
)


def show_cleaning(study: Study) -> None:
    st.subheader("Mend the data", anchor=False)
    st.caption(
        "Repairs make a new study, and this one stays as it is. You see what they do before you keep it."
    )
    with ui.showing_errors():
        repairs = _choose_repairs(study)
        if st.button("Try the repairs", disabled=not any(repairs.values())):
            st.session_state[_ASKED], st.session_state[_CLEANED] = (study, repairs), None
        if st.session_state.get(_ASKED) != (study, repairs):
            return
        if not st.session_state[_CLEANED]:
            # With the objects that were first asked for, so that a rerun joins the work under way.
            st.session_state[_CLEANED] = run(clean, study, **st.session_state[_ASKED][1])
        _show_cleaned(st.session_state[_CLEANED])


def _choose_repairs(study: Study) -> dict[str, Any]:
    """Return the keywords of `clean`."""
    slipped, splits = run(misaligned, study), study.corpus.splits

    def offer(label: str, help: str, possible: object) -> bool:
        return st.checkbox(label, help=help, disabled=not possible, key=f"{help} {state.shown_name()}")

    left, right = st.columns(2, gap="medium")
    with left:
        repairs: dict[str, Any] = {
            "realign": offer(
                f"Put slipped outputs back on their lines ({len(slipped) or 'none'} found)",
                "A test line that has no output stays empty.",
                slipped,
            ),
            "drop_leaks": offer(
                "Drop the pairs that leak",
                "Takes out of train and dev every pair whose source or target is nearly a test sentence’s.",
                len(splits) > 1,
            ),
            "drop_duplicates": offer(
                "Drop repeated pairs",
                "Keeps one of each pair that train and dev hold more than once.",
                study.tms,
            ),
            "resplit": offer(
                "Split the pairs anew",
                "Deals all pairs into new splits of the same sizes, with no leak. Outputs are left out.",
                len(splits) > 1,
            ),
        }
    with right:
        return repairs | {"spelling": _choose_spelling()}


def _choose_spelling() -> Spelling | None:
    file = st.file_uploader(
        "Apply your spelling table", help=_SPELLING_HELP, key=f"spelling {state.shown_name()}"
    )
    if not file:
        return None
    side = st.radio("To the side", SIDES, 1, horizontal=True)
    places = st.pills("Of", PLACES, selection_mode="multi", default=PLACES)
    return Spelling(read_spelling(in_memory(file.name, file.getvalue())), side, places)


def _show_cleaned(cleaned: Cleaned) -> None:
    st.markdown("\n".join(f"- {ui.text(note)}" for note in cleaned.notes))
    if cleaned.changes.empty:
        return
    with st.container(horizontal=True):
        st.button("Keep as a new study", type="primary", on_click=_keep, args=[cleaned])
        st.download_button("Download its files", cleaned.zipped, "cleaned.zip", on_click="ignore")
    ui.show_table(run(cleaned.summary), "before-and-after")
    if len(scores := run(cleaned.scores)):
        ui.show_table(scores, "scores-before-and-after")
    if fold := ui.unfolded(counted(len(cleaned.changes), "changed line"), "changes"):
        with fold:
            st.dataframe(cleaned.changes.head(_SHOWN_CHANGES), hide_index=True)
            ui.download_sentences(lambda: cleaned.changes, "changes")
            if len(cleaned.changes) > _SHOWN_CHANGES:
                st.caption(f"These are the first {_SHOWN_CHANGES:,}. The download has them all.")


def _keep(cleaned: Cleaned) -> None:
    state.add_study(cleaned.study.corpus, f"{state.shown().name} (cleaned)")
    del st.session_state[_ASKED], st.session_state[_CLEANED]
    st.toast("The new study is now shown. The original is under “Switch study”.", duration="long")
