"""A study's main answer in plain sentences. Whatever changes the picture comes first."""

import numpy as np

from tmcore.analysis import baselines, comparison, leakage
from tmcore.analysis.checks import checks
from tmcore.analysis.faults import inspection
from tmcore.analysis.floor_outputs import COPY, FLOORS
from tmcore.analysis.standing import standing
from tmcore.analysis.verdicts import (
    Verdicts,
    having,
    how_many_beat,
    joined,
    named,
    quoted,
    sentence,
    who_fails,
)
from tmcore.analysis.view import View
from tmcore.corpus.model import counted

_NOTABLE_LEAK = 0.05  # the share of the test set from which a leak is told, even if no verdict changes
_BARELY = 0.05  # a TM that leads the floor by less than this share of its score has little to show
_FEW = 3  # names in a remark
_ALL = slice(None)


def headline(view: View, test: str = "randomisation") -> str:
    """Which systems beat the TM, and what a reader must know before trusting that."""
    return " ".join(headline_parts(view, test))


def headline_parts(view: View, test: str = "randomisation") -> list[str]:
    """The headline as a few short paragraphs, the most important first."""
    study = view.study
    if not study.names:
        return ["There is nothing to score yet. Add a system's output, or a train or dev split."]
    study.statistics(view.metric, [*study.tms, *study.systems])  # a metric is withheld only once it is tried
    if view.metric in study.withheld:
        return [f"{view.label} is withheld. {study.withheld[view.metric]}"]
    return list(filter(None, _Answer(view, test).parts()))


def floor_answer(view: View) -> str:
    """What the best floor scores, and whether the TM or any system is no better."""
    answer = _Answer(view, "randomisation")
    if not answer.floor:
        return f"The floors have no {view.label} scores."
    opening = answer.tm_against_floor() or f"Without translating, {answer.what_the_floor_scores()}."
    return f"{opening} {answer.systems_against_floor()}".strip()


class _Answer:
    """Each public method gives one paragraph, or "" where there is nothing to say."""

    def __init__(self, view: View, test: str) -> None:
        self.view, self.study, self.test = view, view.study, test
        table = standing(self.study, view.metric, test).set_index("system")
        self.against_tm, self.without_leaks, self.against_floor = (
            table[column].dropna().to_dict() for column in ("against_tm", "without_leaks", "against_floor")
        )
        self.slipped = [name for name in table.index if table.loc[name, "misaligned"]]
        self.aligned = [name for name in table.index if name not in self.slipped]
        self.tm = self._if_scored(View.resolve(self.study, view.metric).tm if self.study.tms else None)
        self.floor = self._if_scored(view.floor)
        self.leak_share = leakage.leak_share(self.study)

    def parts(self) -> list[str]:
        first = [self.slipped_references(), self.slipped_outputs(), self.left_out()]
        last = [self.systems_against_floor(), self.disagreement()]
        if self.tm and self.floor and self._lead(self.tm, self.floor) <= 0:
            first.append(self.tm_against_floor())
        else:
            last.insert(0, self.tm_against_floor())
        if self._leak_changes_the_answer():
            return [*first, self.leak(), self.main("on the whole test set, "), *last]
        return [*first, self.main(), *last, self.leak()]

    def _score(self, name: str, rows: np.ndarray | slice = _ALL) -> float:
        return self.study.corpus_scores(self.view.metric, [name], rows)[0]

    def _if_scored(self, name: str | None) -> str:
        return name if name and not np.isnan(self._score(name)) else ""

    def _shown(self, name: str, rows: np.ndarray | slice = _ALL) -> str:
        return f"{self._score(name, rows):.{self.view.decimals}f} {self.view.label}"

    def _lead(self, name: str, other: str) -> float:
        return self.study.direction(self.view.metric) * (self._score(name) - self._score(other))

    def _against(self, opening: str, tm: str, verdicts: Verdicts, rows: np.ndarray | slice = _ALL) -> str:
        """What the TM scores on these rows, how many systems beat it there, the best, and those that fail."""
        score = self._shown(tm, rows)
        if not verdicts:
            return sentence(f"{opening}looking up the closest sentence scores {score}, with {tm}")
        ranked = self.study.ranked(list(verdicts), self.view.metric, rows)
        count = how_many_beat(verdicts, tm, "aligned systems" if self.slipped else "systems")
        best = f"The best is {quoted(ranked[:1])}, at" if len(ranked) > 1 else "The system scores"
        said = [
            sentence(f"{opening}{count}, which scores {score} by looking up the closest sentence"),
            f"{best} {self._shown(ranked[0], rows)}.",
            *who_fails({name: verdicts[name] for name in ranked}, "the TM"),
        ]
        return " ".join(said)

    def main(self, opening: str = "") -> str:
        label, scored = self.view.label, list(filter(self._if_scored, self.aligned))
        if not self.tm:
            best = f"The best system is {quoted(scored[:1])}, at {self._shown(scored[0])}. " if scored else ""
            if self.study.tms:
                return f"{best}No TM has {label} scores, so the systems cannot be set against one."
            return f"{best}A TM needs train or dev."
        said = [self._against(opening, self.tm, self.against_tm)]
        if threshold := self.study.memories.matcher("source").threshold:
            unmatched = f"{np.mean(self.study.match_scores(self.tm) == 0):.0%} of sentences"
            said.append(f"The threshold of {threshold:g} leaves the TM no output for {unmatched}.")
        if unscored := [name for name in self.aligned if name not in scored]:
            said.append(f"{named(unscored, 'has', 'have')} no {label} scores.")
        return " ".join(said)

    def slipped_references(self) -> str:
        for finding in checks(self.study):
            if finding.kind == "slipped" and finding.where.partition(" (")[0] == "test":
                return f"The test set itself seems misaligned, which lowers every score. {finding.message}"
        return ""

    def slipped_outputs(self) -> str:
        if not self.slipped:
            return ""
        alignments = inspection.alignments(self.study)
        slips = [max(alignments[name].own_slips, key=lambda slip: slip.size) for name in self.slipped]
        typical = sorted(slips, key=lambda slip: slip.first)[len(slips) // 2]
        if len(slips) == 1:
            said = [f"{quoted(self.slipped)} is misaligned and gets no verdict: {typical.described('it')}."]
        else:
            count = f"{len(slips)} of the {len(self.study.systems)} outputs"
            said = [f"{count} are misaligned and get no verdict: {quoted(self.slipped, _FEW)}."]
            if all(slip.shift == typical.shift and abs(slip.first - typical.first) < 50 for slip in slips):
                said.append(sentence(typical.described("each")))
        if any(slip.shift for slip in slips):
            said.append("To mend that, use tmlens clean --realign.")
        return " ".join(said)

    def left_out(self) -> str:
        count = len(self.study.whole.lines) - len(self.study.lines)
        return f"This leaves out {counted(count, 'leaked test line')}." if count else ""

    def _leak_changes_the_answer(self) -> bool:
        if not self.against_tm:
            return bool(self.tm) and self.leak_share >= _NOTABLE_LEAK
        return self.leak_share == 1 or having(self.against_tm, "better") != having(
            self.without_leaks, "better"
        )

    def leak(self) -> str:
        changed = {name: new for name, new in self.without_leaks.items() if new != self.against_tm.get(name)}
        leads = self._leak_changes_the_answer()
        if not (leads or changed or self.leak_share >= _NOTABLE_LEAK):
            return ""
        total, rows = len(self.study.lines), leakage.clean_rows(self.study)
        share = f"{self.leak_share:.0%}" if self.leak_share >= 0.01 else "Under 1%"
        memory = " or ".join(self.study.memories.splits)
        said = f"{share} of the test set leaks: {memory} holds {total - len(rows):,} of its {total:,} lines"
        said += ", exactly or nearly."
        tm = leakage.best_unleaked_tm(self.view)
        if not tm or np.isnan(self._score(tm, rows)):
            return said
        if leads:
            return f"{said} {self._against('without them, ', tm, self.without_leaks, rows)}"
        remarks = [f"{quoted([name])} is {verdict}" for name, verdict in list(changed.items())[:_FEW]]
        outcome = joined(remarks) or "no verdict changes"
        return f"{said} Without them, {tm} scores {self._shown(tm, rows)} and {outcome}."

    def what_the_floor_scores(self) -> str:
        return f"{FLOORS[self.floor]} scores {self._shown(self.floor)}"

    def tm_against_floor(self) -> str:
        if not self.tm or not self.floor:
            return ""
        lead, floor = self._lead(self.tm, self.floor), self.what_the_floor_scores()
        baseline = "a copy" if self.floor == COPY else "ignoring the source"
        if lead < 0:
            return f"The TM is no better than {baseline}: {floor}, against the TM's {self._shown(self.tm)}."
        gap = comparison.difference(self.study, self.view.metric, self.tm, self.floor).iloc[0]
        if gap["low"] * gap["high"] <= 0:
            return f"The TM is no better than {baseline}: {floor}, which is within noise of it."
        if lead < _BARELY * abs(self._score(self.tm)):
            return f"The TM is barely better than {baseline}: {floor}."
        return ""

    def systems_against_floor(self) -> str:
        failing, total = having(self.against_floor, "within noise", "worse"), len(self.against_floor)
        if not failing:
            return ""
        baseline = FLOORS[COPY] if self.floor == COPY else f"ignoring the source and {FLOORS[self.floor]}"
        baseline += f" ({self._shown(self.floor)})"
        if len(failing) == total > 1:
            return f"No {'aligned ' if self.slipped else ''}system is better than {baseline}."
        if flattered := [name for name in failing if self.against_tm.get(name) == "better"]:
            who = named(flattered, "beats the TM, but is", "beat the TM, but are")
            count = sentence(how_many_beat(self.against_floor, "that")) if total > 1 else ""
            return f"{who} no better than {baseline}. {count}".strip()
        return f"{named(failing, 'is', 'are')} no better than {baseline}."

    def disagreement(self) -> str:
        """Where a system beats the TM by only one of chrF and BLEU."""
        other = {"chrf": "bleu", "bleu": "chrf"}.get(self.view.metric)
        if not other or not self.against_tm:
            return ""
        verdicts = comparison.comparisons(self.study, other, test=self.test).set_index("system")["verdict"]
        names = [name for name, own in self.against_tm.items() if [own, verdicts[name]].count("better") == 1]
        if not names:
            return ""
        tm_ratio, *ratios = baselines.length_ratios(self.study, [self.tm, *names[:_FEW]])
        said = [
            f"{named(group, one, several)} the TM"
            for verdict, one, several in (
                ("better", "beats", "beat"),
                ("within noise", "is within noise of", "are within noise of"),
                ("worse", "is worse than", "are worse than"),
            )
            if (group := [name for name in names if verdicts[name] == verdict])
        ]
        lengths = ", ".join(
            [f"{quoted([name])} {ratio:.2f}" for name, ratio in zip(names, ratios, strict=False)]
        )
        return (
            f"chrF and BLEU disagree: by {self.study.label(other)}, {joined(said)}. "
            "Length is the usual reason, as chrF rewards long outputs more. "
            f"The TM is {tm_ratio:.2f} times as long as the references, {lengths}."
        )
