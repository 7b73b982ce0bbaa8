"""The GPU path, as far as a CPU can simulate it."""

import multiprocessing
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import torch

from tmcore.gpus import best_device, usable_gpus
from tmcore.nmt import hardware, training
from tmcore.nmt.tokens import PAD

pytestmark = pytest.mark.slow

GIGABYTE = 1024**3


@pytest.fixture
def pretend_gpus(monkeypatch):
    def pretend(*capabilities, free=(80, 80, 80)):
        answers = {
            "is_available": lambda: True,
            "device_count": lambda: len(capabilities),
            "get_arch_list": lambda: ["sm_75", "sm_90a", "sm_100", "compute_120"],
            "get_device_capability": lambda gpu: capabilities[gpu],
            "get_device_properties": lambda gpu: SimpleNamespace(uuid=f"card-{gpu}"),
            "mem_get_info": lambda gpu: (free[gpu] * GIGABYTE, 80 * GIGABYTE),
        }
        for name, answer in answers.items():
            monkeypatch.setattr(torch.cuda, name, answer)

    return pretend


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_the_float16_gradient_is_within_a_thousandth_of_the_float32_one(smoothing):
    """Near convergence the right word has nearly all the probability, and the gradient is tiny."""
    generator = torch.Generator().manual_seed(0)
    target = torch.randint(4, 5000, (64, 12), generator=generator)
    target[::2, -3:] = PAD
    logits = torch.randn(target.numel(), 5000, generator=generator).scatter(1, target.view(-1, 1), 14).half()
    exact = logits.float().requires_grad_()
    loss = torch.nn.functional.cross_entropy(
        exact, target.flatten(), ignore_index=PAD, label_smoothing=smoothing, reduction="sum"
    )
    (loss / len(target)).backward()

    scaler = torch.amp.GradScaler("cpu")
    scaled = training.scaled_loss_gradient(logits, target, smoothing, scaler)
    assert scaled.dtype == torch.float16
    assert (scaled.float() / scaler.get_scale() - exact.grad).norm() / exact.grad.norm() < 0.001
    assert torch.equal(scaled == 0, exact.grad == 0)


def test_a_model_learns_in_float16_with_a_scaler(toy, quick, start_training, monkeypatch):
    monkeypatch.setattr(training, "mixed_precision", lambda device: torch.autocast("cpu", torch.float16))
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its LSTM has no float16 gradient
    trainer, _ = start_training(toy, quick)
    trainer.scaler = torch.amp.GradScaler("cpu", init_scale=1024)
    before = trainer.dev_loss()
    while not trainer.finished:
        trainer.step()
    assert trainer.dev_loss() < before - 0.1


def test_a_gpu_too_old_for_pytorch_is_passed_over(pretend_gpus):
    pretend_gpus((6, 1), (7, 5), (12, 1))
    assert (usable_gpus(), best_device()) == ([1, 2], "cuda:1")
    pretend_gpus((6, 1))
    with hardware.claimed_device(threads=1) as device:
        assert device.type == "cpu"


def test_models_spread_over_the_gpus_that_have_room(pretend_gpus):
    pretend_gpus((9, 0), (9, 0), (9, 0), free=(80, 1, 80))
    with ExitStack() as running:
        assert [running.enter_context(hardware.least_busy_gpu()) for _ in range(3)] == [
            (0, 0),
            (2, 0),
            (0, 1),
        ]
    with hardware.least_busy_gpu() as (gpu, _):
        assert gpu == 0


@pytest.mark.filterwarnings("ignore:.*fork")
def test_separate_workers_choose_separate_gpus(pretend_gpus):
    pretend_gpus((9, 0), (9, 0))
    processes = multiprocessing.get_context("fork")
    chosen, done = processes.Queue(), processes.Event()

    def work():
        with hardware.least_busy_gpu() as (gpu, _):
            chosen.put(gpu)
            done.wait(60)

    workers = [processes.Process(target=work) for _ in range(2)]
    for worker in workers:
        worker.start()
    gpus = {chosen.get(timeout=60) for _ in workers}
    done.set()
    for worker in workers:
        worker.join()
    assert gpus == {0, 1}


def test_lstms_do_not_decode_in_tf32(pretend_gpus, monkeypatch):
    pretend_gpus((9, 0))
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", True)
    for name in ("device", "stream", "empty_cache"):
        monkeypatch.setattr(torch.cuda, name, lambda *_: ExitStack())
    monkeypatch.setattr(hardware, "_stream", lambda *_: None)
    with hardware.claimed_device(threads=1) as device:
        assert device == torch.device("cuda", 0)
        assert torch.backends.cudnn.rnn.fp32_precision != "tf32"
