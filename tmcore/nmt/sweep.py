"""Trains the baseline and a model per scheme, and keeps a study of the results up to date."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

import pandas as pd

from tmcore.cache import Results, key_of, text_digest
from tmcore.corpus import Corpus
from tmcore.corpus.inputs import SWEEP_SCORES_FILE
from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.references import lines_with_their_reference, reference_warning
from tmcore.enrichment.schemes import scheme_numbered
from tmcore.errors import InputError
from tmcore.files import lines_to_bytes
from tmcore.nmt.folder import SweepFolder
from tmcore.nmt.hardware import models_at_once
from tmcore.nmt.schedule import Pending, train_all
from tmcore.nmt.scores import BASELINE, Model, Scoreboard, by_direction, system_name
from tmcore.nmt.settings import SweepSettings
from tmcore.nmt.study_files import competing_files, direction_name, study_files, system_file
from tmcore.nmt.task import MAX_TRAINING_TOKENS, Finished, Sources, TaskMaker, with_dev
from tmcore.retrieval.semantic_vectors import model_identity

DIRECTIONS_FILE = "directions.csv"
MODEL_VERSION = 1  # raise it when a change to tokens, model, training or search alters translations

Say = Callable[[str], None]


def _silent(message: str) -> None:
    pass


class _Direction:
    """The models of one corpus, in one folder."""

    def __init__(self, corpus: Corpus, folder: SweepFolder, settings: SweepSettings, say: Say) -> None:
        self.corpus, self.folder, self.settings, self.say = with_dev(corpus), folder, settings, say
        self.maker = TaskMaker(self.corpus, settings.preset.max_vocabulary)
        self.board = Scoreboard(self.corpus, settings.bertscore_model)
        self.name = direction_name(corpus)
        self.study_files = study_files(self.corpus, settings.preset.name)
        self.schemes = list(dict.fromkeys([BASELINE, *settings.schemes]))
        for warning in self.board.warnings:
            say(f"{self.name}: {warning}")
        if not corpus.dev:
            held_out = len(self.corpus.splits["dev"])
            say(f"{self.name}: there is no dev set, so {held_out:,} training pairs are held out as one.")
        if self.maker.left_out:
            say(
                f"{self.name}: training leaves out {self.maker.left_out:,} pairs that have an empty side "
                f"or more than {MAX_TRAINING_TOKENS} tokens."
            )

    def check_folder(self) -> None:
        systems = [system_file(self.corpus, scheme) for scheme in self.schemes]
        names = [*self.study_files, *systems, SWEEP_SCORES_FILE]
        self.folder.check(names)
        for name in competing_files(self.folder.path, self.corpus):
            if name not in {*names, *self.folder.written()}:
                raise InputError(
                    f"{self.folder.path / name} would be read as part of the sweep's study. "
                    "Move it, or choose another folder."
                )

    @cached_property
    def _enricher(self) -> Enricher:
        return Enricher(self.corpus, self.settings.enrichment, Results())

    def _sources(self, scheme: int) -> Sources:
        return {
            name: pairs.source if scheme == BASELINE else self._enricher.lines(scheme, name)
            for name, pairs in self.corpus.splits.items()
        }

    def _setup_key(self, data_key: str) -> str:
        """Models of earlier runs stay in the study only while this is the same."""
        enrichment = self.settings.enrichment
        alignments = enrichment.alignments and text_digest(
            [enrichment.alignments.read_bytes().decode("latin-1")]
        )
        return key_of(data_key, enrichment, alignments, model_identity(enrichment.embedding_model))

    def plan(self) -> list[Pending]:
        """Publish what is finished, and list what is not."""
        texts = [
            text_digest(side)
            for pairs in self.corpus.splits.values()
            for side in (pairs.source, pairs.target)
        ]
        data_key = key_of(MODEL_VERSION, self.settings.preset, texts)
        setup = self._setup_key(data_key)
        keys, asked = self.folder.earlier_models(setup), {}
        for scheme in self.schemes:
            sources = self._sources(scheme)
            digests = [text_digest(lines) for lines in sources.values()]
            words = sum(len(line.split()) for line in sources["train"])
            for seed in self.settings.seeds:
                model = Model(scheme, seed)
                keys[model] = key_of(data_key, digests, seed)
                asked[model] = self._pending(model, keys[model], words)
        self.folder.remember_models(setup, keys)
        for (scheme, seed), key in keys.items():
            if finished := self.folder.finished(key):
                self.board.add(Model(scheme, seed), finished)
        self._publish()
        enriched = [scheme_numbered(number) for number in self.settings.schemes if number != BASELINE]
        if leaked := lines_with_their_reference(self._enricher, enriched):
            self.say(f"{self.name}: {reference_warning(leaked)}")
        pending = [waiting for model, waiting in asked.items() if model not in self.board.finished]
        self.say(f"{self.name}: {len(asked) - len(pending)} of {len(asked)} models are already finished.")
        return pending

    def _pending(self, model: Model, key: str, words: int) -> Pending:
        return Pending(
            label=f"{self.name} {system_name(model.scheme)} seed {model.seed}",
            key=key,
            seed=model.seed,
            folder=self.folder,
            words=words,
            make_task=lambda: self.maker.task(self._sources(model.scheme)),
            finish=partial(self._finish, model, key),
        )

    def _finish(self, model: Model, key: str, finished: Finished) -> None:
        self.folder.save_finished(key, finished)
        self.board.add(model, finished)
        self._publish()

    def _publish(self) -> None:
        files = self.study_files | {
            system_file(self.corpus, scheme): lines_to_bytes(lines)
            for scheme, lines in self.board.systems().items()
        }
        if self.board.finished:
            files[SWEEP_SCORES_FILE] = self.board.scores_csv().encode()
        self.folder.publish(files)


def _sweep_all(
    corpora: Mapping[Path, Corpus], settings: SweepSettings, say: Say, force: bool
) -> list[Scoreboard]:
    # Unusable input is refused before any folder is made.
    directions = [
        _Direction(corpus, SweepFolder(out, force=force, inputs=corpus.read_from), settings, say)
        for out, corpus in corpora.items()
    ]
    with ExitStack() as stack:
        for direction in directions:
            stack.enter_context(direction.folder.locked())
            direction.check_folder()
        pending = [model for direction in directions for model in direction.plan()]
        pending.sort(key=lambda model: model.seed)  # a partial sweep first covers every scheme once
        at_once = settings.jobs or models_at_once(settings.preset.threads)
        train_all(pending, settings.preset, at_once, settings.checkpoint_seconds, say)
    return [direction.board for direction in directions]


def run_sweep(
    corpus: Corpus, out: Path, settings: SweepSettings, say: Say = _silent, force: bool = False
) -> Scoreboard:
    """Train the models that `out` still lacks, and write them there as a study.

    `say` is called with each message on progress. `force` also replaces files that the user made or edited.
    """
    return _sweep_all({out: corpus}, settings, say, force)[0]


def run_directions(
    corpora: Sequence[Corpus], out: Path, settings: SweepSettings, say: Say = _silent, force: bool = False
) -> pd.DataFrame:
    """Sweep each direction into a folder of its own in `out`, from one queue of models. Returns Table 6."""
    with SweepFolder(out, work="sweep/directions", force=force).locked() as folder:
        folder.check([DIRECTIONS_FILE])
        folder.publish({})  # an earlier table must not outlive the results behind it
        folders = {out / direction_name(corpus): corpus for corpus in corpora}
        boards = _sweep_all(folders, settings, say, force)
        table = by_direction(dict(zip((path.name for path in folders), boards, strict=True)))
        folder.publish({DIRECTIONS_FILE: table.to_csv(index=False, lineterminator="\n").encode()})
    return table
