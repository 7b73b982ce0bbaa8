"""CSV, TSV, xlsx, JSON and Parquet."""

import csv
import json
import zipfile

import pandas as pd
import pytest

from tests.corpus.writers import delimited, parquet, workbook
from tmcore.corpus import load_corpus, read_pairs
from tmcore.errors import InputError

PAIRS = [("Good morning, Ann", "Bonjour, Anne"), ("The door is red.", "La porte est rouge.")]


def read(path, **options):
    pairs = read_pairs(path, **options)
    return list(zip(pairs.source, pairs.target, strict=True))


def test_cells_stay_text(one):
    content = "source,target\nnull,NA\n1.50,007\nNone,\n"
    assert read(one("a.csv", content)) == [("null", "NA"), ("1.50", "007"), ("None", "")]
    assert read(one("a.jsonl", '{"source": 1.50, "target": "null"}')) == [("1.50", "null")]
    assert read(one("a.xlsx", workbook({"a": [("source", "target"), (12, 1.5)]}))) == [("12", "1.5")]


@pytest.mark.parametrize(
    "rows",
    [
        PAIRS,
        [("Source ", " TARGET"), *PAIRS],
        [
            ("My corpus", ""),
            ("Exported", "Monday"),
            ("", ""),
            ("source", "target"),
            PAIRS[0],
            ("", ""),
            PAIRS[1],
        ],
        [("id", "target_text", "source_text"), *[(str(n), t, s) for n, (s, t) in enumerate(PAIRS)]],
        [(str(n), *pair) for n, pair in enumerate(PAIRS, 1)],
        [("", "es", "tar"), *[(str(n), *pair) for n, pair in enumerate(PAIRS)]],
        [("Spanish", "Wixárika"), *PAIRS],
        [("src_lang", "src", "Translation (fr)"), *[("en", *pair) for pair in PAIRS]],
    ],
)
@pytest.mark.parametrize("form", [",", ";", "\t", "xlsx"])
def test_layouts_that_people_type(one, rows, form):
    if form == "xlsx":
        path = one("a.xlsx", workbook({"Sheet1": rows}))
    else:
        path = one("a.tsv" if form == "\t" else "a.csv", delimited(rows, form))
    assert read(path) == PAIRS


@pytest.mark.parametrize(
    "first", [("No", "Non"), ("cat", "gat"), ("Text", "Texte"), ("The source", "La source")]
)
def test_a_short_first_pair_is_not_a_header(one, first):
    assert read(one("a.tsv", delimited([first, *PAIRS], "\t", quoting=csv.QUOTE_NONE))) == [first, *PAIRS]


@pytest.mark.parametrize(
    "rows",
    [
        [('"Never closed', "Jamais"), ("b", "y"), ("c", "z")],
        [('"Opens here', "Ici"), ('closes here"', "là")],
        [("a", '"Opens'), ("b", 'closes"')],
        [('"Hello."', '"Salut."'), ("b", "y")],
        [('"Hello," he said', "Salut"), ("b", 'say ""y""')],
    ],
)
def test_quotes_in_plain_tsv_are_text(one, rows):
    assert read(one("a.tsv", "".join(f"{s}\t{t}\n" for s, t in rows))) == rows


@pytest.mark.parametrize("cell", ['He said "hi"', "two\nlines", "a\ttab"])
def test_tsv_quoted_by_excel_or_pandas(one, cell):
    rows = [(cell, "x"), *PAIRS]
    assert read(one("a.tsv", delimited([("source", "target"), *rows], "\t"))) == rows


@pytest.mark.parametrize("header", [("question", "answer"), ("en", "mt"), ("id", "en"), ("input", "output")])
def test_headers_that_could_mean_something_else(one, header):
    assert read(one("a.csv", delimited([header, *PAIRS]))) == PAIRS


def test_a_files_name_tells_the_languages_of_bare_columns(one):
    assert read(one("a.en-fr.tsv", "a b\tx y\n"), source_lang="fr", target_lang="en") == [("x y", "a b")]


def test_rows_in_both_directions_are_refused(one):
    with pytest.raises(InputError, match="mixes 2 languages"):
        read(one("a.csv", "src_lang,source,target\nen,a,x\nfr,y,b\n"))


def test_tables_of_one_column_stand_for_text_files(write):
    files = {"test.en.csv": 'text\n"a, b"\nc\n', "test.fr.csv": "x\ny\n", "systems/s.csv": "hyp\n\n2\n"}
    corpus = load_corpus(write(files), "en", "fr")
    assert (corpus.test.source, corpus.test.target, corpus.systems) == (
        ["a, b", "c"],
        ["x", "y"],
        {"s": ["", "2"]},
    )


def test_excel_unicode_text_is_a_table(one):
    assert read(one("a.txt", delimited([("en", "fr"), *PAIRS], "\t").decode().encode("utf-16"))) == PAIRS


def test_titles_and_fences_around_a_bare_table_are_no_pairs(one):
    assert read(one("a.tsv", b"My pairs\n\n```\n" + delimited(PAIRS, "\t") + b"```\n")) == PAIRS


@pytest.mark.parametrize("content", ["", "source,target\n", "source,target\n,x\n,y\n"])
def test_a_table_without_pairs_is_refused(one, content):
    with pytest.raises(InputError, match=r"is empty|yields no pairs"):
        read(one("a.csv", content))


def test_broken_csv_names_its_line(one):
    with pytest.raises(InputError, match="line 3: a quoted cell"):
        read(one("a.csv", 'source,target\na,x\n"b,y\nc,z\n'))
    with pytest.raises(InputError, match="line 3: 3 cells"):
        read(one("a.csv", "source,target\na,x\nb,and,y\n"))


def test_columns_by_language_name_or_number(one):
    path = one("a.csv", "de,English,fr\nTür,door,porte\n")
    assert read(path, source_lang="en", target_lang="de") == [("door", "Tür")]
    assert read(path, source_column="FR", target_column=2) == [("porte", "door")]
    with pytest.raises(InputError, match=r"de, English, fr. Which is the source"):
        read(path)
    with pytest.raises(InputError, match=r"no column it.*de, English, fr"):
        read(path, source_lang="de", target_column="it")
    with pytest.raises(InputError, match="Which is the source"):
        read(one("b.tsv", "a b\tc d\te f\n"))


def test_one_table_holds_a_whole_test_set(one):
    header = ("ID", "Domain", "Source", "Reference", "ref2", "nllb", "MT", "comet")
    rows = [
        ("7", "news", *PAIRS[0], "Salut", "Bonjour Anne", "Salut Anne", "0.8"),
        ("8", "web", *PAIRS[1], "", "La porte", "", "0.1"),
    ]
    corpus = load_corpus(one("results.csv", delimited([header, *rows])))
    assert corpus.systems == {"nllb": ["Bonjour Anne", "La porte"], "MT": ["Salut Anne", ""]}
    assert corpus.extra_references == [["Salut", None]]
    assert corpus.labels == {"Domain": ["news", "web"]}


def test_splits_come_from_worksheets_or_a_column(one):
    sheets = {"About": [("Notes",)], "Train": [("en", "fr"), PAIRS[0]], "Test": [("en", "fr"), PAIRS[1]]}
    rows = [("split", "en", "fr"), ("train", *PAIRS[0]), ("test", *PAIRS[1])]
    for path in (one("all.xlsx", workbook(sheets)), one("all.csv", delimited(rows))):
        corpus = load_corpus(path)
        assert (corpus.train.source, corpus.test.target) == ([PAIRS[0][0]], [PAIRS[1][1]])
    assert corpus.test.origin(0) == ("all.csv [test]", 3)
    assert read(path) == PAIRS


def test_hugging_face_exports(write):
    rows = [{"id": 1, "source": "web", "translation": {"fr": t, "en": s}} for s, t in PAIRS]
    folder = write({
        "data/train-00000-of-00001.parquet": parquet(rows),
        "data/validation.json": "\n".join(map(json.dumps, rows)),
        "data/test.json": json.dumps({"data": rows}, indent=2),
        "dataset_infos.json": '{"default": {"description": "x"}}',
    })  # fmt: skip
    corpus = load_corpus(folder, "en", "fr")
    assert [list(zip(p.source, p.target, strict=True)) for p in corpus.splits.values()] == [PAIRS] * 3


def test_outputs_line_up_with_a_table_that_has_gaps(write):
    test = '{"src": "a", "ref": ["x", "xx"]}\n{"src": "b", "ref": null}\n{"src": "c", "ref": ["z"]}\n'
    files = {"test.jsonl": test, "systems/all.txt": "1\n2\n3\n", "systems/kept.txt": "1\n3\n"}
    corpus = load_corpus(write(files | {"systems/table.csv": "source,hyp\na,1\nc,3\n"}))
    assert corpus.systems == {name: ["1", "3"] for name in ("all", "kept", "table")}
    assert corpus.extra_references == [["xx", None]]


def test_broken_json_names_its_line(one):
    with pytest.raises(InputError, match="line 3: not valid JSON"):
        read(one("a.jsonl", '{"en": "a", "fr": "x"}\n\n{"en": "b", \n'))
    with pytest.raises(InputError, match="line 1: half of a character"):
        read(one("a.jsonl", '{"en": "\\ud83d", "fr": "x"}\n'))


def _json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_languages_listed_beside_their_translations(one):
    first, second = PAIRS
    records = [
        {"translation": {"language": ["en", "fr"], "translation": first}},
        {"translation": {"language": ["de", "fr"], "translation": ["Guten Tag", "Bonjour"]}},
        {"translation": {"language": ["fr", "de", "en"], "translation": [second[1], "Tür", second[0]]}},
    ]
    assert read(one("a.jsonl", _json_lines(records)), source_lang="en", target_lang="fr") == PAIRS


def test_parquet_text_stored_as_bytes(tmp_path):
    columns = {"en": [b"coffee"], "fr": ["café".encode()], "audio": [b"RIFF\0\xff"]}
    pd.DataFrame(columns).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet", source_lang="en", target_lang="fr") == [("coffee", "café")]
    pd.DataFrame(columns | {"fr": ["café".encode("cp1252")]}).to_parquet(tmp_path / "a.parquet")
    with pytest.raises(InputError, match="utf-8"):
        read(tmp_path / "a.parquet", source_lang="en", target_lang="fr")


@pytest.mark.parametrize("side", ["source", "target"])
def test_a_list_of_words_is_not_cut_to_its_first(one, side):
    records = [{"source": source, "target": target} for source, target in PAIRS]
    with pytest.raises(InputError, match=f"{side}.* holds lists"):
        read(one("a.jsonl", _json_lines(record | {side: record[side].split()} for record in records)))


def test_references_without_spaces_are_not_taken_for_words(write):
    record = {"source": "I am happy", "references": ["我很高兴", "我很开心"], "mt": "我很快乐"}
    corpus = load_corpus(write({"test.jsonl": _json_lines([record] * 2)}), "en", "zh")
    assert (corpus.test.target[0], corpus.extra_references[0][0]) == ("我很高兴", "我很开心")


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
def test_json_as_pandas_writes_it(one, orient):
    frame = pd.DataFrame(PAIRS, columns=["en", "fr"], index=[10, 2])
    assert read(one("a.json", frame.to_json(orient=orient)), source_lang="en", target_lang="fr") == PAIRS


def test_csv_with_both_languages_in_one_cell(one):
    pairs = [*PAIRS, ('It\'s "here"', "C'est\tici")]
    content = pd.DataFrame({"translation": [{"fr": fr, "en": en} for en, fr in pairs]}).to_csv()
    assert read(one("a.csv", content), source_lang="en", target_lang="fr") == pairs
    with pytest.raises(InputError, match="line 3"):
        read(one("a.csv", content.replace("red.'}", "red.")), source_lang="en", target_lang="fr")


def test_languages_named_on_every_row_are_no_header(one):
    path = one("a.tsv", "".join(f"eng\tfra\t{source}\t{target}\n" for source, target in PAIRS))
    assert read(path, source_lang="en", target_lang="fr") == PAIRS
    assert read(path, source_column="3", target_column="4") == PAIRS


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 0, 1, 2], [1, 3, 0, 2]])
def test_outputs_follow_their_sources_into_the_test_sets_order(write, order):
    rows = [("the café", "first"), ("a door", "second"), ("the café", "third"), ("be quick", "fourth")]
    outputs = [{"src": rows[at][0].replace("é", "e\u0301 "), "mt": rows[at][1]} for at in order]
    files = {"test.en": "".join(f"{source}\n" for source, _ in rows), "test.fr": "a\nb\nc\nd\n"}
    corpus = load_corpus(write(files | {"systems/mine.jsonl": _json_lines(outputs)}), "en", "fr")
    assert corpus.systems == {"mine": ["first", "second", "third", "fourth"]}
    assert [note.kind for note in corpus.notes] == ["reordered"] * (order != sorted(order))


@pytest.mark.parametrize("name", ["mt", "my_model", 0])
@pytest.mark.parametrize("index", [True, False])
def test_outputs_as_pandas_writes_them(write, name, index):
    outputs = [target for _, target in PAIRS]
    files = {"test.en": "a\nb\n", "test.fr": "c\nd\n", "systems/b.json": pd.Series(outputs).to_json()}
    files["systems/a.csv"] = pd.DataFrame({name: outputs}).to_csv(index=index)
    assert load_corpus(write(files), "en", "fr").systems == {"a": outputs, "b": outputs}


@pytest.mark.parametrize("index", [True, False])
def test_columns_that_pandas_numbered(one, index):
    assert read(one("a.tsv", pd.DataFrame(PAIRS).to_csv(sep="\t", index=index))) == PAIRS


def test_an_open_document_spreadsheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = (
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in [("en", "fr"), *PAIRS]
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr("content.xml", f'<table:table table:name="a">{"".join(rows)}</table:table>')
    assert read(tmp_path / "a.ods") == PAIRS
