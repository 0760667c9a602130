"""An author's settings, with the models and corpora that they name."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from pathlib import Path
from typing import TypeVar

from mkdocs_attention.core.errors import AttentionError, blaming, listing, unknown
from mkdocs_attention.core.store import Store
from mkdocs_attention.corpus.options import corpus_paths
from mkdocs_attention.corpus.source import Corpus, open_corpus
from mkdocs_attention.engine.engine import Engine, ModelExplainer
from mkdocs_attention.engine.explainer import Explainer
from mkdocs_attention.engine.imported import ImportedExplainer, imported_paths, is_imported
from mkdocs_attention.engine.model_handle import ModelHandle
from mkdocs_attention.models.options import ModelOptions, parse_model
from mkdocs_attention.site.discretion import public_part, with_corpus_in_hand
from mkdocs_attention.site.documents import Collection, CorpusCollection, enriched, own_documents
from mkdocs_attention.site.drawing import BlockDrawing
from mkdocs_attention.site.model_keys import share_keys
from mkdocs_attention.site.rationales import Rationales
from mkdocs_attention.site.rivals import as_rival, rival_paths
from mkdocs_attention.site.settings import parse_settings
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
        self.store = store or Store(folder, self.root)
        self.engine = Engine()
        self.draw: Callable[[BlockDrawing], BlockDrawing] = BlockDrawing.drawn
        """What is done with each block. A command may do more, or less."""
        self.previewing = False
        """Whether only the author sees the pages, so that an error on one may quote a corpus."""
        self._handles: dict[tuple[str, ModelOptions], ModelHandle] = {}
        self._explainers: dict[tuple[str, ModelOptions], Explainer] = {}
        self._corpora: dict[str, Corpus] = {}
        self._faults: dict[tuple[str, str, str], AttentionError] = {}

    def refresh(self) -> None:
        """Notice changed files. Call it before each build, or else before each page."""
        self.store.refresh()
        self._explainers.clear()
        self._faults.clear()
        self._corpora = {n: corpus for n, corpus in self._corpora.items() if corpus.is_current()}

    def watched_paths(self) -> list[Path]:
        """The files and folders that figures depend on, whether or not they exist yet."""
        paths: list[Path] = []
        for name, options in self.settings.models.items():
            with suppress(AttentionError):
                if is_imported(options):
                    paths += imported_paths(self.root / options.source)
                else:
                    paths += self.handle(name, options).watched()
            paths += rival_paths(options, self)
        for entry in self.settings.corpora.values():
            with suppress(AttentionError):
                paths += corpus_paths(entry, self.root)
        return paths

    def unstored_models(self) -> list[str]:
        """Those of the models in use whose results last only as long as the process."""
        names = (name for (name, _), handle in self._handles.items() if not handle.is_stored)
        return list(dict.fromkeys(names))

    def subject(self, spec: Spec) -> BlockSubject:
        with blaming("model"):
            names = spec.keys.model or [self._default_model(spec)]
            settings = {name: self._model_options(name) for name in names}
        shares = share_keys(spec.model_keys, settings, lambda name: self.explainer(name).info)
        for name, own in shares.items():
            if own:
                settings[name] = parse_model({**settings[name].written(), **own})
        explainers = [self._explainer(name, settings[name], own) for name, own in shares.items()]
        with blaming("rationale"):
            named = _rationale(spec)
            rationales = Rationales.in_file(self.explainer(named)) if named else None
        collection = self._collection(spec, explainers, rationales)
        if collection and rationales:
            collection.documents = rationales.covered(collection.documents)
        return BlockSubject(spec, explainers, collection, rationales)

    def _default_model(self, spec: Spec) -> str:
        """A block that reads no results need not choose among models, nor load one of them."""
        keys = spec.keys
        models = [name for name in self.settings.models if name != _rationale(spec)]
        if any(idiom.needs(options) for idiom, options in spec.idioms.values()):
            return _only("model", models)
        # A query may ask what a model predicts, and an imported file holds documents.
        may_choose = len(models) == 1 and (keys.document or keys.documents)
        return (
            _only("model", models) if may_choose or isinstance(keys.documents, Mapping) else "demo"
        )

    def explainer(self, name: str) -> Explainer:
        return self._explainer(name, self._model_options(name), ())

    def _explainer(self, name: str, options: ModelOptions, own: Container[str]) -> Explainer:
        """`own` are the keys that a block set, in place of the settings."""
        if (name, options) not in self._explainers:
            imported = is_imported(options)
            try:
                with self._opening(
                    "model", name, vars(options), holds_documents=imported, as_set=not own
                ):
                    self._explainers[name, options] = self.open_model(name, options)
            except AttentionError as error:
                error.key = error.key if error.key in own else "model"
                raise
        return self._explainers[name, options]

    def open_model(self, name: str, options: ModelOptions) -> Explainer:
        """Afresh, whether or not the settings name it."""
        explainer = (
            ImportedExplainer(name, self.root / options.source, options)
            if is_imported(options)
            else ModelExplainer(name, self.handle(name, options), self.engine)
        )
        return as_rival(explainer, options, self)

    def corpus(self, name: str) -> Corpus:
        if name not in self._corpora:
            entries = {"demo": {"source": "demo"}, **self.settings.corpora}
            options = _entry("corpora", "corpus", name, entries)
            with self._opening("corpus", name, options, holds_documents=True):
                self._corpora[name] = open_corpus(options, self.root)
        return self._corpora[name]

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

    def _collection(
        self, spec: Spec, explainers: Sequence[Explainer], rationales: Rationales | None
    ) -> Collection | None:
        keys = spec.keys
        given = [key for key in ("document", "documents", "text") if getattr(keys, key) is not None]
        if len(given) > 1:
            raise AttentionError(f"Give just one of {listing(given)}.", key=given[-1])
        if keys.text_pair is not None and given != ["text"]:
            raise AttentionError("'text_pair' goes with 'text'.", key="text_pair")
        if given == ["text"]:
            own = own_documents(keys.text or "", keys.text_pair)
            return Collection({document.id: document for document in own})
        if not given:
            if any(idiom.needs_documents for idiom, _ in spec.idioms.values()):
                raise AttentionError("Say what to show, with 'document', 'documents' or 'text'.")
            return None
        with blaming("corpus"):
            files = [own for own in explainers if isinstance(own, ImportedExplainer)]
            files += [rationales.file] if rationales else []
            corpora = list(self.settings.corpora)
            if files and not keys.corpus:
                if files[0] is explainers[0]:
                    return self._imported_collection(files[0], explainers)
                if not (corpora := [name for name in corpora if self._shares(name, files[0])]):
                    return Collection(files[0].documents(), files[0].name)
            name = keys.corpus or _only("corpus", corpora)
            return CorpusCollection(self.corpus(name), name)

    def _shares(self, name: str, file: ImportedExplainer) -> bool:
        """Whether a corpus has any of the file's documents, with a title or without."""
        corpus = self.corpus(name)
        with with_corpus_in_hand(()):
            found = ((own, corpus.find(id)) for id, own in file.documents().items())
            return any(other and own.passage.text in other.passage.text for own, other in found)

    def _imported_collection(
        self, first: ImportedExplainer, explainers: Sequence[Explainer]
    ) -> Collection:
        """The file's own documents. Where no model runs, a site's only corpus lends its labels."""
        documents, corpora = first.documents(), list(self.settings.corpora)
        if len(corpora) == 1 and all(isinstance(own, ImportedExplainer) for own in explainers):
            corpus = self.corpus(corpora[0])
            with with_corpus_in_hand(()):
                documents = enriched(documents, corpus)
        return Collection(documents, first.name)

    def handle(self, name: str, options: ModelOptions) -> ModelHandle:
        if (name, options) not in self._handles:
            self._handles[name, options] = ModelHandle(options, self.root, self.store)
        return self._handles[name, options]

    def _model_options(self, name: str) -> ModelOptions:
        return _entry(
            "models", "model", name, {"demo": ModelOptions("demo"), **self.settings.models}
        )


def _entry(section: str, noun: str, name: str, entries: Mapping[str, T]) -> T:
    if name not in entries:
        raise AttentionError(f"{unknown(noun, name, entries)} The settings name the {section}.")
    return entries[name]


def _rationale(spec: Spec) -> str | None:
    """The name of the file that an idiom scores the weights against."""
    names = (getattr(options, "rationale", None) for _, options in spec.idioms.values())
    return next(filter(None, names), None)


def _only(noun: str, entries: Sequence[str]) -> str:
    if len(entries) == 1:
        return entries[0]
    raise AttentionError(f"Say which {noun}: '{noun}' is one of {listing([*entries, 'demo'])}.")


_recent: dict[Path, tuple[str, Project]] = {}


def shared_project(settings: Mapping[str, object], root: Path) -> Project:
    """Hosts make their extensions anew for each page or rebuild, and the models must stay."""
    root, written = root.resolve(), repr(dict(settings))
    if root not in _recent or _recent[root][0] != written:
        _recent[root] = written, Project(settings, root)
    return _recent[root][1]
