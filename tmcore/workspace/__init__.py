"""A user's studies on disk: their plans, uploaded files, settings and notes. Nothing here needs streamlit."""
