"""Each system's standing in words, beside its bar."""

import plotly.graph_objects as go

from tmcore.analysis.standing import standing
from tmcore.analysis.view import View
from tmcore.plots.rows import add_row_texts
from tmcore.plots.scores import baseline_names, score_column

_AGAINST_TM = {
    "better": "beats the TM",
    "within noise": "within noise of the TM",
    "worse": "worse than the TM",
}


def _in_words(
    misaligned: bool, against_tm: str | None, without_leaks: str | None, against_floor: str | None
) -> str:
    if misaligned:
        return "misaligned: no verdict"
    said = [_AGAINST_TM[against_tm]] if against_tm else []
    if against_floor in ("within noise", "worse") and against_tm in ("better", None):
        said.append("no better than the floor")
    if without_leaks and without_leaks != against_tm:
        said.append(f"{without_leaks} without leaks")
    return ", ".join(said)


def add_standing(figure: go.Figure, view: View) -> None:
    """Extend the scores beside the bars of `baselines`. A paper's column has no room for this."""
    said = {
        system: _in_words(*verdicts) for system, *verdicts in standing(view.study, view.metric).to_numpy()
    }
    names = baseline_names(view)
    scores = score_column(view.study.corpus_scores(view.metric, names), view.decimals)
    add_row_texts(
        figure,
        [f"{score}   {said.get(name, '')}".rstrip() for name, score in zip(names, scores, strict=True)],
    )
