"""What the leaked test lines do to the answer."""

from tmcore.analysis import leakage
from tmcore.analysis.headline import floors
from tmcore.analysis.headline.against_tm import outcome
from tmcore.analysis.headline.facts import Facts
from tmcore.analysis.verdicts import having, how_many_beat, relations, sentence
from tmcore.corpus.model import counted

# Shares of the test set
_TINY = 0.01  # a verdict that so few lines change was on the edge anyway
_NOTABLE = 0.05  # told even if no verdict changes
LARGE = 0.1  # told first, since it changes the scores


def left_out(facts: Facts) -> str:
    count = len(facts.study.whole.lines) - len(facts.study.lines)
    return f"This leaves out {counted(count, 'leaked test line')}." if count else ""


def is_large(facts: Facts) -> bool:
    return facts.leak_share >= LARGE


def changes_the_answer(facts: Facts) -> bool:
    """Whether other systems beat the TM without the leaked lines than with them."""
    if facts.leak_share < _TINY or not facts.unleaked.tm:
        return False
    return {*having(facts.whole.verdicts, "better")} != {*having(facts.unleaked.verdicts, "better")}


def _how_much(facts: Facts) -> str:
    total = len(facts.study.lines)
    leaked, memory = total - len(leakage.clean_rows(facts.study)), " or ".join(facts.study.memories.splits)
    share = f"{facts.leak_share:.0%}" if facts.leak_share >= _TINY else "Under 1%"
    holds = f"{memory} holds {leaked:,} of its {total:,} lines, exactly or nearly"
    return f"{share} of the test set leaks: {holds}."


def without_leaks(facts: Facts) -> str:
    said = f"{_how_much(facts)} {outcome(facts, facts.unleaked, 'without those lines, ')}"
    return f"{said} {floors.above_unleaked_tm(facts)}".strip()


def with_leaks(facts: Facts) -> str:
    tm, verdicts, *_ = facts.whole
    count = how_many_beat(verdicts, tm, facts.systems)
    return sentence(f"with the leaked lines, {count}, which then scores {facts.with_unit(tm)}")


def remark(facts: Facts) -> str:
    """For a leak that leaves the answer as it is. "" if it is small and changes no verdict."""
    if not facts.leak_share:
        return ""
    tm, verdicts, rows, _ = facts.unleaked
    changed = {
        name: verdict for name, verdict in verdicts.items() if verdict != facts.whole.verdicts.get(name)
    }
    if not changed and facts.leak_share < _NOTABLE:
        return ""
    if not tm:
        return _how_much(facts)
    result = f"{tm} scores {facts.with_unit(tm, rows)}"
    if verdicts:
        result += f", and {relations(changed, 'it') or 'no verdict changes'}"
    return f"{_how_much(facts)} Without those lines, {result}."
