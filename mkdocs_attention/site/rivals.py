"""A model's `splits` and `recall`: held out like a checkpoint, with a threshold set like one."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from math import isclose
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_attention.analyses.base import Request
from mkdocs_attention.analyses.tasks.registry import task_for
from mkdocs_attention.core.errors import AttentionError, SafeError, listing, prefixing, unknown
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.model_info import Goal, ModelInfo
from mkdocs_attention.core.results.recall import MARGIN, threshold_for
from mkdocs_attention.core.targets import Aim
from mkdocs_attention.core.tasks import WITH_CLASSES
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.engine.explainer import Explainer
from mkdocs_attention.engine.imported import ImportedExplainer
from mkdocs_attention.engine.model_handle import with_settings
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.site.discretion import with_corpus_in_hand
from mkdocs_attention.site.documents import Collection, CorpusCollection

if TYPE_CHECKING:
    from mkdocs_attention.site.project import Project


class _Rows(NamedTuple):
    collection: Collection
    documents: list[Document]


def as_rival(explainer: Explainer, options: ModelOptions, project: "Project") -> Explainer:
    """The threshold is never stored. It follows from predictions that are, so it is never stale."""
    if options.splits:
        explainer.borrow(*_lender(options.splits, project))
    if options.recall is None:
        return explainer
    info = _checked(explainer.info, options)
    with with_corpus_in_hand(info.labels), prefixing("To set its threshold for 'recall'"):
        rows = _validation(explainer, options, project)
        scores = list(_scores_of_positives(explainer, rows, info.positive or ""))
        if not scores:
            raise SafeError(f"No validation row has the label '{info.positive}'.", key="recall")
    threshold = threshold_for(options.recall, scores)
    # Where it is the checkpoint's own but for rounding, the card still holds.
    if info.threshold is not None and isclose(threshold, info.threshold, rel_tol=MARGIN / 2):
        threshold = info.threshold
    settled = replace(options, threshold=threshold, positive=info.positive, recall=None)
    if isinstance(explainer, ImportedExplainer):  # Each of its lines holds the threshold.
        lines = ImportedExplainer(explainer.name, project.root / options.source, settled)
        explainer = as_rival(lines, settled, project)
    decided = with_settings(info, replace(settled, labels=None))
    explainer.info = replace(decided, goal=Goal(options.recall, len(scores)))
    return explainer


def _lender(name: str, project: "Project") -> tuple[str, ModelInfo]:
    """The checkpoint itself, where the model that is named borrows its splits too."""
    models, asked = {"demo": ModelOptions("demo"), **project.settings.models}, {name}
    while name in models and (further := models[name].splits) and further not in asked:
        asked.add(name := further)
    handle = project.handle(name, models.get(name) or ModelOptions(name))
    if name not in models and not handle.is_known:
        error = unknown("model", name, models)
        raise SafeError(f"{error} 'splits' names one, or a checkpoint's folder.", key="splits")
    if not handle.options.is_imported:
        with prefixing(f"Its 'splits' are those of '{name}'"):
            handle.refresh()
        project.inputs.note_model(handle)
    if not handle.info.splits:
        raise SafeError(
            f"'splits' names '{name}', which remembers none. Name a model from 'train'.",
            key="splits",
        )
    return name if name in models else Path(name).name, handle.info


def _checked(info: ModelInfo, options: ModelOptions) -> ModelInfo:
    """With its positive class, which a file of explanations leaves to its lines."""
    if info.task not in WITH_CLASSES or not info.labels:
        raise SafeError("'recall' is for a model that puts documents in classes.", key="recall")
    if not info.splits:
        raise SafeError(
            "'recall' is sought on a checkpoint's validation rows. Name one with 'splits'.",
            key="recall",
        )
    if not (positive := options.positive or info.positive):
        raise SafeError(f"'recall' needs 'positive', one of {listing(info.labels)}.", key="recall")
    return replace(info, positive=positive)


def _validation(explainer: Explainer, options: ModelOptions, project: "Project") -> _Rows:
    """From the corpus that has most of them. The first that has all ends the search."""
    best: _Rows | None = None
    for collection in _collections(explainer, options, project):
        rows = _Rows(collection, list(_labelled_in_val(collection.documents, explainer)))
        if best is None or len(rows.documents) > len(best.documents):
            best = rows
        if len(rows.documents) >= len(explainer.info.splits.get("val", ())):
            break
    if not (best and best.documents):
        raise SafeError(
            "No corpus has the checkpoint's validation rows with their labels. Give the one that "
            "it was trained on as the model's 'corpus'.",
            key="recall",
        )
    return best


def _collections(
    explainer: Explainer, options: ModelOptions, project: "Project"
) -> Iterator[Collection]:
    corpora: Mapping[str, object] = project.settings.corpora
    name = options.corpus
    if name and name != "demo" and name not in corpora:
        if corpora and not (project.root / name).exists():
            raise SafeError(str(unknown("corpus", name, corpora)), key="corpus")
        yield CorpusCollection(project.open_corpus({"source": name}), name)
    else:
        yield from (CorpusCollection(project.corpus(n), n) for n in ([name] if name else corpora))
    if isinstance(explainer, ImportedExplainer) and not name:
        yield Collection(explainer.documents(), explainer.name)


def _labelled_in_val(documents: Iterable[Document], explainer: Explainer) -> Iterator[Document]:
    for document in documents:
        is_val = document.labels and explainer.split_of(document) == "val"
        if is_val and any(find_words(explainer.as_read(document).passage.text)):
            yield document


def _scores_of_positives(explainer: Explainer, rows: _Rows, positive: str) -> Iterator[float]:
    """The others have no say, so the model is spared them."""
    info = explainer.info
    blank = Case(text="", probabilities=dict.fromkeys(info.labels, 0), multi_label=info.multi_label)
    sought = [
        document
        for document in rows.documents
        if positive in (rows.collection.describe(blank, document).truth or ())
    ]
    request = Request(task_for(info, Aim()), window=explainer.window)
    for document, case, _ in explainer.findings(request, sought, len(sought)):
        if positive not in case.probabilities:
            raise AttentionError(f"Document '{document.id}' has no probability of '{positive}'.")
        yield case.probabilities[positive]
