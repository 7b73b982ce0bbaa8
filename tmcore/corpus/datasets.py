"""The papers' data sets, downloaded only when asked for."""

import logging
import tarfile
import time
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tmcore import progress
from tmcore.corpus.inputs import STUDY_FILE
from tmcore.corpus.plan_file import toml_value
from tmcore.errors import InputError, TMLensError, check_choice
from tmcore.files import write_bytes

_TIMEOUT_SECONDS = 30
_RETRY_SECONDS = (1, 3)  # to wait before each further try
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


class DownloadError(TMLensError):
    """A file did not arrive, or is not the expected one."""


@dataclass(frozen=True)
class Download:
    name: str
    url: str
    sha256: str
    members: dict[str, str] = field(default_factory=dict)  # of a tar archive: our name -> its name


@dataclass(frozen=True)
class DataSet:
    name: str
    title: str
    credit: str
    licence: str
    source_lang: str
    target_lang: str
    files: tuple[Download, ...]

    @property
    def description(self) -> str:
        return f"{self.title}. Credit: {self.credit}. Licence: {self.licence}."

    @property
    def study_file(self) -> bytes:
        keys = ("name", "description", "source_lang", "target_lang")
        return "".join(f"{key} = {toml_value(getattr(self, key))}\n" for key in keys).encode()


@cache
def data_sets() -> dict[str, DataSet]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {
        name: DataSet(name, **{**about, "files": tuple(Download(**file) for file in about["files"])})
        for name, about in listed.items()
    }


def data_set(name: str) -> DataSet:
    check_choice("data set", name, data_sets())
    return data_sets()[name]


def is_fetched(wanted: DataSet, folder: Path) -> bool:
    names = [name for file in wanted.files for name in file.members or [file.name]]
    marker = folder / STUDY_FILE
    return (
        all((folder / name).is_file() for name in [*names, STUDY_FILE])
        and marker.read_bytes() == wanted.study_file
    )


def _status(error: OSError) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _cause(error: OSError) -> str:
    status = _status(error)
    if status is None:
        return f"the connection failed ({type(error).__name__}). Check it and try again"
    if status in _PASSING_STATUSES:
        state = "has had too many requests" if status == 429 else "is out of order"
        return f"the server {state} (HTTP {status}). Try again later"
    state = "no longer has this file" if status in (404, 410) else "refused"
    return f"the server {state} (HTTP {status}). Try another source with --mirror"


def _download(file: Download, url: str, folder: Path) -> Path:
    import pooch
    from requests import RequestException

    pooch.get_logger().setLevel(logging.WARNING)
    path, waits = folder / file.name, list(_RETRY_SECONDS)
    while True:
        try:
            downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
            pooch.retrieve(url, f"sha256:{file.sha256}", path.name, path.parent, downloader=downloader)
        except RequestException as error:
            if not waits or _status(error) not in (None, *_PASSING_STATUSES):
                raise DownloadError(
                    f"Could not download {url}: {_cause(error)}. The files that have arrived are kept."
                ) from error
            time.sleep(waits.pop(0))
        except ValueError as error:
            raise DownloadError(
                f"{url} is not the expected file: its SHA-256 differs. It was discarded."
            ) from error
        else:
            return path


def fetch(name: str, folder: Path, mirror: str | None = None) -> Path:
    """Download a data set as a study folder, which appears only when it is whole.

    `mirror` is an address that serves the same files as NAME/FILE.
    """
    wanted, folder = data_set(name), folder.resolve()
    if is_fetched(wanted, folder):
        return folder
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already holds other files. Name a new or empty folder.")
    partial = folder.with_name(f".{folder.name}.{name}.partial")
    task = f"Downloading {name}"
    archives = []
    for done, file in enumerate(wanted.files):
        progress.report(task, done, len(wanted.files))
        path = _download(file, f"{mirror.rstrip('/')}/{name}/{file.name}" if mirror else file.url, partial)
        if file.members:
            archives.append(path)
            with tarfile.open(path) as archive:
                for ours, theirs in file.members.items():
                    write_bytes(partial / ours, archive.extractfile(theirs).read())  # type: ignore[union-attr]
    for path in archives:
        path.unlink()
        path.parent.rmdir()
    write_bytes(partial / STUDY_FILE, wanted.study_file)
    if folder.exists():
        folder.rmdir()
    partial.rename(folder)
    progress.report(task, len(wanted.files), len(wanted.files))
    return folder
