"""The files that make a sweep's folder a study."""

import json
import re
from pathlib import Path

from tmcore.corpus import Corpus
from tmcore.errors import InputError
from tmcore.files import lines_to_bytes
from tmcore.nmt.scores import system_name

_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]')


def direction_name(corpus: Corpus) -> str:
    """Refuses languages that cannot name the study's files."""
    source, target = corpus.source_lang, corpus.target_lang
    if source.lower() == target.lower() or _NOT_IN_FILE_NAMES.search(source + target):
        raise InputError(
            f"The languages '{source}' and '{target}' must be two different endings for file names."
        )
    return f"{source}-{target}"


def system_file(corpus: Corpus, scheme: int) -> str:
    return f"systems/{system_name(scheme)}.{corpus.target_lang}"


def study_files(corpus: Corpus, preset: str) -> dict[str, bytes]:
    """All but the systems and their scores."""
    source, target = corpus.source_lang, corpus.target_lang
    about = {
        "name": f"{corpus.name} sweep",
        "description": f"Models trained by tmlens sweep with the {preset} preset.",
        "source_lang": source,
        "target_lang": target,
    }
    files = {
        "study.toml": lines_to_bytes(
            f"{key} = {json.dumps(text, ensure_ascii=False)}" for key, text in about.items()
        )
    }
    for name, pairs in corpus.splits.items():
        files[f"{name}.{source}"] = lines_to_bytes(pairs.source)
        files[f"{name}.{target}"] = lines_to_bytes(pairs.target)
    for number, reference in enumerate(corpus.extra_references, start=2):
        files[f"test.ref{number}.{target}"] = lines_to_bytes(text or "" for text in reference)
    for name, labels in corpus.labels.items():
        files[f"labels/{_NOT_IN_FILE_NAMES.sub('_', name)}.txt"] = lines_to_bytes(labels)
    return files


def competing_files(folder: Path, corpus: Corpus) -> list[str]:
    """Those already in the folder that would be read as part of the study's splits."""
    languages = {f".{corpus.source_lang}", f".{corpus.target_lang}"}
    return [
        path.name for path in sorted(folder.iterdir()) if path.is_file() and languages & set(path.suffixes)
    ]
