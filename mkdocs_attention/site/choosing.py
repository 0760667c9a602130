"""Which of a project's models and documents a block means."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mkdocs_attention.core.errors import AttentionError, blaming, listing
from mkdocs_attention.engine.explainer import Explainer
from mkdocs_attention.engine.imported import ImportedExplainer
from mkdocs_attention.models.options import parse_model
from mkdocs_attention.site.discretion import with_corpus_in_hand
from mkdocs_attention.site.documents import Collection, CorpusCollection, enriched, own_documents
from mkdocs_attention.site.model_keys import share_keys
from mkdocs_attention.site.rationales import Rationales
from mkdocs_attention.site.spec import Spec
from mkdocs_attention.site.subject import BlockSubject

if TYPE_CHECKING:
    from mkdocs_attention.site.project import Project


def subject_of(project: "Project", spec: Spec) -> BlockSubject:
    with blaming("model"):
        names = spec.keys.model or [_default_model(project, spec)]
        settings = {name: project.model_options(name) for name in names}
    shares = share_keys(spec.model_keys, settings, lambda name: project.explainer(name).info)
    for name, own in shares.items():
        if own:
            settings[name] = parse_model({**settings[name].written(), **own})
    explainers = [project.explainer(name, settings[name], own) for name, own in shares.items()]
    with blaming("rationale"):
        named = _rationale(spec)
        rationales = Rationales.in_file(project.explainer(named)) if named else None
    collection = _collection(project, spec, explainers, rationales)
    if collection and rationales:
        collection.documents = rationales.covered(collection.documents)
    return BlockSubject(spec, explainers, collection, rationales)


def _default_model(project: "Project", spec: Spec) -> str:
    """A block that reads no results need not choose among models, nor load one of them."""
    keys = spec.keys
    models = [name for name in project.settings.models if name != _rationale(spec)]
    if any(idiom.needs(options) for idiom, options in spec.idioms.values()):
        return _only("model", models)
    # A query may ask what a model predicts, and an imported file holds documents.
    may_choose = len(models) == 1 and (keys.document or keys.documents)
    return _only("model", models) if may_choose or isinstance(keys.documents, Mapping) else "demo"


def _collection(
    project: "Project", spec: Spec, explainers: Sequence[Explainer], rationales: Rationales | None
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
        corpora = list(project.settings.corpora)
        if files and not keys.corpus:
            if files[0] is explainers[0]:
                return _imported_collection(project, files[0], explainers)
            if not (corpora := [name for name in corpora if _shares(project, name, files[0])]):
                return Collection(files[0].documents(), files[0].name)
        name = keys.corpus or _only("corpus", corpora)
        return CorpusCollection(project.corpus(name), name)


def _shares(project: "Project", name: str, file: ImportedExplainer) -> bool:
    """Whether a corpus has any of the file's documents, with a title or without."""
    corpus = project.corpus(name)
    with with_corpus_in_hand(()):
        found = ((own, corpus.find(id)) for id, own in file.documents().items())
        return any(other and own.passage.text in other.passage.text for own, other in found)


def _imported_collection(
    project: "Project", first: ImportedExplainer, explainers: Sequence[Explainer]
) -> Collection:
    """The file's own documents. Where no model runs, a site's only corpus lends its labels."""
    documents, corpora = first.documents(), list(project.settings.corpora)
    if len(corpora) == 1 and all(isinstance(own, ImportedExplainer) for own in explainers):
        corpus = project.corpus(corpora[0])
        with with_corpus_in_hand(()):
            documents = enriched(documents, corpus)
    return Collection(documents, first.name)


def _rationale(spec: Spec) -> str | None:
    """The name of the file that an idiom scores the weights against."""
    names = (getattr(options, "rationale", None) for _, options in spec.idioms.values())
    return next(filter(None, names), None)


def _only(noun: str, entries: Sequence[str]) -> str:
    if len(entries) == 1:
        return entries[0]
    raise AttentionError(f"Say which {noun}: '{noun}' is one of {listing([*entries, 'demo'])}.")
