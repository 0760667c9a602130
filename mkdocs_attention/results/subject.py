"""What a figure is about. Idioms ask it for data, and it computes only what they ask for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.results.explanation import Case, Explanation
from mkdocs_attention.results.model_info import ModelInfo
from mkdocs_attention.results.outcomes import Deletions


@dataclass(frozen=True)
class Series:
    """One model under one method."""

    model: str
    method: str
    name: str
    """What tells it from the figure's other series."""


class Subject(ABC):
    series: Sequence[Series]
    targets: Sequence[str | None] = (None,)
    """The classes that the reader can switch between; None is each document's prediction."""
    count: int = 0
    """How many documents there are."""
    matched: int = 0
    """How many documents a query matched, before its limit or sample."""
    wordless: int = 0
    """How many documents a query passed over because they have no words."""
    notice = ""
    """What must be said wherever these documents are shown."""
    asks_for_training = False
    """Whether a query named the training split."""

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(series.model for series in self.series))

    @abstractmethod
    def cases(self, model: str) -> Iterator[Case]: ...

    @abstractmethod
    def explanations(self, series: Series, target: str | None) -> Iterator[Explanation]: ...

    def deletions(self, series: Series, *, random: bool = False) -> Iterator[Deletions]:
        """Each document's curves, for the series' ranking of its words or for random ones."""
        raise AttentionError("'faithfulness' runs the model, so it cannot use imported weights.")

    def probe(self, model: str, name: str, options: Mapping[str, Any]) -> list[tuple[Case, Any]]:
        """Each document with what a probe finds inside the model; see `results/inside/`."""
        raise AttentionError(
            "This idiom looks inside a model, so it needs a block, or the result of explain()."
        )

    def cells(self, column: str) -> list[str]:
        """What a column of the corpus holds for each document."""
        raise AttentionError("These documents come from no corpus, so they have no columns.")

    def require_labels(self) -> None:  # noqa: B027
        """Raise if the documents lack gold labels because their column could not be told."""

    def info(self, model: str) -> ModelInfo:
        return ModelInfo(labels=())


def name_series(pairs: Sequence[tuple[str, str]]) -> list[Series]:
    """Name each (model, method) by what varies among them."""
    models, methods = (len(set(names)) for names in zip(*pairs, strict=True))

    def name(model: str, method: str) -> str:
        if models == 1:
            return method
        return model if methods == 1 else f"{model}, {method}"

    return [Series(model, method, name(model, method)) for model, method in pairs]


class GivenExplanations(Subject):
    """Explanations that already exist, as the Python API hands them over."""

    def __init__(self, explanations: Sequence[Explanation]) -> None:
        self._groups: dict[tuple[str, str], list[Explanation]] = {}
        for explanation in explanations:
            self._groups.setdefault((explanation.model, explanation.method), []).append(explanation)
        first, *others = ([item.text for item in group] for group in self._groups.values())
        if any(texts != first for texts in others):
            raise AttentionError(
                "To be set side by side, each model and method must explain the same texts, "
                "in the same order."
            )
        self.series = name_series(list(self._groups))
        self.count = self.matched = len(first)

    def cases(self, model: str) -> Iterator[Case]:
        return self.explanations(next(item for item in self.series if item.model == model), None)

    def explanations(self, series: Series, target: str | None) -> Iterator[Explanation]:
        return iter(self._groups[series.model, series.method])
