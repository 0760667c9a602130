"""Where a block's documents come from: a corpus, an imported file, or the block itself."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from mkdocs_attention.core.errors import AttentionError, listing, unknown
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.tasks import RANKING
from mkdocs_attention.core.text.edits import Edit
from mkdocs_attention.core.text.passage import clean
from mkdocs_attention.corpus.corpus import Corpus
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.labels import plain_label, split_joined

AnyCase = TypeVar("AnyCase", bound=Case)


class Collection:
    """Documents that come from no corpus, by their IDs."""

    columns: Sequence[str] = ()
    label_names: Sequence[str] = ()
    notice = ""

    def __init__(self, documents: Mapping[str, Document], name: str = "") -> None:
        self._by_id = documents
        self.documents: Iterable[Document] = documents.values()
        self.name = name
        """That of the corpus or imported file, in the settings."""
        self.roles: Mapping[str, str] = {}

    @property
    def is_public(self) -> bool:
        """Whether it holds just the block's own text."""
        return not self.name

    def get(self, id: str) -> Document:
        if id not in self._by_id:
            raise unknown("document", id, self._by_id, private=True)
        return self._by_id[id]

    def require(self, role: str) -> None:
        """Raises if a corpus has no column that can be told to play the role."""

    def with_labels_checked(
        self, documents: Iterable[Document], info: ModelInfo
    ) -> Iterator[Document]:
        """Raises as `describe` would, for a caller that has no need of cases."""
        blank = Case(
            text="",
            probabilities=dict.fromkeys(info.labels, 0.0),
            multi_label=info.multi_label,
            task=info.task,
            score=0.0 if info.task == RANKING else None,
        )
        seen = set()
        for document in documents:
            if document.labels not in seen:
                seen.add(document.labels)
                self.describe(blank, document)
            yield document

    def describe(self, case: AnyCase, document: Document) -> AnyCase:
        """Add what the corpus knows to what the model said."""
        truth = document.labels or case.truth
        if truth and case.probabilities and case.has_classes:
            # A reranker's may be grades, which are only shown.
            grades = truth if case.score is not None and not self.notice else None
            truth = _match_classes(truth, case.probabilities, case.multi_label) or grades
            # The specimens may be tried on any model; their labels are for the demo's task.
            if truth is None and not self.notice:
                labels = self.label_names or document.labels
                raise _mismatch(document.id, labels, case.probabilities)
        if not truth:
            says_none = document.has_empty_list or case.truth == ()
            truth = () if says_none and case.multi_label else None
        return replace(
            case,
            title=clean(document.title) or case.title,
            truth=truth,
            reason=(clean(document.reason) or case.reason) if truth or not document.labels else "",
            notice=self.notice,
        )


class CorpusCollection(Collection):
    def __init__(self, corpus: Corpus, name: str) -> None:
        self._corpus = self.documents = corpus
        self.name, self.notice = name, corpus.notice
        self.columns, self.roles = corpus.columns, corpus.roles
        self.label_names = corpus.label_names

    @property
    def is_public(self) -> bool:
        """Whether it is the specimens that ship with us."""
        return bool(self.notice)

    def get(self, id: str) -> Document:
        try:
            return self._corpus.get(id)
        except AttentionError as error:
            # Only the block can have named an ID that the corpus lacks.
            if self._corpus.find(id) is None:
                error.gist = unknown("document", id, ()).gist
            raise

    def require(self, role: str) -> None:
        self._corpus.require(role)


def own_documents(text: str | Sequence[str], pair: str | None) -> list[Document]:
    """Several are numbered from 1."""
    texts = {"": text} if isinstance(text, str) else {str(n): t for n, t in enumerate(text, 1)}
    return [Document(id, body, pair=pair or "") for id, body in texts.items()]


def enriched(documents: Mapping[str, Document], corpus: Corpus) -> dict[str, Document]:
    """An imported file's documents, with titles and labels from a corpus that has the same."""

    def richer(document: Document) -> Document:
        other = corpus.find(document.id)
        return other if other and other.passage.text == document.passage.text else document

    return {name: richer(document) for name, document in documents.items()}


def edited(document: Document, edit: Edit, reads_titles: bool) -> Document:
    """It keeps its ID and its split. Its gold label was for the text as it stood, so that goes."""
    is_read = reads_titles or not document.body
    parts = [clean(own) for own in (document.title * is_read, document.body, document.pair)]
    if (changed := edit.parts(*parts)) == parts:
        return document
    title, body, pair = changed
    return replace(
        document,
        title=title if is_read else document.title,
        body=body,
        pair=pair,
        labels=(),
        reason="",
        has_empty_list=False,
        written=document.written or document,
    )


def _match_classes(
    labels: Sequence[str], classes: Iterable[str], multi_label: bool
) -> tuple[str, ...] | None:
    """The classes that the labels spell, or None if one of them spells none."""
    known = {plain_label(name): name for name in classes}
    if multi_label and len(labels) == 1 and plain_label(labels[0]) not in known:
        labels = split_joined(labels[0])
    found = [label if label in classes else known.get(plain_label(label)) for label in labels]
    if None in found or (len(found) > 1 and not multi_label):
        return None
    return tuple(dict.fromkeys(map(str, found)))


def _mismatch(document: str, labels: Iterable[str], classes: Iterable[str]) -> AttentionError:
    # Numbers are never matched by position: 1 is not always the model's second class.
    error = AttentionError(
        f"The gold label of document '{document}' is not one of the model's classes. The corpus "
        f"has {listing(labels)}, and the model {listing(classes)}. Rename them with the corpus's "
        "'label_map' or the model's 'labels', or set 'label: none' on the corpus."
    )
    error.gist = "A document's gold label is not one of the model's classes."
    return error
