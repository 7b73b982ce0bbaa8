"""Tables and workbooks as public data sets and linguists lay them out. `layouts.py` has the shorthand."""

import io
import json

import pandas as pd
import pytest

from tests.corpus.layouts import files_of, lines_of, outcome
from tests.corpus.writers import delimited, workbook
from tmcore.corpus import load_corpus, read_pairs
from tmcore.errors import InputError

S, R, F, A, B = map(lines_of, "SRFAB")
VERSES = [f"1 Corinthians 13:{number}" for number in range(1, 13)]
OUTPUT = files_of("hyp.txt=A")


def rows(header, *columns):
    return [header.split(","), *zip(*columns, strict=True)]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read(write, files):
    return outcome(write(files), "en", "de", names=True)


def test_a_column_of_verses_is_no_reference(write):
    table = delimited(rows("Reference,Source,Target,NLLB", VERSES, S, R, A))
    assert read(write, {"t.csv": table}) == "S>R NLLB=A"


def test_a_column_of_citations_is_not_taken_for_the_source(write):
    assert read(write, files_of("t.csv=Source:B,Text:S,Reference:R,NLLB:A")) == "asks: S>R NLLB=A"
    source, reference, output = (
        [line * (1 + at % 3) for at, line in enumerate(lines)] for lines in (S, R, A)
    )
    table = delimited(rows("source,text,reference", source, output, reference))
    assert load_corpus(write({"t.csv": table})).test.source == source  # its lengths follow the reference's


@pytest.mark.parametrize(("header", "ids"), [("verse", VERSES), ("stringID", [f"k{n}" for n in range(12)])])
def test_rows_join_by_an_id_of_any_name(write, header, ids):
    files = {
        "test.en.csv": delimited(rows(f"{header},text", ids, S)),
        "test.de.csv": delimited(rows(f"{header},text", ids[::-1], R[::-1])),
        "sub.csv": delimited(rows(f"{header},output", ids[::-1], A[::-1])),
    }
    assert read(write, files) == "S>R sub=A"


def test_rows_that_name_the_other_direction(write):
    tatoeba = "".join(f"deu\teng\t{r}\t{s}\n" for s, r in zip(S, R, strict=True))
    assert read(write, OUTPUT | {"test.txt": tatoeba}) == "S>R hyp=A"
    records = (
        {"src_lang": "de", "tgt_lang": "en", "source": r, "target": s} for s, r in zip(S, R, strict=True)
    )
    assert outcome(write(OUTPUT | {"test.jsonl": json_lines(records)}, "other"), "en", "de") == "asks: S>R A"


def test_a_row_for_each_language_and_sentence(write):
    records = [
        {"id": number, "iso_639_3": code, "iso_15924": "Latn", "text": text, "split": "devtest"}
        for code, texts in {"deu": R, "eng": S, "fra": F}.items()
        for number, text in enumerate(texts)
    ]
    assert read(write, OUTPUT | {"flores.jsonl": json_lines(records)}) == "S>R hyp=A"


def test_outputs_repeated_for_each_rater(write):
    ratings = [
        (system, line, rater, S[line], R[line], output[line])
        for system, output in {"a": A, "b": B}.items()
        for line in range(12)
        for rater in ("one", "two", "three")
    ]
    table = delimited([("system", "seg_id", "rater", "source", "reference", "target"), *ratings])
    assert read(write, {"t.csv": table}).startswith("S>R a=A b=B")


@pytest.mark.parametrize(
    ("sheets", "expected"),
    [
        (
            {"All": [("", "Human", "Machine", "Machine"), *rows("English,German,a,b", S, R, A, B)]},
            "S>R a=A b=B",
        ),
        ({"a": rows("src,ref,mt", S, R, A), "b": rows("src,ref,mt", S, R, B)}, "S>R a=A b=B"),
        ({"French": rows("src,ref,a", S, F, B), "German": rows("src,ref,a", S, R, A)}, "S>R a=A"),
        ({"test": rows("en,de", S, R), "outputs": rows("en,a,b", S, A, B)}, "S>R a=A b=B"),
    ],
)
def test_worksheets(write, sheets, expected):
    assert read(write, {"t.xlsx": workbook(sheets)}) == expected


def test_a_list_of_codes_is_no_training_data(write):
    files = files_of("test.en=S test.de=R hyp.txt=A") | {"LANGUAGES.tsv": "afr\tAfrikaans\nbem\tBemba\n"}
    assert read(write, files) == "S>R hyp=A"


def test_examples_from_the_test_set_are_no_training_data(write):
    examples = delimited(rows("en,de", S[:5], R[:5]))
    assert read(write, files_of("test.en=S test.de=R hyp.txt=A") | {"examples.csv": examples}) == "S>R hyp=A"


def test_a_sheet_of_notes_does_not_stop_the_pairs(one):
    book = workbook({"About": [("Made in May.",), ("Ask first.",)], "Data": rows("English,German", S, R)})
    assert read_pairs(one("a.xlsx", book)).target == R


@pytest.mark.parametrize("options", [{}, {"index": True}, {"compression": "zstd"}, {"row_group_size": 5}])
@pytest.mark.parametrize("dtype", ["object", "string[pyarrow]", "category"])
def test_parquet_as_pandas_writes_it(one, options, dtype):
    content = io.BytesIO()
    pd.DataFrame({"en": S, "de": R}, index=range(36, 0, -3), dtype=dtype).to_parquet(content, **options)
    pairs = read_pairs(one("a.parquet", content.getvalue()), source_lang="en", target_lang="de")
    assert (pairs.source, pairs.target) == (S, R)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "tmx", "xlf", "jsonl", "po"])
def test_an_empty_file_is_called_empty(one, suffix):
    with pytest.raises(InputError, match="is empty"):
        read_pairs(one(f"a.{suffix}", ""))


def test_an_empty_column_is_named(one):
    with pytest.raises(InputError, match="column source is empty"):
        read_pairs(one("a.csv", delimited(rows("source,target", [""] * 12, R))))
