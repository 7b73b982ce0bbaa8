import hashlib
import json
import re
from dataclasses import replace

import pytest
from lxml import html

import tmcore
from tmcore.analysis.view import View
from tmcore.corpus import Pairs
from tmcore.errors import InputError
from tmcore.report.explorer import text_statement
from tmcore.report.page import report_bytes
from tmcore.study import Annotations, Study

LABELS = {"chrf": "chrF", "chrf++": "chrF++", "bleu": "BLEU", "ter": "TER"}


def rows_of(page, name):
    table = page.xpath(f"//*[@data-block='{name}' or @id='{name}']//table")[0]
    header, *rows = ([cell.text_content() for cell in row] for row in table.iter("tr"))
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_its_numbers_are_those_of_run(tmlens, sample_data, tmp_path):
    arguments = sample_data / "matched", "--metric", "chrf", "--metric", "ter", "--match", "bleu"
    expected = json.loads(tmlens("run", *arguments, "--json").stdout)
    done = tmlens("report", *arguments, "--out", tmp_path / "r.html", "--title", "Trial", "--notes", "A note")
    page = html.fromstring((tmp_path / "r.html").read_bytes())

    for shown, row in zip(rows_of(page, "scores"), expected["scores"], strict=True):
        assert shown["name"] == row["name"]
        assert [shown[label] for label in LABELS.values()] == [f"{row[name]:.2f}" for name in LABELS]
    for shown, row in zip(rows_of(page, "comparisons"), expected["comparisons"], strict=True):
        assert [shown[name] for name in ("system", "against", "verdict", "metric", "difference", "p")] == [
            *(row[name] for name in ("system", "against", "verdict")),
            *(LABELS[row["metric"]], f"{row['delta']:z.2f}", f"{row['p']:.4f}"),
        ]
    assert all(f"[{code.text}]" in expected["signature"] for code in page.iter("code"))
    assert expected["mismatch"]["explanation"] in page.get_element_by_id("mismatch").findtext("summary/span")
    assert expected["headline"] == " ".join(part.text_content() for part in page.find_class("finding"))
    verdicts = [row["against the TM"] for row in rows_of(page, "standing")]
    assert verdicts == [row["against_tm"] for row in expected["standing"]]
    assert [row["name"] for row in rows_of(page, "floors")] == [row["name"] for row in expected["floors"]]
    assert (page.findtext(".//h1"), page.find_class("notes")[0].text) == ("Trial", "A note")
    assert "200 test sentences" in done.stdout


def test_sections_come_in_order_and_it_ends_with_the_hashes_of_the_files(sample, sample_data):
    page = html.fromstring(report_bytes(sample))
    headings = ["Baselines", "Mismatch", "Sentences", "Slices", "Significance", "Data", "Method", "Terms"]
    assert not page.xpath("//details[@open]")
    assert [line.text for line in page.get_element_by_id("read")] == sample.corpus.what_was_read() != []
    assert [heading.text for heading in page.iter("h2")] == headings
    hashes = {row["input"]: row["SHA-256"] for row in rows_of(page, "method")}
    for name, file in ("train, source", "train.en"), ("system t5-small", "systems/t5-small.de"):
        assert hashes[name] == hashlib.sha256((sample_data / "mismatched" / file).read_bytes()).hexdigest()
    assert f"TM Lens {tmcore.__version__}" in page.get_element_by_id("method").text_content()


@pytest.fixture
def marked(sample):
    """Each text carries a word that is nowhere else, and train has faults that the checks quote."""
    corpus = sample.corpus

    def mark(texts, word):
        return [f"{text} {word}{at}q" for at, text in enumerate(texts)]

    splits = {
        name: Pairs(mark(pairs.source, f"zz{name}"), mark(pairs.target, f"zz{name}"))
        for name, pairs in corpus.splits.items()
    }
    for side in splits["train"].source, splits["train"].target:
        side += ["zzrepeated@@ 999"] * 30
    systems = {name: mark(lines, "zzoutput") for name, lines in corpus.systems.items()}
    labels = {"topic": [f"zzlabel{at % 3}" for at in range(len(corpus.test))]}
    corpus = replace(corpus, **splits, systems=systems, labels=labels)
    return Study(corpus, annotations=Annotations({2}, {3: "zznote"}, "Title", "For you"))


def test_it_holds_the_test_set_and_the_best_matches_and_says_so(marked, unpacked):
    held, corpus = unpacked(report_bytes(marked)), marked.corpus
    memory = [*corpus.dev.source, *corpus.dev.target, *corpus.train.source, *corpus.train.target]
    matched = marked.sentences()["match source"]
    assert {text for text in memory if text.split()[-1] in held and text[-1] == "q"} == {
        *matched,
        *marked.output(View.resolve(marked).tm),
    }
    assert "zzrepeated@@ 999" in str(marked.checks()) and "zzrepeated@@ 999" not in held
    assert all(word in held for word in ("zztest199q", "zzoutput199q", "zzlabel2", "zznote"))
    assert text_statement(marked).endswith(f"only the best matches: {matched.nunique()}.")


def test_figures_only_holds_no_corpus_text(marked, unpacked):
    held = unpacked(report_bytes(marked, figures_only=True))
    assert not re.search("zz(train|dev|test|output|label|note|repeated)", held)
    assert "For you" in held and 'data-figure="map"' in held
    with pytest.raises(InputError, match="figures-only"):
        report_bytes(marked, figures_only=True, judge=5)


def test_the_first_screen_warns_once_and_defines_its_terms(sample):
    output = sample.output("t5-small")
    systems = {
        "good": output,
        "looping": ["ja ja ja ja ja ja"] * 100 + output[100:],
        "late": output[3:] + output[:3],
    }
    page = html.fromstring(report_bytes(Study(replace(sample.corpus, systems=systems))))
    first = page.get_element_by_id("findings")
    warnings = [each.text for each in first.find_class("caution")]
    assert "“late” is misaligned" in first.find(".//strong").text
    assert warnings[0].startswith("Train, dev and test do not belong together")
    assert any(each.startswith("looping: 100 of 200 outputs loop") for each in warnings)
    assert not any(each.startswith("late") for each in warnings)
    assert {"TM", "chrF", "Misaligned", "An oracle", "A floor"} <= {term.text for term in first.iter("dfn")}
    defined = [term.text for line in page.find_class("terms") for term in line.iter("dfn")]
    assert sorted(defined) == sorted(term.text for term in page.get_element_by_id("terms").iter("dfn"))


def test_the_first_screen_goes_by_the_unleaked_lines_where_leaks_change_the_answer(sample_data, unpacked):
    corpus = Study.load(sample_data / "matched").corpus
    test, train = corpus.test, corpus.train
    leaky = Pairs(train.source + test.source[:150], train.target + test.target[:150])
    study = Study(replace(corpus, train=leaky))
    report = report_bytes(study)
    first = html.fromstring(report).get_element_by_id("findings").text_content()
    assert "This figure leaves out the 150 leaked lines" in first and "do not belong together" not in first

    held = unpacked(report)
    figure = json.dumps(json.loads(held[held.index('{"figures"') :])["figures"]["baselines"])
    unleaked = study.with_settings(without_leaks=True)
    tm = View.resolve(unleaked).tm
    assert f"{tm}: {unleaked.corpus_scores('chrf', [tm])[0]:.1f}" in figure


def test_the_first_metric_leads_unless_it_cannot_score_the_memory(sample):
    def findings(study, metric):
        return html.fromstring(report_bytes(study, [metric])).find_class("finding")[0].text_content()

    own = {"rating": {name: [0.5] * 200 for name in sample.systems}}
    assert " BLEU" in findings(sample, "bleu")
    assert " chrF" in findings(Study(replace(sample.corpus, own_scores=own)), "rating")
    with pytest.raises(InputError, match="Unknown metric 'blue'"):
        report_bytes(sample, ["blue"])


def test_it_never_overwrites_an_input(sample_data, tmp_path):
    output = tmp_path / "output.de"
    output.write_bytes(before := (sample_data / "matched" / "test.de").read_bytes())
    (tmp_path / "alias.html").hardlink_to(output)
    study = Study.load(sample_data / "matched", systems={"mine": output})
    for path, message in (output, "ends in .html"), (tmp_path / "alias.html", "is an input"):
        with pytest.raises(InputError, match=message):
            tmcore.write_report(study, path)
    assert output.read_bytes() == before


def test_es_tar_is_under_4_megabytes(real_data):
    assert len(report_bytes(Study.load(real_data / "es-tar"))) < 4_000_000
