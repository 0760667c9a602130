"""What a block asks of a model, or of a file that stands in for one."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from mkdocs_attention.analyses.base import Request
from mkdocs_attention.analyses.kinds import Method
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.targets import Aim
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.engine.splits import Splits


class Finding(NamedTuple):
    document: Document
    case: Case
    """With all that is known of it; an `Explanation`, if a method was asked for."""
    result: Any


class Explainer(ABC):
    name: str
    info: ModelInfo
    window = "first"
    """How it reads a long text, unless a block says."""
    _own = _borrowed = Splits()

    @abstractmethod
    def method(self, name: str | None, aim: Aim) -> Method:
        """The method of that name, or the usual one."""

    @abstractmethod
    def findings(
        self, request: Request, documents: Iterable[Document], count: int
    ) -> Iterator[Finding]:
        """In the documents' order, of which there are `count`."""

    def fetch(self, request: Request, documents: Iterable[Document], count: int) -> None:
        """Has all that `findings` would give computed and stored."""
        deque(self.findings(request, documents, count), maxlen=0)

    def as_read(self, document: Document) -> Document:
        """A model that was trained without titles is given none. The header still shows them."""
        is_whole = self.info.reads_titles or not document.body
        return document if is_whole else replace(document, title="")

    def borrow(self, name: str, lender: ModelInfo) -> None:
        """Be held out from the rows that a checkpoint has seen, as well as from its own."""
        if lender.splits != self.info.splits:
            self._borrowed = Splits(lender)
            self.info = replace(
                self.info, splits=lender.splits, title_splits=lender.title_splits, lender=name
            )

    def split_of(self, document: Document) -> str:
        found = self._own.of(document), self._borrowed.of(document)
        return next((name for name in ("train", "val", "test") if name in found), "")
