import streamlit as st

from tmcore.dashboard import state
from tmcore.dashboard.widgets import page_header, show_table
from tmcore.locations import SAMPLES

page_header("Data", "What is in this study?")
for name in SAMPLES:
    st.button(f"Sample: {name}", on_click=state.open_sample, args=[name])
show_table(state.current_study().sizes(), "sizes")
