"""However a study's files or columns are renamed and reordered, it loads the same text, or asks."""

import random

import pytest

from tests.corpus.layouts import files_of, outcome
from tmcore.errors import InputError

# Names that do not lie: each is usual for its role, or says nothing.
VAGUE = ["left", "col_a", "version", "anna", "x1", "mine", "big", "new", "best", "v2", "run", "data"]
SOURCES = ["source", "src", "Source·text", "input", "original", "English", "en", "src_en", "text", *VAGUE]
REFERENCES = [
    "reference",
    "ref",
    "target",
    "tgt",
    "gold",
    "human",
    "German",
    "de",
    "ground_truth",
    "translation",
]
REFERENCES += ["Reviewed", "final", "actual_translation", "human_reference", "target_text", *VAGUE]
OUTPUTS = [
    "hyp",
    "mt",
    "nllb",
    "prediction",
    "predicted_target",
    "gold-finetuned",
    "model_reference",
    "output",
]
OUTPUTS += ["source_copy_baseline", "with_ref", "machine_translation", "final_output", "nllb_de", *VAGUE]
REMARKS = ["source_id:N", "is_bad_source:L", "target_audience:L", "reference_no:N", "id:N", "source_domain:L"]
SPLITS = {
    "test": ["test", "eval", "newstest2020", "tst"],
    "train": ["train", "training", "corpus", "train2021"],
}


def table_layout(chance):
    names = [chance.choice(options) for options in (SOURCES, REFERENCES, OUTPUTS, OUTPUTS)]
    columns = [*map(":".join, zip(names, "SRAB", strict=True)), *chance.sample(REMARKS, 2)]
    suffix = chance.choice(["csv", "jsonl", "tsv"])
    layout = f"{chance.choice(['test', 'results', 'x'])}.{suffix}={','.join(chance.sample(columns, 6))}"
    return layout if len(set(names)) == 4 else table_layout(chance)


def file_layout(chance):
    sides = chance.choice(
        [("en", "de"), ("eng", "deu"), ("src", "tgt"), ("source", "reference"), ("src.en", "ref.de")]
    )
    shape = chance.choice(
        ["{0}.{1}", "{0}_{1}.txt", "{1}.{0}.txt", "{0}/{1}.txt", "data/{0}.{1}", "{0}.en-de.{1}"]
    )
    test, train = (chance.choice(SPLITS[split]) for split in ("test", "train"))
    named = [(test, sides[0], "S"), (test, sides[1], "R"), (train, sides[0], "ts"), (train, sides[1], "tt")]
    files = {shape.format(split, side): symbol for split, side, symbol in named}
    for name, symbol in zip(chance.sample(OUTPUTS, 2), "AB", strict=True):
        shape = chance.choice(
            ["{0}.de", "{0}.txt", "{1}.{0}.de", "{0}/{1}.de", "systems/{0}.txt", "{0}.en-de.txt"]
        )
        files[shape.format(name, test)] = symbol
    return " ".join(f"{name}={symbol}" for name, symbol in chance.sample(sorted(files.items()), len(files)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make_layout", "expected"), [(table_layout, ["S>R"]), (file_layout, ["ts>tt", "S>R"])]
)
def test_renaming_and_reordering_never_gives_other_text(write, make_layout, expected):
    chance, loaded, wrong = random.Random(0), 0, {}
    for number in range(200):
        layout = make_layout(chance)
        try:
            found = outcome(write(files_of(layout), str(number)), "en", "de")
        except InputError as error:
            found = "asks" if "Best guess" in str(error.__context__) else str(error)
        if not found.startswith("asks"):
            loaded += 1
            if [word for word in found.split() if ">" in word or word.startswith("ref=")] != expected:
                wrong[layout] = found
    assert wrong == {}
    assert loaded > 20  # half of the names say nothing, so most tables rightly ask
