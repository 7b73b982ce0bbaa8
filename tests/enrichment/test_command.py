import io
import os
import zipfile

import pytest

from tmcore.corpus import load_corpus
from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.export import zip_schemes
from tmcore.enrichment.schemes import parse_schemes

FILES = {
    "train.en": "The red door.\nThe red cup.\n\n",
    "train.de": "Die rote Tür.\nDie rote Tasse.\nLeer.\n",
    "dev.en": "A red door.\n",
    "dev.de": "Eine rote Tür.\n",
    "test.en": "My red cup!\n",
    "test.de": "Meine rote Tasse!\n",
}


@pytest.fixture
def study(tmp_path):
    (tmp_path / "study").mkdir()
    for name, text in FILES.items():
        (tmp_path / "study" / name).write_text(text, encoding="utf-8")
    return tmp_path / "study"


def test_formal_schemes_are_written_line_aligned_without_torch(tmlens, study, tmp_path):
    out = tmp_path / "out"
    arguments = ("enrich", study, "-s", "en", "-t", "de", "--scheme", "5,18", "--out", out)
    done = tmlens(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert " torch\n" not in done.stderr
    assert "formal" in done.stdout
    written = {str(path.relative_to(out)): path.read_bytes() for path in out.glob("*/*")}
    assert set(written) == {f"scheme-{number}/{name}" for number in ("05", "18") for name in FILES}
    assert written["scheme-05/train.de"].decode() == FILES["train.de"]
    assert written["scheme-05/train.en"].decode() == (
        "The red door. <tm-tgt> Die rote Tasse.\nThe red cup. <tm-tgt> Die rote Tür.\n\n"
    )
    assert written["scheme-05/test.en"].decode() == "My red cup! <tm-tgt> Die rote Tasse.\n"

    enricher = Enricher(load_corpus([study], "en", "de"))
    with zipfile.ZipFile(io.BytesIO(zip_schemes(enricher, parse_schemes("5,18")))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == written


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--scheme", "55"], "Unknown scheme '55'"),
        (["--scheme", "1", "--formal-cover", "best"], "maximal, minimum"),
        (["--scheme", "1", "--max-words", "0"], "at least 1"),
        (["--scheme", "19", "--min-gain", "nan"], "above 0"),
        (["--scheme", "all", "--alignments", "missing.align"], "not found"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmlens, study, tmp_path, options, message):
    done = tmlens("enrich", study, "-s", "en", "-t", "de", "--out", tmp_path / "out", *options, fails=True)
    assert message in done.stderr
    assert not list(tmp_path.glob("out/*"))


def test_a_users_file_is_replaced_only_with_force(tmlens, study, tmp_path):
    arguments = ("enrich", study, "-s", "en", "-t", "de", "--out", tmp_path / "out", "--scheme")
    tmlens(*arguments, "2")
    (edited := tmp_path / "out/scheme-02/train.en").write_text("mine")
    assert "--force" in tmlens(*arguments, "1,2", fails=True).stderr
    assert not (tmp_path / "out/scheme-01").exists()
    tmlens(*arguments, "1")
    assert edited.read_text() == "mine"
    tmlens(*arguments, "2", "--force")
    assert edited.read_text().startswith("The red door.")
