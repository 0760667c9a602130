"""A .jsonl file of explanations, standing in for a model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mkdocs_attention.corpus.document import Document
from mkdocs_attention.errors import AttentionError, listing, unknown
from mkdocs_attention.project.explainer import Explainer, Request
from mkdocs_attention.project.model_handle import with_settings
from mkdocs_attention.results.explanation import UNSIGNED_METHODS, Case, Explanation
from mkdocs_attention.results.interchange import from_record, read_records
from mkdocs_attention.results.model_info import ModelInfo


def is_imported(options: Mapping[str, Any]) -> bool:
    return bool(options["source"].lower().endswith(".jsonl"))


class ImportedExplainer(Explainer):
    def __init__(self, name: str, path: Path, options: Mapping[str, Any]) -> None:
        self.name, self._file = name, path.name
        self._by_id: dict[str, list[Explanation]] = {}
        lines: dict[tuple[str, str, str | None], int] = {}
        for number, record in read_records(path):
            try:
                found = from_record(record)
                found = replace(found, id=found.id or str(len(lines) + 1), model=name)
                identity = (found.id, found.method, found.target)
                if (earlier := lines.setdefault(identity, number)) != number:
                    raise AttentionError(f"line {earlier} has the same id, method and target.")
                others = self._by_id.setdefault(found.id, [])
                if others and others[0].text != found.text:
                    raise AttentionError(f"an earlier line gives '{found.id}' another text.")
                others.append(_with_settings(found, options))
            except AttentionError as error:
                raise AttentionError(f"{path.name}:{number}: {error}") from None
        if not lines:
            raise AttentionError(f"{path.name} holds no explanation.")
        everything = [found for group in self._by_id.values() for found in group]
        self._methods = list(dict.fromkeys(found.method for found in everything))
        classes = (name for e in everything for name in (*e.probabilities, e.target) if name)
        self.info = ModelInfo(tuple(dict.fromkeys(classes)), everything[0].multi_label)

    def documents(self) -> dict[str, Document]:
        return {name: _document(group[0]) for name, group in self._by_id.items()}

    def default_method(self) -> str:
        return self._methods[0]

    def check_method(self, method: str) -> None:
        if method not in self._methods:
            raise AttentionError(f"{self._file} has no '{method}', only {listing(self._methods)}.")

    def is_signed(self, method: str) -> bool:
        return method not in UNSIGNED_METHODS

    def cases(self, documents: Sequence[Document], window: str | None) -> list[Case]:
        return [self._lines(document)[0] for document in documents]

    def explanations(self, documents: Sequence[Document], request: Request) -> list[Explanation]:
        chosen = []
        for document in documents:
            lines = [line for line in self._lines(document) if line.method == request.method]
            wanted = [line for line in lines if line.target == (request.target or line.leading)]
            if not (wanted or (lines and request.target is None)):
                target = f" for {request.target}" if request.target else ""
                raise AttentionError(
                    f"{self._file} has no '{request.method}' line{target} with id '{document.id}'."
                )
            chosen.append((wanted or lines)[0].regroup(request.unit))
        return chosen

    def _lines(self, document: Document) -> list[Explanation]:
        text = document.passage.text
        if not document.id:
            same = (group for group in self._by_id.values() if group[0].text == text)
            if lines := next(same, None):
                return lines
            raise AttentionError(f"{self._file} has no explanation of this text.", key="text")
        if document.id not in self._by_id:
            raise unknown(f"document in {self._file}:", document.id, self._by_id)
        if self._by_id[document.id][0].text != text:
            raise AttentionError(
                f"{self._file} explains another text than the corpus has for '{document.id}'."
            )
        return self._by_id[document.id]


def _with_settings(found: Explanation, options: Mapping[str, Any]) -> Explanation:
    if not found.probabilities:
        return found
    multi_label = found.multi_label if options["multi_label"] is None else options["multi_label"]
    own = ModelInfo(
        tuple(found.probabilities), multi_label, threshold=found.threshold, positive=found.positive
    )
    info = with_settings(own, options)
    renamed = dict(zip(own.labels, info.labels, strict=True))
    return replace(
        found,
        probabilities={renamed[name]: value for name, value in found.probabilities.items()},
        target=found.target and renamed.get(found.target, found.target),
        truth=found.truth and tuple(renamed.get(name, name) for name in found.truth),
        multi_label=multi_label,
        threshold=info.threshold,
        positive=info.positive,
    )


def _document(found: Explanation) -> Document:
    document = Document(found.id, found.text, found.title, "", found.truth or (), found.reason)
    # The file's text already joins the title, the body and the pair.
    vars(document)["passage"] = found.passage
    return document
