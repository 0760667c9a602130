"""`compute`'s way with a block: it fetches what the idioms need, and draws nothing."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.engine.batch import BATCH
from mkdocs_attention.engine.engine import ModelExplainer
from mkdocs_attention.figures.parts import Part, Stack
from mkdocs_attention.idioms.compose import fetch_all
from mkdocs_attention.idioms.subject import CASES, COMPARABLE_WEIGHTS, Subject
from mkdocs_attention.site.drawing import BlockDrawing
from mkdocs_attention.site.facts import FigureFacts
from mkdocs_attention.site.markup import FigureMarkup


def not_stored(model: str) -> str:
    return f"The results of '{model}' are not stored until its settings list its 'files'."


def plan(drawing: BlockDrawing) -> BlockDrawing:
    subject, idioms = drawing.subject, list(drawing.spec.idioms.values())
    for name, explainer in subject.explainers.items():
        is_lost = isinstance(explainer, ModelExplainer) and not explainer.handle.is_stored
        if is_lost and subject.count > BATCH:
            raise AttentionError(f"{not_stored(name)} They would be lost.", key="model")
    _ = drawing.editor  # It stores the model in the form that a page runs.
    fetch_all(subject, idioms)
    if any(subject.info(model).answers for model in subject.models):
        subject.fetch(CASES)  # Every figure says how much went unanswered.
    return _Planned(drawing.spec, subject)


class _Planned(BlockDrawing):
    """It is drawn only if a claim, or the prose, asks for one of its values."""

    def markup(self) -> FigureMarkup:
        return FigureMarkup("", (), None, (), wide=False)

    @property
    def part(self) -> Part:
        return Stack([])

    @cached_property
    def facts(self) -> FigureFacts:
        tallies = any(idiom.tallies for idiom, _ in self.spec.idioms.values())
        if tallies and self.subject.count > BATCH:
            return _Unchecked(self.subject)
        return super().facts


class _Unchecked(FigureFacts):
    """A tally would hold numbers from every document, so its values are left to `check`."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, dict)

    def text(self, name: str) -> str:
        if name == "agreement":  # The one value that may need more than the tally does.
            self._subject.fetch(COMPARABLE_WEIGHTS)
        return ""

    def broken_claims(self, claims: Mapping[str, Any]) -> list[AttentionError]:
        for name in claims:
            self.text(name)
        return []

    def check_words(self, words: Iterable[str]) -> None:
        pass
