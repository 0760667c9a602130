"""A .jsonl file of explanations, standing in for a model."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from mkdocs_attention.analyses.base import Request
from mkdocs_attention.analyses.kinds import Method
from mkdocs_attention.analyses.registry import find_method
from mkdocs_attention.analyses.tasks.base import Task
from mkdocs_attention.core.errors import AttentionError, SafeError, listing, prefixing, unknown
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.targets import Aim
from mkdocs_attention.core.tasks import TAGGING
from mkdocs_attention.core.text.words import find_words, fold, number_occurrences
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.engine.explainer import Explainer, Finding
from mkdocs_attention.engine.imported_views import (
    FIELDS,
    ImportedView,
    is_view,
    read_view,
)
from mkdocs_attention.engine.interchange import from_record, read_records
from mkdocs_attention.engine.maps import in_full, is_map, laid_over, with_spans
from mkdocs_attention.engine.model_handle import with_settings
from mkdocs_attention.models.options import ModelOptions

MOST_CLASSES = 2_000


class ImportedExplainer(Explainer):
    def __init__(self, name: str, path: Path, options: ModelOptions) -> None:
        options.refuse_use()
        self.name, self._file = name, path.name
        self._views: dict[tuple[str, str], ImportedView] = {}
        lines = self._read(path)
        if not (lines or self._views):
            raise AttentionError(f"{path.name} holds no explanation.")
        if (independent := options.multi_label) is None:
            # It is the whole file's, since one line's probabilities may add up to 1 by chance.
            independent = any(found.multi_label for found in lines.values())
        self._by_id: dict[str, list[Explanation]] = {}
        for number, found in lines.items():
            with prefixing(f"{path.name}:{number}"):
                others = self._by_id.setdefault(found.id, [])
                if others and others[0].text != found.text:
                    raise AttentionError(f"an earlier line gives '{found.id}' another text.")
                if _use(found) != _use(next(iter(lines.values()))):
                    raise AttentionError(
                        "a file holds one task and one prompt, and an earlier line has another."
                    )
                others.append(_with_settings(replace(found, multi_label=independent), options))

        everything = [found for group in self._by_id.values() for found in group]
        self.methods = list(dict.fromkeys(found.method for found in everything)) or ["attention"]
        classes = (
            name
            for e in everything
            for name in (*e.info.labels, e.target if e.has_classes else None)
            if name
        )
        known = everything[0].info if everything else ModelInfo(())
        self.info = replace(known, labels=tuple(dict.fromkeys(classes)), multi_label=independent)
        if len(self.info.labels) > MOST_CLASSES:
            raise AttentionError(f"{path.name} may name at most {MOST_CLASSES:,} classes.")

    def _read(self, path: Path) -> dict[int, Explanation]:
        """The lines of word weights, by their numbers. The others go to `_views`."""
        lines: dict[int, Explanation] = {}
        numbers: dict[tuple[object, ...], int] = {}
        for number, record in read_records(path):
            with prefixing(f"{path.name}:{number}"):
                if is_view(record):
                    view = read_view(record, path.parent, str(len(lines) + len(self._views) + 1))
                    if self._views.setdefault((view.probe, view.case.id), view) is not view:
                        raise AttentionError(f"an earlier line has the id '{view.case.id}'.")
                    continue
                found = in_full(from_record(with_spans(record)))
                found = replace(found, id=found.id or str(len(lines) + 1), model=self.name)
                aim = found.target, found.against, found.focus, found.output and found.output.text
                earlier = numbers.setdefault((found.id, found.method, *aim), number)
                if earlier != number:
                    raise AttentionError(f"line {earlier} has the same id, method and target.")
                lines[number] = found
        return lines

    def documents(self) -> dict[str, Document]:
        cases = [view.case for view in self._views.values()]
        return {case.id: _document(case) for case in cases + [g[0] for g in self._by_id.values()]}

    def method(self, name: str | None, aim: Aim) -> Method:
        if name is not None and name not in self.methods:
            raise AttentionError(f"{self._file} has no '{name}', only {listing(self.methods)}.")
        return find_method(name or self.methods[0])

    def findings(
        self, request: Request, documents: Iterable[Document], count: int
    ) -> Iterator[Finding]:
        for document in documents:
            if isinstance(request.analysis, Task):
                lines = self._lines(document)
                own = (line for line in lines if _is_aimed(line, request.aim))
                yield Finding(document, next(own, lines[0]), None)
            elif isinstance(request.analysis, Method):
                yield Finding(document, self._explanation(document, request), None)
            else:
                view = self._view(document, request.analysis.name)
                yield Finding(document, view.case, view.value)

    def _explanation(self, document: Document, request: Request) -> Explanation:
        method, asked = request.analysis.name, request.aim.target
        lines = [line for line in self._lines(document) if line.method == method]
        if not (lines := [line for line in lines if _is_aimed(line, request.aim)]):
            target = f" for {asked}" if asked else ""
            target += f" against {request.aim.against}" if request.aim.against else ""
            target += " for that output" if request.aim.output or request.aim.generate else ""
            raise AttentionError(
                f"{self._file} has no '{method}' line{target} with id '{document.id}'."
            )
        usual = min(lines, key=lambda line: (bool(line.against), line.target != line.leading))
        return usual.regroup(request.unit)

    def _view(self, document: Document, name: str) -> ImportedView:
        if name not in FIELDS:
            raise SafeError(f"'{name}' runs the model, so it cannot use imported weights.")
        if (name, document.id) not in self._views:
            raise AttentionError(
                f"{self._file} has no line with a '{FIELDS[name]}' and the id '{document.id}'."
            )
        return self._views[name, document.id]

    def lines_of(self, document: Document) -> list[Explanation]:
        """Those with its ID; or with its text, if it is a block's own."""
        if document.id not in self._by_id and any(id == document.id for _, id in self._views):
            raise AttentionError(
                f"'{document.id}' has no weights on words in {self._file}. A matrix goes with the "
                "idioms 'matrix', 'node-link' and 'heads', and a grid with 'image'.",
                key="idiom",
            )
        if not document.id:
            same = (own for own in self._by_id.values() if own[0].text == document.passage.text)
            if lines := next(same, None):
                return lines
            raise SafeError(f"{self._file} has no explanation of this text.", key="text")
        if document.id not in self._by_id:
            error = unknown(f"document in {self._file}:", document.id, self._by_id, private=True)
            error.gist = f"{self._file} lacks one of the documents."  # A query may have chosen it.
            raise error
        return self._by_id[document.id]

    def _lines(self, document: Document) -> list[Explanation]:
        lines = self.lines_of(document)
        if lines[0].text == document.passage.text:
            return lines
        maps = [own for line in lines if is_map(line) and (own := laid_over(line, document))]
        if len(maps) == len(lines):
            return maps
        raise AttentionError(
            f"{self._file} explains another text than the corpus has for '{document.id}'."
        )


def _use(line: Explanation) -> tuple[object, ...]:
    return line.task, line.prompt, line.answers


def _is_aimed(line: Explanation, aim: Aim) -> bool:
    """Whether it has all that the block asks for."""
    if line.target is None and is_map(line):
        return True  # It is for no class, so it stands beside any.
    is_target = aim.target in (None, line.target)
    if aim.target and line.task == TAGGING and line.focus:
        words = [line.text[start:end] for start, end in find_words(line.text[: line.focus[1]])]
        named = [(word, f"{word}-{number}") for word, number in number_occurrences(words)]
        is_target = bool(named) and fold(aim.target) in named[-1]
    return (
        is_target
        and aim.against in (None, line.against)
        and (aim.generate is None or bool(line.output and line.output.generated))
        and (aim.output is None or bool(line.output and line.output.text == aim.output.strip()))
    )


def _with_settings(found: Explanation, options: ModelOptions) -> Explanation:
    if found.quotes_text or not found.probabilities:
        return found
    labels = tuple(found.probabilities)
    own = ModelInfo(labels, found.multi_label, threshold=found.threshold, positive=found.positive)
    info = with_settings(own, options)
    renamed = dict(zip(labels, info.labels, strict=True))
    return replace(
        found,
        probabilities={renamed[name]: value for name, value in found.probabilities.items()},
        target=found.target and renamed.get(found.target, found.target),
        against=found.against and renamed.get(found.against, found.against),
        truth=found.truth and tuple(renamed.get(name, name) for name in found.truth),
        threshold=info.threshold,
        positive=info.positive,
    )


def _document(found: Case) -> Document:
    document = Document(found.id, found.text, found.title, "", found.truth or (), found.reason)
    # The file's text already joins the title, the body and the pair.
    vars(document)["passage"] = found.passage
    return document
