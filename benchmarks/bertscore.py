"""BERTScore for five systems, against five plain calls of bert-score."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.timing import Row, timed
from tmcore.metrics.bertscore import default_model, score_outputs

SENTENCES = 200
LAYER = 9  # bert-score's own for multilingual BERT, which it does not find under the model's full name


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")[:SENTENCES]


def measure(data: Path) -> Iterator[Row]:
    import bert_score

    model = default_model("tar")
    references = _lines(data / "es-tar" / "test.tar")
    outputs = {path.stem: _lines(path) for path in sorted((data / "es-tar" / "systems").iterdir())}
    ours: dict[str, np.ndarray] = {}
    theirs: dict[str, np.ndarray] = {}

    def plain_calls() -> None:
        for name, lines in outputs.items():
            theirs[name] = bert_score.score(lines, references, model_type=model, num_layers=LAYER)[2].numpy()

    score_outputs({"warm-up": references[:1]}, [references[:1]], model)  # downloads and imports
    seconds = timed(lambda: ours.update(score_outputs(outputs, [references], model)))
    peer_seconds = timed(plain_calls)
    for name in outputs:
        np.testing.assert_allclose(ours[name], theirs[name], atol=1e-5)
    yield Row(
        "BERTScore, five systems",
        f"es-tar, {SENTENCES} sentences, multilingual BERT",
        seconds,
        "five bert_score.score calls",
        peer_seconds,
        "2×",
    )
