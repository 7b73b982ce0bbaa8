"""One running dashboard: what it was started on, its keys, and each visitor's workspace."""

import json
import threading
import webbrowser
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware

from tmcore.cache import cache_folder
from tmcore.corpus.returned import split_returned
from tmcore.dashboard.gate import KEY_PARAMETER, OWNER, Gate
from tmcore.errors import InputError
from tmcore.locations import SAMPLES
from tmcore.workspace import old_notes, private
from tmcore.workspace.memory import Memory
from tmcore.workspace.stored_study import StoredStudy
from tmcore.workspace.workspace import Workspace

_LAUNCH_ARGUMENT = "--launch="


def data_sets_folder() -> Path:
    return (cache_folder() / "datasets").resolve()


@dataclass(frozen=True)
class Launch:
    """What `tmlens app` was given. It reaches app.py as an argument of the script."""

    paths: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)  # keywords of `load_corpus`
    settings: dict[str, Any] = field(default_factory=dict)
    folder: str | None = None
    cache: bool = True
    public_address: str | None = None  # a host name, or the whole address of a proxy

    def as_argument(self) -> str:
        return _LAUNCH_ARGUMENT + json.dumps(asdict(self))

    @classmethod
    def from_arguments(cls, arguments: Sequence[str]) -> Launch:
        given = [
            each.removeprefix(_LAUNCH_ARGUMENT) for each in arguments if each.startswith(_LAUNCH_ARGUMENT)
        ]
        return cls(**json.loads(given[0])) if given else cls()

    @property
    def has_study(self) -> bool:
        return bool(self.paths or self.options)

    @property
    def owners_folder(self) -> Path:
        first = Path(self.folder or (self.paths or ["."])[0]).resolve()
        return first if first.is_dir() else first.parent


@dataclass(frozen=True)
class Visit:
    """What one visitor may see."""

    visitor: str
    workspace: Workspace
    folder: Path | None  # no file outside it is read on their word
    launched: list[StoredStudy]  # their own copies of what the dashboard was started on

    @property
    def is_guest(self) -> bool:
        return self.visitor != OWNER

    def may_open(self, study: StoredStudy) -> bool:
        """A guest loses sight of the owner's files once the dashboard is started on others."""
        record = study.readable_record if self.is_guest and study not in self.launched else None
        if not (record and record.recipe.reads_disk) or record.recipe.sample:
            return True
        root = record.recipe.root_folder
        return root is not None and (root in (self.folder, data_sets_folder()) or self.workspace.holds(root))


class Server:
    def __init__(self, launch: Launch) -> None:
        self._launch, self._memory = launch, Memory(launch.cache)
        self._folder = private.workspace_folder()
        try:
            private.make_private_folder(self._folder).chmod(0o700)
            owner_key = private.stored_key(self._folder, "key")
        except OSError as error:
            raise InputError(
                f"The workspace cannot be kept in {self._folder}: {error.strerror}. "
                "Set TMLENS_WORKSPACE to a folder of your own."
            ) from error
        if launch.public_address:
            self._keep_workspace_from_guests()
            host = urlsplit(self._public_address("0")).hostname
            self.gate = Gate(owner_key, private.stored_key(self._folder, "guest-key"), host)
        else:
            self.gate = Gate(owner_key)
        self._visits = {
            OWNER: self._begin(OWNER, Workspace(self._folder, self._memory), launch.owners_folder)
        }

    @property
    def middleware(self) -> list[Middleware]:
        return [Middleware(self.gate.guarding)]

    def visit(self, cookies: Mapping[str, str]) -> Visit:
        visitor = self.gate.visitor(cookies)
        if visitor is None:
            raise PermissionError("The gate admits no one without a key.")
        if visitor not in self._visits:
            old = [old_notes.folder_of(cookies[old_notes.COOKIE])] if old_notes.COOKIE in cookies else []
            folder = private.make_private_folder(
                private.make_private_folder(self._folder / "guests") / visitor
            )
            served = Path(self._launch.folder) if self._launch.folder else None
            self._visits[visitor] = self._begin(visitor, Workspace(folder, self._memory, old), served)
        return self._visits[visitor]

    @asynccontextmanager
    async def lifespan(self, _app: object) -> AsyncIterator[None]:
        """Print the addresses once the port is known, and open the browser."""
        port, host = st.get_option("server.port"), st.get_option("server.address")
        scheme = "https" if st.get_option("server.sslCertFile") else "http"
        base = st.get_option("server.baseUrlPath").strip("/")
        local = f"{scheme}://{'127.0.0.1' if host in (None, '0.0.0.0') else host}:{port}/{base}"
        lines = ["TM Lens is running. Open this address, and keep it to yourself:"]
        lines.append(f"  {_with_key(local, self.gate.owner_key)}")
        if self.gate.guest_key:
            lines.append("Guest link. Each guest gets a workspace of their own:")
            lines.append(f"  {_with_key(self._public_address(port), self.gate.guest_key)}")
        print(*lines, f"Your studies and notes are kept in {self._folder}", sep="\n", flush=True)
        if not st.get_option("server.headless"):
            address = _with_key(local, self.gate.new_ticket())
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        yield

    def _public_address(self, port: object) -> str:
        given = self._launch.public_address or ""
        return given if "://" in given else f"http://{given}:{port}"

    def _keep_workspace_from_guests(self) -> None:
        for path in filter(None, [self._launch.folder, *self._launch.paths]):
            real = Path(path).resolve()
            shared = real.parent if real.suffix == ".toml" else real
            if self._folder.is_relative_to(shared) or shared.is_relative_to(self._folder):
                raise InputError(f"Guests could read your workspace through {shared}. Share another folder.")

    def _begin(self, visitor: str, workspace: Workspace, folder: Path | None) -> Visit:
        workspace.tidy()
        try:
            studies = self._add_launched(workspace)
        except InputError:
            if visitor == OWNER:
                raise
            studies = []  # its files have been moved or spoilt since the start
        return Visit(visitor, workspace, folder, studies)

    def _add_launched(self, workspace: Workspace) -> list[StoredStudy]:
        launch = self._launch
        paths, returned = split_returned(list(map(Path, launch.paths)))
        if launch.has_study:
            studies = workspace.add_from_disk(paths, launch.options)
            _refuse_if_unusable(studies[0])
        elif launch.settings:
            studies = [workspace.add_sample(SAMPLES[0])]
        else:
            studies = []
        for study in studies:
            study.set_options(launch.settings)
        if workspace.folder == self._folder:  # collaborators' answers are for the owner alone
            for file in returned:
                print(studies[0].add_answers(file))
        return studies


def _refuse_if_unusable(study: StoredStudy) -> None:
    """Files that never made a study fail on the command line. A question is left for the Data page."""
    if not study.record.name and not (loaded := study.opened().loaded).open_questions:
        study.workspace.delete(study)
        raise InputError(loaded.problem)


def _with_key(address: str, key: str) -> str:
    return f"{address.rstrip('/')}/?{KEY_PARAMETER}={key}"
