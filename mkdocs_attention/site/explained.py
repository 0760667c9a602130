"""Explanations that already exist, as the Python interface hands them over."""

from collections.abc import Iterator, Sequence
from typing import Any

from mkdocs_attention.analyses.tasks.classes import PREDICTIONS
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.text.units import Grouping
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.idioms.subject import Need, Series, Subject, Version, name_series
from mkdocs_attention.site.origin import Origin
from mkdocs_attention.site.rationales import Rationales
from mkdocs_attention.site.subject import BlockSubject


class ExplainedTexts(Subject):
    """Where `explain` made them, the model runs again for whatever else an idiom needs."""

    regrouped: Grouping | None = None
    """The unit into which `figure` has summed the weights."""

    def __init__(
        self,
        made: Sequence[tuple[Explanation, Origin | None]],
        rationales: Rationales | None = None,
    ) -> None:
        self._rationales = rationales
        self._groups: dict[tuple[str, str], list[Explanation]] = {}
        self._origins: dict[tuple[str, str], Origin | None] = {}
        for found, origin in made:
            self._groups.setdefault((found.model, found.method), []).append(found)
            self._origins[found.model, found.method] = origin
        first, *others = ([item.text for item in group] for group in self._groups.values())
        if any(texts != first for texts in others):
            raise AttentionError(
                "To be set side by side, each model and method must explain the same texts, "
                "in the same order."
            )
        self.series = name_series(list(self._groups))
        self.count = self.matched = len(first)
        self.unit = made[0][0].unit
        self.writes = all(
            found.output_words and (own is None or own.keys.keys() & {"generate", "output"})
            for found, own in made
        )

    def findings(
        self, need: Need, series: Series, target: str | None = None, only: int | None = None
    ) -> Iterator[tuple[Case, Any]]:
        if need.analysis in (None, PREDICTIONS) and target is None and not need.edit:
            given = self._groups[series.model, series.method]
            return ((found, None) for found in (given if only is None else [given[only]]))
        subject = self.anew(series)
        return subject.findings(need, subject.series[0], target or subject.targets[0], only)

    def read(self, need: Need, series: Series, versions: Sequence[Version]) -> Iterator[Case]:
        given = self._groups[series.model, series.method]
        known = [own.taken_from(given[own.place]) for own in versions]
        if missing := [own for own, found in zip(versions, known, strict=True) if not found]:
            subject = self.anew(series)
            made = subject.read(need, subject.series[0], missing)
        for found in known:
            case = found or next(made)
            if not found and self.regrouped and isinstance(case, Explanation):
                case = case.regroup(self.regrouped)
            yield case

    def info(self, model: str) -> ModelInfo:
        return next(own[0] for (name, _), own in self._groups.items() if name == model).info

    def rationales(self) -> Iterator[Explanation]:
        assert self._rationales
        return (self._rationales.of(Document("", text)) for text in self.texts())

    def has_target(self, series: Series) -> bool:
        return any(found.target for found in self._groups[series.model, series.method])

    def anew(self, series: Series) -> BlockSubject:
        origin, documents = self._origins[series.model, series.method], []
        if origin is None:
            raise AttentionError(
                "This figure runs the model, so it cannot use imported weights. It needs a block, "
                "or the result of explain()."
            )
        given = origin.keys.get("text_pair", "")  # An encoder-decoder took it for its output.
        for number, item in enumerate(self.explanations(series, None), 1):
            id = str(number) if self.count > 1 else ""
            cut = item.pair_at or len(item.text) + 1
            documents.append(Document(id, item.text[: cut - 1], pair=item.text[cut:] or given))
        return origin.subject(series.method, documents)
