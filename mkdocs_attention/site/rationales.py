"""The documents that have a rationale: the words that people marked as the reason for a label."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from mkdocs_attention.core.errors import AttentionError, SafeError
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.engine.explainer import Explainer
from mkdocs_attention.engine.imported import ImportedExplainer
from mkdocs_attention.engine.maps import laid_over


@dataclass(frozen=True)
class Rationales:
    file: ImportedExplainer

    @classmethod
    def in_file(cls, named: Explainer) -> "Rationales":
        if not isinstance(named, ImportedExplainer):
            raise SafeError(
                f"'{named.name}' is a model that runs. 'rationale' names one of the settings' "
                "models whose source is a .jsonl file of marked words."
            )
        return cls(named)

    def of(self, document: Document) -> Explanation:
        """Its spans count into the document's text, of which people may have seen only a part."""
        lines = self.file.lines_of(document)
        line = next((own for own in lines if own.target in document.labels), lines[0])
        # What was seen and not marked is no reason.
        seen = replace(line, spans=[(0, len(line.text)), *line.spans], weights=[0.0, *line.weights])
        if found := laid_over(seen, document):
            return found
        raise AttentionError(
            f"'{self.file.name}' marks another text than the corpus has for '{document.id}'.",
            key="rationale",
        )

    def covered(self, documents: Iterable[Document]) -> list[Document]:
        """A query chooses among these, so that no method runs on the others."""
        ids = self.file.documents()
        if found := [document for document in documents if document.id in ids or not document.id]:
            return found
        raise SafeError(f"No ID in '{self.file.name}' is that of a document.", key="rationale")
