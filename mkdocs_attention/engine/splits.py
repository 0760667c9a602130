"""Which of a checkpoint's splits a document is in."""

from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.corpus.document import Document


class Splits:
    def __init__(self, info: ModelInfo | None = None) -> None:
        remembered = [*info.title_splits.items(), *info.splits.items()] if info else []
        self._by_digest = {digest: name for name, found in remembered for digest in found}

    def of(self, document: Document) -> str:
        """`train`, `val` or `test`; empty for a document that it does not know."""
        known = self._by_digest
        return next((known[d] for d in document.digests if d in known), "") if known else ""
