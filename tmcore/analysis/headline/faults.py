"""The faults of a test set or an output that make a score misleading."""

from tmcore.analysis.checks import checks, is_slip_of_test_set
from tmcore.analysis.faults import inspection
from tmcore.analysis.headline.facts import Facts
from tmcore.analysis.verdicts import FEW, named, quoted, sentence

_SAME_PLACE = 50  # lines
_COSTLY_CONVENTION = 2.0  # chrF


def slipped_references(facts: Facts) -> str:
    finding = next(filter(is_slip_of_test_set, checks(facts.study)), None)
    if not finding:
        return ""
    return f"The test set itself seems misaligned, which spoils every score. {finding.message}"


def slipped_outputs(facts: Facts) -> str:
    if not facts.slipped:
        return ""
    alignments, one = inspection.alignments(facts.study), len(facts.slipped) == 1
    slips = [slip for name in facts.slipped for slip in alignments[name].own_slips]
    typical = sorted(slips, key=lambda slip: slip.first)[len(slips) // 2]
    if one:
        said = [f"{quoted(facts.slipped)} is misaligned and gets no verdict."]
    else:
        count = f"{len(facts.slipped)} of the {len(facts.study.systems)} outputs"
        said = [f"{count} are misaligned and get no verdict: {quoted(facts.slipped, FEW)}."]
    if all(slip.shift == typical.shift and abs(slip.first - typical.first) < _SAME_PLACE for slip in slips):
        said.append(sentence(typical.described("it" if one else "each")))
    elif one:
        said.append(f"It slips {len(slips):,} times, from about line {min(s.first for s in slips):,} on.")
    if mended := inspection.realigned_scores(facts.study):
        who = "it" if one else "the best of them"
        said.append(f"Realigned, {who} would score {max(mended.values()):.1f} chrF.")
    return " ".join(said)


def conventions(facts: Facts) -> str:
    """The outputs that lose much by how they are written. The checks tell the rest, and the details."""
    study = facts.study
    gains = {
        name: found["scores"]["chrf"] - study.corpus_scores("chrf", [name])[0]
        for name, found in inspection.differing_conventions(study).items()
    }
    costly = [name for name in facts.aligned if gains.get(name, 0) >= _COSTLY_CONVENTION]
    if not costly:
        return ""
    cost = f"{max(gains.values()):.1f} chrF"
    cost = f"it {cost}" if len(costly) == 1 else f"them up to {cost}"
    return f"{named(costly, 'is', 'are')} written differently from the references, which costs {cost}."
