"""BERTScore for many systems at once, withheld where the model cannot read the text.

The layer table, the encoding and the matching are bert-score's. Loading and batching are done here,
because its own drop RoBERTa's prefix space, fail on empty lines and cut long ones.
"""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any

import numpy as np
import regex

from tmcore import progress
from tmcore.cache import key_of
from tmcore.errors import InputError, TMLensError, import_extra
from tmcore.languages import base_language

MAX_SENTENCE_TOKENS = 10_000  # matching takes memory in the square of this
MAX_UNREAD_IN_TEST_SET = 1 / 3
MAX_UNREAD_IN_SENTENCE = 1 / 2
_TOKENS_PER_BATCH = 1_024
_TOKENS_PER_CHUNK = 100_000  # whose embeddings are in memory together

_MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
_DEFAULT_MODELS = {
    "en": "FacebookAI/roberta-large",
    "zh": "google-bert/bert-base-chinese",
    # Multilingual BERT lacks the scripts of these languages, or many of their letters.
    **dict.fromkeys(
        ["am", "amh", "km", "khm", "lo", "lao", "or", "ory", "si", "sin", "ti", "tir"],
        "FacebookAI/xlm-roberta-base",
    ),
}
# As bert-score lists them. Asking it would load torch, only to sign scores that may be cached.
_DEFAULT_LAYERS = {
    _MULTILINGUAL: 9,
    "FacebookAI/roberta-large": 17,
    "FacebookAI/xlm-roberta-base": 9,
    "google-bert/bert-base-chinese": 8,
}
# bert-score knows these families by the names that they had before they moved to an owner.
_OWNERS = {
    "albert": "albert", "bert": "google-bert", "distilbert": "distilbert", "distilroberta": "distilbert",
    "roberta": "FacebookAI", "t5": "google-t5", "xlm": "FacebookAI", "xlnet": "xlnet",
}  # fmt: skip
# Families whose tuned layer is not three quarters of the way up, by (model type, depth).
_FAMILY_LAYERS = {("roberta", 12): 10, ("roberta", 24): 17, ("xlm-roberta", 24): 17}

_LETTER = regex.compile(r"[\p{L}\p{Co}\p{Cn}]")  # with private-use and unassigned characters
_VISIBLE = regex.compile(r"[^\s\p{Cc}\p{Cf}\p{M}\ufffd]")


class UntrustedScore(TMLensError):
    """The model cannot read the references, so its scores would mean nothing."""


def default_model(lang: str | None) -> str:
    return _DEFAULT_MODELS.get(base_language(lang), _MULTILINGUAL)


def model_identity(model: str) -> str:
    """The full name of a hub model, or a digest of a folder's files."""
    if not (folder := _folder(model)):
        owner = None if "/" in model else _OWNERS.get(model.split("-")[0])
        return f"{owner}/{model}" if owner else model
    files = sorted(path for path in folder.iterdir() if path.is_file())
    digests = [(p.name, _file_digest(p.resolve(), p.stat().st_size, p.stat().st_ctime_ns)) for p in files]
    return f"{folder.resolve().name}@{key_of(digests)[:16]}"


def signature(model: str) -> str:
    fields = ["F1", f"model:{model_identity(model)}"]
    if util.find_spec("bert_score"):  # a saved study also opens without the extra
        fields.append(f"layer:{_tuned_layer(model) or 'auto'}")
        fields += [f"{package}:{metadata.version(package)}" for package in ("bert-score", "transformers")]
    return "|".join(["BERTScore", *fields, "idf:no", "rescale:no"])


def score_outputs(
    outputs: Mapping[str, Sequence[str]], references: Sequence[Sequence[str | None]], model: str
) -> dict[str, np.ndarray]:
    """F1 per sentence against its best reference; 0 for an empty side, NaN where the model is blind."""
    streams = [*references, *outputs.values()]
    if not references or len(set(map(len, streams))) > 1:
        counts = ", ".join(str(len(stream)) for stream in streams)
        raise InputError(f"BERTScore needs references and outputs of one length, but they have: {counts}.")
    import_extra("bert_score", "bertscore")
    reader = _Reader(model, {text for stream in streams for text in stream if text is not None})
    targets = _readable_references(reader, references)
    rows = [[*row, *(lines[i] for lines in outputs.values())] if row else [] for i, row in enumerate(targets)]
    scores = {name: np.full(len(rows), np.nan) for name in outputs}
    for i, embedded in _embedded_rows(_Encoder(model, reader), rows) if outputs else ():
        for name, lines in outputs.items():
            pairs = [(lines[i], target) for target in targets[i] if not reader.confuses(lines[i], target)]
            scores[name][i] = max((_f1(embedded[a], embedded[b]) for a, b in pairs), default=np.nan)
    return scores


def _folder(model: str) -> Path | None:
    path = Path(model).expanduser()
    return path if model and path.is_dir() else None


@cache
def _file_digest(path: Path, _size: int, _changed: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _tuned_layer(model: str) -> int | None:
    """The layer that bert-score lists for a model's or a folder's name."""
    if model in _DEFAULT_LAYERS:
        return _DEFAULT_LAYERS[model]
    from bert_score.utils import model2layers

    folder = _folder(model)
    name = folder.resolve().name if folder else model
    return model2layers.get(name, model2layers.get(name.split("/")[-1]))


def _load(loader: Any, model: str, **options: object) -> Any:
    from transformers.utils import logging

    logging.set_verbosity_error()  # it would list every layer that is left out on purpose
    logging.disable_progress_bar()
    try:
        source = _folder(model) or model_identity(model)
        return loader.from_pretrained(source, trust_remote_code=False, **options)
    except Exception as error:  # the hub, JSON, tokenizers and safetensors each raise their own
        raise _unusable(model, str(error).strip().partition("\n")[0]) from error


def _unusable(model: str, cause: str) -> InputError:
    return InputError(
        f"Cannot load the BERTScore model '{model}'. Give a Hugging Face model name (its first use needs "
        f"the network) or a folder with a model and its tokenizer. Cause: {cause}"
    )


def _unit(text: str) -> regex.Pattern[str]:
    """What carries the meaning of a text: its letters, or else its digits and symbols."""
    return _LETTER if _LETTER.search(text) else _VISIBLE


class _Reader:
    """The tokens of each sentence, and how much of the sentence they still hold."""

    def __init__(self, model: str, texts: set[str]) -> None:
        from transformers import AutoTokenizer, GPT2Tokenizer, RobertaTokenizer

        self.model = model
        self.tokenizer = _load(AutoTokenizer, model)
        if isinstance(self.tokenizer, GPT2Tokenizer | RobertaTokenizer):
            self.tokenizer = _load(AutoTokenizer, model, add_prefix_space=True)
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise _unusable(model, "its tokenizer files are missing.")
        self.ids = {text: self.tokenizer.encode(text.strip(), add_special_tokens=False) for text in texts}
        if (longest := max(map(len, self.ids.values()), default=0)) > MAX_SENTENCE_TOKENS:
            raise InputError(
                f"A segment has {longest:,} tokens, and BERTScore takes {MAX_SENTENCE_TOKENS:,} at most."
            )
        self._piece = cache(lambda token: self.tokenizer.decode([token], skip_special_tokens=True))

    def unread(self, text: str) -> float:
        """The share of letters lost to the unknown token or broken into bytes."""
        unit = _unit(text)
        written = len(unit.findall(text))
        read = len(unit.findall("".join(map(self._piece, self.ids[text]))))
        return max(0.0, 1 - read / written) if written else 0.0

    def confuses(self, a: str, b: str) -> bool:
        """Whether two texts differ only in words that the model does not know."""
        same_tokens = self.ids[a] == self.ids[b] and self.tokenizer.unk_token_id in self.ids[a]
        return same_tokens and _unit(a).findall(a.casefold()) != _unit(b).findall(b.casefold())


def _readable_references(reader: _Reader, references: Sequence[Sequence[str | None]]) -> list[list[str]]:
    """For each sentence, the references that the model can read. Raises if it reads too little."""
    unread = {text: reader.unread(text) for stream in references for text in stream if text and text.strip()}
    shares = [unread[text] for stream in references for text in stream if text in unread]
    if shares and (share := np.mean(shares)) > MAX_UNREAD_IN_TEST_SET:
        raise UntrustedScore(
            f"BERTScore is withheld: {reader.model} cannot read {share:.0%} of the letters in the "
            "references, so unrelated sentences would score as high as good translations. "
            "Use chrF, or a model that was trained on this script."
        )
    rows = []
    for row in zip(*references, strict=True):
        given = [text for text in row if text in unread] or [text for text in row if text is not None]
        rows.append([text for text in given if unread.get(text, 0) <= MAX_UNREAD_IN_SENTENCE])
    return rows


Embedded = tuple[Any, Any]  # tensors: vectors (tokens, width) and weights (tokens,)


class _Encoder:
    """The model up to the layer that is compared."""

    def __init__(self, model: str, reader: _Reader) -> None:
        import torch
        from transformers import AutoConfig, AutoModel

        from tmcore.gpus import best_device
        from tmcore.metrics.onednn import use_onednn

        config = _load(AutoConfig, model)
        if not (depth := getattr(config, "num_hidden_layers", None)):
            raise _unusable(model, "it is not a text encoder.")
        layer = _tuned_layer(model)
        if layer is None or layer > depth:
            layer = _FAMILY_LAYERS.get((config.model_type, depth), math.ceil(0.75 * depth))
        config.num_hidden_layers = layer
        network, loaded = _load(
            AutoModel, model, config=config, dtype=torch.float32, output_loading_info=True
        )
        if missing := [key for key in loaded["missing_keys"] if not key.startswith(("pooler", "decoder"))]:
            raise _unusable(model, f"it has no weights for {min(missing)}.")
        self.device = best_device()
        self.network = (network.encoder if hasattr(network, "decoder") else network).to(self.device).eval()
        if self.device == "cpu":
            use_onednn(self.network)

        self.ids = reader.ids
        tokenizer = reader.tokenizer
        self.unweighted = {tokenizer.cls_token_id, tokenizer.sep_token_id}
        self.padding = tokenizer.pad_token_id or 0
        probe = tokenizer("a", return_special_tokens_mask=True)
        start, added = probe["special_tokens_mask"].index(0), sum(probe["special_tokens_mask"])
        self.before = probe["input_ids"][:start]
        self.after = probe["input_ids"][len(probe["input_ids"]) - (added - start) :]
        length = tokenizer.model_max_length
        if (positions := getattr(config, "max_position_embeddings", 0)) > 0:
            reserved = getattr(getattr(network, "embeddings", None), "padding_idx", -1) + 1  # as in RoBERTa
            length = min(length, positions - reserved)
        self.window = min(length, MAX_SENTENCE_TOKENS) - added

    def _windows(self, text: str) -> list[list[int]]:
        """The tokens in equal parts that fit the model, so that nothing is cut."""
        ids = self.ids[text]
        parts = np.array_split(ids, math.ceil(len(ids) / self.window)) if ids else []
        return [[*self.before, *part.tolist(), *self.after] for part in parts]

    def embed(self, texts: Sequence[str]) -> Iterator[dict[str, Embedded | None]]:
        """Yields sentences batch by batch. Sorting by token count leaves almost no padding."""
        import torch
        from bert_score.utils import bert_encode, padding

        budget = _TOKENS_PER_BATCH * (1 if self.device == "cpu" else 8)
        waiting = sorted(texts, key=lambda text: (len(self.ids[text]), text))
        while waiting and self.ids[waiting[-1]]:
            count = max(1, budget // len(self.ids[waiting[-1]]))
            batch = {text: self._windows(text) for text in waiting[-count:] if self.ids[text]}
            del waiting[-len(batch) :]
            tokens, _, mask = padding([part for parts in batch.values() for part in parts], self.padding)
            vectors = bert_encode(self.network, tokens.to(self.device), mask.to(self.device)).cpu()[mask > 0]
            weights = torch.tensor([float(t not in self.unweighted) for t in tokens[mask > 0].tolist()])
            sizes = [sum(map(len, parts)) for parts in batch.values()]
            found = zip(batch, vectors.split(sizes), weights.split(sizes), strict=True)
            yield {text: (vector.clone(), weight) for text, vector, weight in found}
        yield dict.fromkeys(waiting)


def _embedded_rows(encoder: _Encoder, rows: list[list[str]]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's number with embeddings of its texts. A text is embedded once, and dropped after use."""
    last_row = {text: i for i, row in enumerate(rows) for text in row}
    total, done = sum(len(encoder.ids[text]) for text in last_row), 0
    embedded: dict[str, Embedded | None] = {}
    needed: set[str] = set()
    first = tokens = 0
    for i, row in enumerate(rows):
        new = {text for text in row if text not in embedded} - needed
        needed |= new
        tokens += sum(len(encoder.ids[text]) for text in new)
        if tokens < _TOKENS_PER_CHUNK and i + 1 < len(rows):
            continue
        for batch in encoder.embed(list(needed)):
            embedded |= batch
            done += sum(len(encoder.ids[text]) for text in batch)
            progress.report("BERTScore", done, total)
        yield from ((number, embedded) for number in range(first, i + 1))
        embedded = {text: found for text, found in embedded.items() if last_row[text] > i}
        needed, first, tokens = set(), i + 1, 0


def _f1(output: Embedded | None, reference: Embedded | None) -> float:
    import torch
    from bert_score.utils import greedy_cos_idf

    if output is None or reference is None:
        return 0.0
    arguments = []
    for vectors, weights in (reference, output):
        # It works in place, and takes any two tokens for an empty line. Doubling them changes no score.
        times = 2 if len(weights) == 2 else 1
        arguments += [
            vectors.repeat(1, times, 1),
            torch.ones(1, times * len(weights)),
            weights.repeat(1, times),
        ]
    return min(1.0, greedy_cos_idf(*arguments)[2].item())
