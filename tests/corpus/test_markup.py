"""TMX, XLIFF and WMT XML."""

import csv
import html
import re

import pytest

from tests.corpus.writers import tmx_of, tu, xliff1_of, xliff2_of
from tmcore.corpus import load_corpus, read_pairs
from tmcore.corpus.inputs import open_inputs
from tmcore.errors import InputError
from tmcore.files import lines_to_bytes


def test_a_break_or_tab_inside_a_segment(one):
    pairs = read_pairs(one("a.tmx", tmx_of(tu(("en", "one\ntwo\tthree"), ("fr", "un")))))
    assert pairs.source == ["one\ntwo\tthree"]
    assert lines_to_bytes(pairs.source).count(b"\n") == 1


@pytest.mark.parametrize("declared", ["UTF-8", "UTF-16"])
@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig", "utf-16"])
def test_xml_saved_again_by_notepad(one, declared, saved):
    content = f'<?xml version="1.0" encoding="{declared}"?>' + tmx_of(tu(("en", "a"), ("fr", "été")))
    pairs = read_pairs(one("a.tmx", content.encode(saved)))
    assert (pairs.target, len(pairs.notes)) == (["été"], saved == "utf-16")


def test_regions_match_and_two_regions_are_a_choice(one):
    unit = tu(("en-CA", "a"), ("FR-ca", "x"))
    assert read_pairs(one("a.tmx", tmx_of(unit)), source_lang="en", target_lang="fr").target == ["x"]
    both = one("b.tmx", tmx_of(unit + tu(("en-CA", "b"), ("fr-FR", "y"))))
    with pytest.raises(InputError, match="fr-CA, fr-FR"):
        read_pairs(both, source_lang="en", target_lang="fr")
    assert read_pairs(both, source_lang="en", target_lang="fr-fr").source == ["b"]


def test_sides_go_by_language_and_skipped_units_are_counted(one):
    body = tu(("fr", "x"), ("en", "a")) + tu(("en", "lone")) + tu(("en", "b"), ("FR", "y"))
    path = one("a.tmx", tmx_of(body))
    pairs = read_pairs(path)
    assert (pairs.source, pairs.target, pairs.origin(1)) == (["a", "b"], ["x", "y"], ("a.tmx", 4))
    assert [(note.kind, note.count, note.lines) for note in pairs.notes] == [("skipped", 1, [3])]
    assert read_pairs(path, source_lang="fr").source == ["x", "y"]


@pytest.mark.parametrize(
    "inline",
    [
        'Press <g id="1">Save</g> now',
        'Press <bpt i="1">&lt;b></bpt>Save<ept i="1">&lt;/b></ept> now',
        'Press <pc id="1"><mrk id="m">Save</mrk></pc> <ph id="2"/> now',
        "Press<ph>&lt;br/></ph>Save<!-- why --> <hi>now</hi><ph>{0}<sub>alt</sub></ph>",
        'Press <cp hex="53"/>a<![CDATA[ve]]> now',
    ],
)
def test_native_code_is_not_text(one, inline):
    sides = f"<source>{inline}</source><target>x</target>"
    files = {
        "a.tmx": tmx_of(tu(("en", inline), ("fr", "x"))),
        "one.xlf": xliff1_of(f"<trans-unit>{sides}</trans-unit>"),
        "two.xlf": xliff2_of(f"<unit><segment>{sides}</segment></unit>"),
    }
    assert [read_pairs(one(*file)).source for file in files.items()] == [["Press Save now"]] * 3


def test_xliff_takes_a_units_own_target(one):
    alternative = "<alt-trans><source>other</source><target>autre</target></alt-trans>"
    body = f"""<group><trans-unit><source>a</source>{alternative}<target>x</target></trans-unit></group>
        <trans-unit><source>b</source>{alternative}</trans-unit>
        <trans-unit><source>c</source><target state="needs-translation">c</target></trans-unit>
        <trans-unit translate="no"><source>d</source><target>d</target></trans-unit>
        <trans-unit><source>e f</source>
          <seg-source><mrk mtype="seg" mid="1">e</mrk> <mrk mtype="seg" mid="2">f</mrk></seg-source>
          <target><mrk mtype="seg" mid="2">z</mrk> <mrk mtype="seg" mid="1">y</mrk></target></trans-unit>"""
    pairs = read_pairs(one("a.xlf", xliff1_of(body)))
    assert (pairs.source, pairs.target, pairs.notes[0].count) == (["a", "e", "f"], ["x", "y", "z"], 2)


def test_malformed_or_pairless_xml_gives_the_line_or_the_reason(one):
    with pytest.raises(InputError, match=r"a.tmx, line 3: malformed XML"):
        read_pairs(one("a.tmx", tmx_of(tu(("en", "a"), ("fr", "x")) + tu(("en", "a & b"), ("fr", "x")))))
    for content in (
        tmx_of(""),
        "<html><p>a</p></html>",
        xliff1_of("<trans-unit><source>a</source></trans-unit>"),
    ):
        with pytest.raises(InputError, match="yields no pairs"):
            read_pairs(one("a.xml", content))
    with pytest.raises(InputError, match="no text in de"):
        read_pairs(one("a.tmx", tmx_of(tu(("en", "a"), ("fr", "x")))), source_lang="en", target_lang="de")


def test_wmt_xml_with_two_references_and_a_test_suite(one):
    def version(tag, about, *texts):
        return f"<{tag} {about}><p>" + "".join(f'<seg id="{n}">{t}</seg>' for n, t in texts) + f"</p></{tag}>"

    path = one(
        "wmt.xml",
        '<dataset><doc id="d1" domain="news">'
        + version("src", 'lang="en"', (1, "a"), (2, "b"))
        + version("ref", 'lang="de" translator="B"', (2, "yy"))
        + version("ref", 'lang="de" translator="A"', (1, "x"), (2, "y"))
        + version("hyp", 'lang="de" system="S"', (2, "2"), (1, "1"))
        + '</doc><doc id="suite">'
        + version("src", 'lang="en"', (1, "c"))
        + "</doc></dataset>",
    )
    corpus = load_corpus(path)
    assert (corpus.source_lang, corpus.target_lang, corpus.test.target) == ("en", "de", ["x", "y"])
    assert (corpus.systems, corpus.extra_references) == ({"S": ["1", "2"]}, [[None, "yy"]])
    assert corpus.labels == {"document": ["d1", "d1"], "domain": ["news", "news"]}


def raw_texts(path, pattern):
    """What a regular expression finds in the file itself, without tags and native code."""
    content = path.read_bytes()
    text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    found = (
        re.sub(r"(?s)<(bpt|ept|it|ph|ut)\b[^>]*(?<!/)>.*?</\1>|<[^>]*>", "", t)
        for t in re.findall(pattern, text)
    )
    return without_spaces(map(html.unescape, found))


def without_spaces(texts):
    return list(filter(None, ("".join(text.split()) for text in texts)))


@pytest.mark.parametrize(
    "name", ["compliance-2A-utf16-inline", "olifant", "omegat-inline", "trados-utf16-html"]
)
def test_real_tmx_equals_the_raw_file(real_data, name):
    path = real_data / "formats" / f"{name}.tmx"
    pairs = read_pairs(path)
    for language, texts in (("en", pairs.source), ("fr", pairs.target)):
        assert (
            without_spaces(texts)
            == raw_texts(path, rf'(?si)<tuv xml:lang="{language}.*?<seg>(.*?)</seg>')
            != []
        )


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("memoq.xlf", r"(?s)<source\b[^>]*>(.*?)</source>"),
        ("okapi-xliff2.xlf", r"(?s)<source>(.*?)</source>"),
        (
            "trados-studio.sdlxliff",
            r'(?s)<mrk mtype="seg" mid="\d+">(?=(?:(?!</?target>).)*?</seg-source>)(.*?)</mrk>',
        ),
    ],
)
def test_real_xliff_equals_the_raw_file(real_data, name, pattern):
    path = real_data / "formats" / name
    sheet = open_inputs([path]).tables(name)[""]
    assert without_spaces(sheet.columns["en"]) == raw_texts(path, pattern) != []
    if targets := raw_texts(path, r"(?s)<target\b[^>]*>(.*?)</target>"):
        assert without_spaces(read_pairs(path).target) == targets
    else:  # the memoQ export is not translated yet, and one unit holds only a placeholder
        with pytest.raises(InputError, match="none of its 119 entries has both en and fr"):
            read_pairs(path)


def test_real_wmt_xml_equals_the_raw_file(real_data):
    path = real_data / "formats" / "wmttest2022.en-liv.all.xml"
    corpus = load_corpus(path, nfc=False)
    versions = {"src": corpus.test.source, "ref": corpus.test.target}
    versions |= {f'hyp system="{name}"': lines for name, lines in corpus.systems.items()}
    assert (len(versions), len(set(corpus.labels["document"]))) == (7, 420)
    for tag, lines in versions.items():
        assert without_spaces(lines) == raw_texts(path, rf"(?s)<{tag} .*?<seg[^>]*>(.*?)</seg>")


def test_real_csv_equals_the_raw_file(real_data):
    path = real_data / "formats" / "nusax-valid.csv"
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    pairs = read_pairs(path, source_lang="en", target_lang="toba_batak", nfc=False)
    assert (pairs.source, pairs.target) == ([r["english"] for r in rows], [r["toba_batak"] for r in rows])


@pytest.mark.parametrize(
    "code", ['<ph type="tab"/>', "<ph>&amp;nbsp;</ph>", '<ph>&lt;mq:ch val="&#10;" /></ph>']
)
def test_a_code_for_white_space_keeps_words_apart(one, code):
    path = one("a.tmx", tmx_of(tu(("en", f"one{code}two"), ("fr", "un deux"))))
    assert read_pairs(path, source_lang="en", target_lang="fr").source == ["one two"]


@pytest.mark.parametrize("code", ['<ph id="1" equiv=" "/>', '<ph id="1" dataRef="d"/>'])
def test_xliff_2_placeholders(one, code):
    unit = (
        '<unit><originalData><data id="d">&lt;br/></data></originalData>'
        "<segment><source>{0}</source><target>{0}</target></segment></unit>"
    )
    pairs = read_pairs(one("a.xlf", xliff2_of(unit.format(f"one{code}two") + unit.format(code))))
    assert (pairs.source, [(note.kind, note.count) for note in pairs.notes]) == (
        ["one two"],
        [("skipped", 1)],
    )


def test_a_language_takes_in_its_regions(one):
    units = "".join(tu(("en", "a"), (tag, tag)) for tag in ("de", "de-DE", "de-AT"))
    assert read_pairs(one("a.tmx", tmx_of(units)), target_lang="de").target == ["de", "de-DE", "de-AT"]


def test_tmx_without_segments_says_so(one):
    with pytest.raises(InputError, match="no <seg>"):
        read_pairs(one("a.tmx", tmx_of('<tu><tuv xml:lang="en">a</tuv><tuv xml:lang="de">b</tuv></tu>')))


def test_wmt_xml_with_translators_who_shared_out_the_documents(one):
    document = (
        '<doc id="{0}" {2}><src lang="en"><seg id="1">s{0}</seg></src>'
        '<ref lang="de" translator="{1}"><seg id="1">r{0}</seg></ref>'
        '<hyp lang="de" system="S"><seg id="1">h{0}</seg></hyp></doc>'
    )
    documents = [(1, "A", ""), (2, "B", ""), (3, "A", 'testsuite="terms"')]
    content = "".join(document.format(*fields) for fields in documents)
    corpus = load_corpus(one("a.xml", f"<dataset>{content}</dataset>"))
    assert (corpus.test.target, corpus.extra_references) == (["r1", "r2"], [])
    assert corpus.systems == {"S": ["h1", "h2"]}
