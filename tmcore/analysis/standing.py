"""Each system's verdict against the best TM, the same without leaks, and against the best floor."""

import pandas as pd

from tmcore.analysis import comparison, leakage
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.remembering import remembered
from tmcore.analysis.view import View


@remembered
def standing(study: Evaluation, metric: str = "chrf", test: str = "randomisation") -> pd.DataFrame:
    """Whether each system is better than, within noise of or worse than each baseline. The best comes first.

    `against_tm` is against the best TM. `without_leaks` is the same on the unleaked test lines, with the TM
    that is best there. `against_floor` is against the best floor. A verdict is None for a misaligned system,
    and where there is nothing to compare with. `test` is randomisation or bootstrap.
    """
    view = View.resolve(study, metric)
    systems = view.ranked_systems if study.systems else []

    def verdicts(against: str | None, without_leaks: bool = False) -> pd.Series:
        found = {}
        if against and systems:
            table = comparison.compared(study, view.metric, against, test, without_leaks)
            found = dict(table.loc[table["verdict"].isin(comparison.VERDICTS), ["system", "verdict"]].values)
        return pd.Series([found.get(name) for name in systems], dtype=object)

    against_tm = verdicts(view.tm if study.tms else None)
    has_leaks = leakage.leak_share(study) > 0
    return pd.DataFrame(
        {
            "system": systems,
            "misaligned": [name in misaligned(study) for name in systems],
            "against_tm": against_tm,
            "without_leaks": verdicts(leakage.best_unleaked_tm(view), True) if has_leaks else against_tm,
            "against_floor": verdicts(view.floor),
        }
    )
