"""An author's settings, with the models and corpora that they name.

A build whose figures are all cached opens neither, so the code for that is imported when needed.
"""

import json
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from mkdocs_attention.core.errors import AttentionError, unknown
from mkdocs_attention.core.store import Store, content_key
from mkdocs_attention.corpus.options import corpus_paths
from mkdocs_attention.engine.imported_files import imported_paths
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.sources import find_source
from mkdocs_attention.site.discretion import public_part
from mkdocs_attention.site.figure_cache import FigureCache
from mkdocs_attention.site.inputs import Inputs, Stamps
from mkdocs_attention.site.settings import parse_settings

if TYPE_CHECKING:
    from mkdocs_attention.corpus.corpus import Corpus
    from mkdocs_attention.engine.engine import Engine
    from mkdocs_attention.engine.explainer import Explainer
    from mkdocs_attention.engine.model_handle import ModelHandle
    from mkdocs_attention.site.drawing import BlockDrawing
    from mkdocs_attention.site.spec import Spec
    from mkdocs_attention.site.subject import BlockSubject

T = TypeVar("T")


class Project:
    """Keeps models loaded and corpora open for as long as their files stay the same."""

    def __init__(
        self, settings: Mapping[str, object], root: Path, store: Store | None = None
    ) -> None:
        self.root = root.resolve()
        self.settings = parse_settings(settings, self.root)
        folder = self.root / Path(self.settings.cache_dir).expanduser()
        self.store: Store = store or Store(folder, self.root)
        self.figures, self.inputs = FigureCache(), Inputs(self)
        self._name = content_key(str(self.root), repr(self.settings))
        self.draw: Callable[[BlockDrawing], BlockDrawing] | None = None
        """What a command does with each block. It then has no use for the cache."""
        self.previewing = False
        """Whether only the author sees the pages, so that an error on one may quote a corpus."""
        self._handles: dict[tuple[str, ModelOptions], ModelHandle] = {}
        self._explainers: dict[tuple[str, ModelOptions], tuple[Explainer, Stamps]] = {}
        self._corpora: dict[str, tuple[Corpus, Stamps]] = {}
        self._faults: dict[tuple[str, str, str], AttentionError] = {}

    @cached_property
    def engine(self) -> "Engine":
        from mkdocs_attention.engine.engine import Engine

        return Engine()

    def figure_key(self, block: str) -> str:
        """A block's name in the cache of figures."""
        return sha256(f"{self._name}{block}".encode(errors="surrogatepass")).hexdigest()[:32]

    def refresh(self) -> None:
        """Notice changed files. Call it before each build, or else before each page."""
        self.store.refresh()
        self.inputs.refresh()
        self._explainers.clear()
        self._faults.clear()
        self._corpora = {
            name: (corpus, stamps)
            for name, (corpus, stamps) in self._corpora.items()
            if corpus.is_current() and self.inputs.are_unchanged(stamps)
        }

    def watched_paths(self) -> list[Path]:
        """The files and folders that figures depend on, whether or not they exist yet."""
        paths: list[Path] = []
        models, corpora = self.settings.models, self.settings.corpora
        for options in models.values():
            with suppress(AttentionError):
                if options.is_imported:
                    paths += imported_paths(self.root / options.source)
                else:
                    paths += find_source(options, self.root, {}).watched()
            named = (options.splits, models), (options.corpus, corpora)
            paths += (self.root / name for name, known in named if name and name not in known)
        for entry in corpora.values():
            with suppress(AttentionError):
                paths += corpus_paths(entry, self.root)
        return paths

    def unstored_models(self) -> list[str]:
        """Those of the models in use whose results last only as long as the process."""
        names = (name for (name, _), handle in self._handles.items() if not handle.is_stored)
        return list(dict.fromkeys(names))

    def subject(self, spec: "Spec") -> "BlockSubject":
        from mkdocs_attention.site.choosing import subject_of

        return subject_of(self, spec)

    def explainer(
        self, name: str, options: ModelOptions | None = None, own: Container[str] = ()
    ) -> "Explainer":
        """By default with its settings. `own` are the keys that a block set in their place."""
        options = options or self.model_options(name)
        if (name, options) not in self._explainers:
            opening = self._opening(
                "model", name, vars(options), holds_documents=options.is_imported, as_set=not own
            )
            try:
                with opening, self.inputs.noting() as stamps:
                    self._explainers[name, options] = self.open_model(name, options), stamps
            except AttentionError as error:
                error.key = error.key if error.key in own else "model"
                raise
        explainer, stamps = self._explainers[name, options]
        self.inputs.note_all(stamps)
        return explainer

    def open_model(self, name: str, options: ModelOptions) -> "Explainer":
        """Afresh, whether or not the settings name it."""
        from mkdocs_attention.engine.engine import ModelExplainer
        from mkdocs_attention.engine.imported import ImportedExplainer
        from mkdocs_attention.site.rivals import as_rival

        if options.is_imported:
            self.inputs.note_now("imported", options.source)
            lines = ImportedExplainer(name, self.root / options.source, options)
            return as_rival(lines, options, self)
        explainer = ModelExplainer(name, self.handle(name, options), self.engine)
        self.inputs.note_model(explainer.handle)
        return as_rival(explainer, options, self)

    def corpus(self, name: str) -> "Corpus":
        if name not in self._corpora:
            entries = {"demo": {"source": "demo"}, **self.settings.corpora}
            options = _entry("corpora", "corpus", name, entries)
            opening = self._opening("corpus", name, options, holds_documents=True)
            with opening, self.inputs.noting() as stamps:
                self._corpora[name] = self.open_corpus(options), stamps
        corpus, stamps = self._corpora[name]
        self.inputs.note_all(stamps)
        return corpus

    def open_corpus(self, options: Mapping[str, object]) -> "Corpus":
        """Afresh, whether or not the settings name it."""
        from mkdocs_attention.corpus.source import open_corpus

        named = {key: options[key] for key in ("source", "labels") if key in options}
        self.inputs.note_now("corpus", json.dumps(named, default=str))
        corpus = open_corpus(options, self.root)
        corpus.on_read = partial(self.inputs.note, "file")
        for path, stamp in corpus.stamps.items():
            corpus.on_read(path, stamp)
        return corpus

    @contextmanager
    def _opening(
        self,
        noun: str,
        name: str,
        options: Container[str],
        *,
        holds_documents: bool,
        as_set: bool = True,
    ) -> Iterator[None]:
        """A large faulty file or an unreachable hub is tried once, not once for every block.

        Unless it is opened `as_set` in the settings, the fault may be the block's.
        """
        if (known := (noun, name, repr(options))) not in self._faults:
            try:
                yield
                return
            except AttentionError as error:
                where = " in the settings" if as_set and name != "demo" else ""
                entry = f"The {noun} '{name}'{where}"
                public = f"{entry}: {cause}" if (cause := public_part(error)) else None
                if holds_documents:
                    key = f": see its '{error.key}'" if error.key in options else ""
                    public = f"{entry} cannot be read{key}."
                self._faults[known] = AttentionError(
                    f"{entry}: {error}", key=error.key, public=public
                )
        raise copy(self._faults[known])

    def handle(self, name: str, options: ModelOptions) -> "ModelHandle":
        from mkdocs_attention.engine.model_handle import ModelHandle

        if (name, options) not in self._handles:
            handle = self._handles[name, options] = ModelHandle(options, self.root, self.store)
            handle.on_failure = self.inputs.note_failure
        return self._handles[name, options]

    def model_options(self, name: str) -> ModelOptions:
        return _entry(
            "models", "model", name, {"demo": ModelOptions("demo"), **self.settings.models}
        )


def _entry(section: str, noun: str, name: str, entries: Mapping[str, T]) -> T:
    if name not in entries:
        raise AttentionError(f"{unknown(noun, name, entries)} The settings name the {section}.")
    return entries[name]


_recent: dict[Path, tuple[str, Project]] = {}


def shared_project(settings: Mapping[str, object], root: Path) -> Project:
    """Hosts make their extensions anew for each page or rebuild, and the models must stay."""
    root, written = root.resolve(), repr(dict(settings))
    if root not in _recent or _recent[root][0] != written:
        _recent[root] = written, Project(settings, root)
    return _recent[root][1]
