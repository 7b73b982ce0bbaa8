import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from tmcore import progress
from tmcore.errors import InputError
from tmcore.metrics import bertscore
from tmcore.metrics.bertscore import UntrustedScore, default_model, model_identity, score_outputs, signature

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not find_spec("bert_score"), reason="needs the bertscore extra"),
]

MBERT = "google-bert/bert-base-multilingual-cased"
ROBERTA = "FacebookAI/roberta-base"
XLMR = "FacebookAI/xlm-roberta-base"
REFERENCES = ["The door is red.", "She bought two blue cups at the market.", "Yes", "It rained all night."]
OUTPUTS = ["The door was red.", "Two blue cups she bought.", "Yes", "We have no bread, sadly."]
# Letters of each script in an arbitrary order.
INUKTITUT, CHEROKEE, AMHARIC = ("ᐊᑎᖅ ᓄᓇᒥ.", "ᑕᒪᓐᓇ ᐃᒡᓗ."), ("ᎠᎹ ᏣᎳᎩ.", "ᎣᏏᏲ ᏂᎯ."), ("ሰላም ውሃ.", "ዛሬ ቤት.")


def score(outputs, references, model):
    return score_outputs({"a": outputs}, [references], model)["a"]


def plain(outputs, references, model, layer):
    import bert_score

    return bert_score.score(outputs, references, model_type=model, num_layers=layer)[2].numpy()


def save_tiny_model(folder, seed=0):
    """A random BERT of four layers that takes 16 tokens and knows the letters of ASCII."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = "abcdefghijklmnopqrstuvwxyz.,"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    BertTokenizer(vocab={token: i for i, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32, "num_hidden_layers": 4}
    BertModel(BertConfig(vocab_size=len(tokens), max_position_embeddings=16, **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("wmt5"))  # bert-score would load this path as T5


@pytest.mark.parametrize(
    ("model", "layer"), [(MBERT, 9), (XLMR, 9), ("distilbert/distilbert-base-uncased", 5)]
)
def test_equals_bert_score(model, layer):
    assert score(OUTPUTS, REFERENCES, model) == pytest.approx(
        plain(OUTPUTS, REFERENCES, model, layer), abs=1e-5
    )


def test_encoder_decoder_model_equals_bert_score_and_scores_a_single_token():
    model = "google-t5/t5-small"
    found = score(OUTPUTS, REFERENCES, model)
    assert found[:2] == pytest.approx(plain(OUTPUTS[:2], REFERENCES[:2], model, 6), abs=1e-5)
    assert found[2] == pytest.approx(1)


def test_roberta_keeps_its_prefix_space():
    assert score(["Yesterday it rained"], ["It rained yesterday"], ROBERTA) == pytest.approx(
        [0.9090], abs=1e-4
    )


def test_empty_lines_score_zero(tiny):
    assert score(["", "a b", " ", "\u200b"], ["a b", "", "", "a"], tiny).tolist() == [0, 0, 0, 0]


def test_best_reference_counts_and_a_missing_one_does_not(tiny):
    found = score_outputs({"a": ["red", "cup"]}, [["door", "blue"], ["red", None]], tiny)["a"]
    assert found == pytest.approx([1, score(["cup"], ["blue"], tiny)[0]], abs=1e-5)


def test_text_past_the_models_length_counts(tiny):
    start = "a b c d e f g " * 4
    same, different = score([start + "h i j", start + "x y z"], [start + "h i j"] * 2, tiny)
    assert same == pytest.approx(1)
    assert different < 0.999


def test_refuses_huge_segments_and_unequal_lengths(tiny):
    with pytest.raises(InputError, match="10,000 at most"):
        score(["a " * 10_001], ["a"], tiny)
    with pytest.raises(InputError, match="1, 2"):
        score(["a", "b"], ["a"], tiny)


def test_chunks_and_company_change_no_score_and_no_sentence_is_embedded_twice(tiny, monkeypatch):
    outputs = {"a": ["red", "cup", "red", "a b c"], "b": ["cup", "cup", "tea", "red"]}
    references = ["red door", "tea", "blue", "red door"]
    alone = {name: score(lines, references, tiny) for name, lines in outputs.items()}
    monkeypatch.setattr(bertscore, "_TOKENS_PER_CHUNK", 1)
    steps = []
    with progress.listening(lambda _, done, total: steps.append((done, total))):
        together = score_outputs(outputs, [references], tiny)
    for name in outputs:
        assert together[name] == pytest.approx(alone[name], abs=1e-5)
    distinct_tokens = len("red" "cup" "abc" "tea" "reddoor" "blue")  # fmt: skip
    assert steps[-1] == (distinct_tokens, distinct_tokens)


@pytest.mark.parametrize(
    ("model", "scripts"),
    [
        (MBERT, [INUKTITUT, CHEROKEE, AMHARIC]),
        (ROBERTA, [INUKTITUT, CHEROKEE, AMHARIC]),
        (XLMR, [INUKTITUT, CHEROKEE]),
    ],
)
def test_withheld_for_one_sentence_in_a_script_that_the_model_cannot_read(model, scripts):
    for output, reference in scripts:
        with pytest.raises(UntrustedScore, match="cannot read 100%"):
            score([output], [reference], model)


def test_default_for_amharic_reads_it():
    assert score([AMHARIC[0]], [AMHARIC[1]], default_model("am"))[0] < 0.95


def test_odd_unreadable_lines_get_no_score(tiny):
    references = [*REFERENCES * 2, INUKTITUT[0], "🎉", "he said ᐊᑎ", "red door"]
    found = score([*OUTPUTS * 2, INUKTITUT[1], "😀", "he said ᓄᓇ", INUKTITUT[1]], references, tiny)
    assert np.isnan(found).tolist() == [False] * 8 + [True] * 3 + [False]
    assert found[-1] < 0.9  # an unreadable output is a bad one, and must not drop out of the mean


def test_real_corpora_are_withheld_only_for_inuktitut(real_data):
    def withheld(path):
        lines = (real_data / path).read_text(encoding="utf-8").split("\n")[:300]
        try:
            score_outputs({}, [lines], default_model(path.rpartition(".")[2]))
        except UntrustedScore:
            return True
        return False

    paths = ["es-tar/test.tar", "de-hsb/test.hsb", "de-rm/test.rm", "en-ja/test.ja", "iu-en/sample.en"]
    assert list(filter(withheld, [*paths, "iu-en/sample.iu"])) == ["iu-en/sample.iu"]


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer.json"])
def test_incomplete_folder_is_named(tmp_path, lost):
    save_tiny_model(tmp_path)
    (tmp_path / lost).unlink()
    with pytest.raises(InputError, match="Cannot load the BERTScore model"):
        score(["a"], ["a"], str(tmp_path))


def test_mistyped_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot load the BERTScore model '.*typo'"):
        score(["a"], ["a"], str(tmp_path / "typo"))


def test_identity_follows_a_folders_content_and_hides_its_path(tmp_path):
    first = model_identity(save_tiny_model(tmp_path))
    assert model_identity(save_tiny_model(tmp_path)) == first
    assert model_identity(save_tiny_model(tmp_path, seed=1)) != first
    assert str(tmp_path.parent) not in signature(str(tmp_path))
    assert model_identity("roberta-base") == model_identity(ROBERTA)


def test_signature_names_the_layer_without_loading_torch():
    code = "import sys, tmcore.metrics.bertscore as b; print(b.signature(b.default_model('en-GB')))"
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "roberta-large|layer:17|" in done.stdout


@pytest.mark.parametrize("lang", ["en", "zh", "am", "de"])
def test_the_default_models_have_bert_scores_layers(lang):
    from bert_score.utils import model2layers

    model = default_model(lang)
    assert f"|layer:{model2layers[model.split('/')[1]]}|" in signature(model)
