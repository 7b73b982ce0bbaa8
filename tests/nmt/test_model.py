from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from tmcore.corpus import Pairs
from tmcore.errors import TMLensError
from tmcore.nmt.hardware import claimed_device
from tmcore.nmt.model import Translator
from tmcore.nmt.presets import PRESETS
from tmcore.nmt.replay import in_standard_shape
from tmcore.nmt.search import beam_search
from tmcore.nmt.tokens import END, PAD, START, UNKNOWN
from tmcore.nmt.training import History, loss_gradient
from tmcore.nmt.translation import translate

pytestmark = pytest.mark.slow

NARROW = {name: replace(PRESETS[name], width=16, layers=2) for name in ("small", "paper")}


def finish(trainer):
    with claimed_device(threads=1):
        while not trainer.finished:
            trainer.step()
    return trainer.model


@pytest.fixture(scope="module")
def trained(toy, start_training):
    trainer, task = start_training(toy, PRESETS["tiny"])
    return finish(trainer), task


def random_model(preset, target_words=12):
    """Large weights make the output depend on every part of the input."""
    model = Translator(NARROW[preset], 20, target_words)
    model.initialise(0)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter *= 8
    return model


@pytest.fixture
def source():
    generator = torch.Generator().manual_seed(0)
    rows = [torch.randint(4, 20, (length,), generator=generator) for length in (3, 12, 1, 7, 9, 2, 5, 12)]
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PAD)


def search(model, source, beam, limit=None):
    real = source != PAD
    return beam_search(
        model, source, real, torch.full((len(source),), limit) if limit else real.sum(1) + 3, beam
    )


@torch.no_grad()
def log_probabilities(model, sentence, words):
    """From the training pass, which shares no state handling with the search."""
    logits = model(sentence[sentence != PAD][None], torch.tensor([words]))
    logits[:, [PAD, START]] = -torch.inf
    return logits.log_softmax(1)


def test_the_tiny_model_learns_a_toy_task_and_copies_unknown_names(trained, toy):
    outputs = translate(*trained, np.arange(len(toy.dev), len(toy.dev) + len(toy.test)))
    right = [output == reference for output, reference in zip(outputs, toy.test.target, strict=True)]
    # Rounding differs between processors, which moves these shares as another seed would.
    assert np.mean(right) >= 0.7
    assert np.mean(right[::3]) >= 0.6  # those with a name


def test_a_translation_does_not_depend_on_its_batch(trained):
    rows = np.arange(70)
    assert translate(*trained, rows) == [translate(*trained, row[None])[0] for row in rows]


@pytest.mark.parametrize("preset", NARROW)
def test_padding_changes_nothing(preset, source):
    model = random_model(preset)
    assert search(model, source, 3) == [search(model, row[row != PAD][None], 3)[0] for row in source]


@pytest.mark.parametrize("preset", NARROW)
def test_beam_1_equals_greedy(preset, source):
    model = random_model(preset)
    for sentence, found in zip(source, search(model, source, 1, limit=8), strict=True):
        words = []
        while len(words) < 8:
            word = log_probabilities(model, sentence, [*words, END])[-1].argmax().item()
            if word == END:
                break
            words.append(word)
        assert found.words == words


@pytest.mark.parametrize("preset", NARROW)
def test_a_beam_that_holds_everything_finds_the_best_translation(preset, source):
    model = random_model(preset, target_words=6)
    candidates = [
        [*words, END] for length in range(1, 4) for words in product((UNKNOWN, 4, 5), repeat=length)
    ]
    for sentence, found in zip(source[:3], search(model, source[:3], 130, limit=4), strict=True):
        means = [log_probabilities(model, sentence, c)[range(len(c)), c].mean() for c in [[END], *candidates]]
        assert [*found.words, END] == [[END], *candidates][np.argmax(means)]


def test_the_encoder_equals_a_packed_bidirectional_lstm(source):
    model = random_model("small")
    reference = torch.nn.LSTM(16, 8, num_layers=2, bidirectional=True, batch_first=True)
    reference.load_state_dict(
        {
            name.replace("l0", f"l{layer}{suffix}"): weights
            for suffix, stack in (("", model.rightward), ("_reverse", model.leftward))
            for layer, lstm in enumerate(stack)
            for name, weights in lstm.state_dict().items()
        }
    )
    embedded, real = model.source_embedding(source) * model.preset.embedding_scale, source != PAD
    packed = torch.nn.utils.rnn.pack_padded_sequence(
        embedded, real.sum(1), batch_first=True, enforce_sorted=False
    )
    expected, _ = torch.nn.utils.rnn.pad_packed_sequence(reference(packed)[0], batch_first=True)
    torch.testing.assert_close(model.encode(source)[0].states[real], expected[real], atol=1e-4, rtol=0)


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_the_loss_gradient_equals_autograds(smoothing, source):
    logits = torch.randn(source.numel(), 20, generator=torch.Generator().manual_seed(0), requires_grad=True)
    loss = torch.nn.functional.cross_entropy(
        logits, source.flatten(), ignore_index=PAD, label_smoothing=smoothing, reduction="sum"
    )
    (loss / len(source)).backward()
    torch.testing.assert_close(loss_gradient(logits.detach(), source, smoothing), logits.grad)


@pytest.mark.parametrize("width", [16, 20])
def test_the_training_pass_with_feeding_has_the_gradients_of_decoding_word_by_word(width, source):
    model = Translator(replace(NARROW["paper"], width=width), 20, 20).double()
    model.initialise(0)
    target = source.flip(0)[:, :5]
    memory, state = model.encode(source)
    outputs = []
    for words in [torch.full((len(source), 1), START), *target[:, :-1].split(1, dim=1)]:
        output, _, state = model.decode(words, state, memory)
        outputs.append(output)
    expected, found = model.vocabulary(torch.cat(outputs, 1).flatten(0, 1)), model(source, target)
    torch.testing.assert_close(found, expected)
    gradients = [torch.autograd.grad(each.square().sum(), model.parameters()) for each in (found, expected)]
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("preset", NARROW)
def test_padding_a_batch_to_a_standard_shape_changes_no_gradient(preset, source):
    model = random_model(preset, target_words=20).double()

    def gradients(source, target):
        logits = model(source, target)
        return torch.autograd.grad(logits, model.parameters(), loss_gradient(logits.detach(), target, 0.1))

    batch = source[:, :9], source.flip(0)[:, :5]
    padded = in_standard_shape(*(side.numpy() for side in batch))
    assert [side.shape for side in padded] == [(16, 12), (16, 8)]
    torch.testing.assert_close(gradients(*map(torch.from_numpy, padded)), gradients(*batch))


def test_the_paper_preset_has_the_size_in_table_3():
    # The paper omits its vocabulary sizes: these two were solved for. The test pins the rest of the model.
    model = Translator(PRESETS["paper"], 7_188, 5_003)
    assert sum(parameter.numel() for parameter in model.parameters()) == 18_368_003


def test_stalls_are_epochs_that_do_not_beat_the_best_so_far():
    assert History(dev_losses=[3, 2, 2.5, 2.2, 1.999, 1.5]).stalls == 3


def test_training_stops_early_and_keeps_the_best_epoch(toy, quick, start_training):
    unrelated = replace(toy, dev=Pairs(toy.dev.source, toy.dev.target[::-1]))
    trainer, _ = start_training(unrelated, replace(quick, max_epochs=30))
    finish(trainer)
    losses = trainer.history.dev_losses
    assert len(losses) < 30
    assert trainer.dev_loss() == pytest.approx(min(losses), abs=1e-3)
    assert min(losses) < losses[-1] - 0.01


def test_divergence_is_an_error(toy, quick, start_training):
    trainer, _ = start_training(toy, quick)
    trainer.model.query.weight.data.fill_(torch.nan)
    with pytest.raises(TMLensError, match="diverged"):
        finish(trainer)


@pytest.mark.parametrize("preset", NARROW)
def test_only_the_seed_decides_the_weights_also_on_threads(preset, toy, start_training):
    def weights(seed):
        trainer, _ = start_training(toy, replace(NARROW[preset], max_epochs=1, min_epoch_batches=1), seed)
        return torch.nn.utils.parameters_to_vector(finish(trainer).parameters())

    alone = weights(1)
    with ThreadPoolExecutor(3) as threads:
        first, other, second = threads.map(weights, (1, 2, 1))
    assert torch.equal(first, alone)
    assert torch.equal(second, alone)
    assert not torch.equal(other, alone)
