"""One document's view: its header, each idiom with the series side by side, and the evidence."""

from collections.abc import Sequence
from itertools import chain, combinations

from mkdocs_attention.drawing import header, numbers
from mkdocs_attention.drawing.evidence import Evidence
from mkdocs_attention.drawing.parts import Disclosure, Line, Panels, Part, Row, Stack, Table
from mkdocs_attention.drawing.scale import SCALE_KEYS, scale_for
from mkdocs_attention.errors import AttentionError
from mkdocs_attention.idioms.base import Idiom, Options, Setting
from mkdocs_attention.results.agreement import agreement
from mkdocs_attention.results.explanation import Case
from mkdocs_attention.results.subject import Series, Subject

MOST_PAIRS_SHOWN = 3
MOST_VIEWS = 20_000
MOST_MARKS = 1_000_000
_PLAIN_SCALE = {key.name: key.default for key in SCALE_KEYS}


class DocumentViews:
    def __init__(
        self, subject: Subject, idioms: Sequence[tuple[Idiom, Options]], *, titled: bool
    ) -> None:
        self._subject, self._idioms, self._titled = subject, idioms, titled
        views = subject.count * len(subject.series) * len(subject.targets) * len(idioms)
        _check_size(views, MOST_VIEWS, "views")
        weighs = any(idiom.draw_weights for idiom, _ in idioms)
        self._explained = {
            series: [list(subject.explanations(series, target)) for target in subject.targets]
            for series in (subject.series if weighs else ())
        }
        """By series, then target, then document."""
        words = sum(len(e.spans) for own in self._explained.values() for e in chain(*own))
        _check_size(words * len(idioms), MOST_MARKS, "weighted words")
        explained_by = {series.model: found[0] for series, found in self._explained.items()}
        self._cases: dict[str, Sequence[Case]] = {
            model: explained_by.get(model) or tuple(subject.cases(model))
            for model in subject.models
        }
        self._settings: dict[tuple[str, Series, int | None], Setting] = {}
        self.cases = self._cases[subject.models[0]]

    def document(self, index: int) -> Part:
        drawn = [self._idiom(idiom, options, index) for idiom, options in self._idioms]
        if self._subject.count > 1:
            body: list[Part] = [Panels("idiom", drawn)]
        elif self._titled:
            titles = (Line(idiom.title, "heading") for idiom, _ in self._idioms)
            body = [Stack(pair, "section") for pair in zip(titles, drawn, strict=True)]
        else:
            body = drawn
        if self._explained:
            targets = range(len(self._subject.targets))
            body.append(Panels("target", [self._evidence(target, index) for target in targets]))
        alone = len(self._cases) == 1
        return Stack([header.header(self.cases[index], with_prediction=alone), *body])

    def _idiom(self, idiom: Idiom, options: Options, index: int) -> Part:
        if idiom.draw_case:
            drawn = [
                (model, model, idiom.draw_case(cases[index], options))
                for model, cases in self._cases.items()
            ]
            return self._side_by_side(drawn, index)
        assert idiom.draw_weights
        panels = []
        for target in range(len(self._subject.targets)):
            drawn = []
            for series, found in self._explained.items():
                setting = self._setting(idiom, options, series, index)
                part = idiom.draw_weights(found[target][index], setting)
                drawn.append((series.name, series.model, part))
            panels.append(self._side_by_side(drawn, index))
        return Panels("target", panels)

    def _setting(self, idiom: Idiom, options: Options, series: Series, index: int) -> Setting:
        """A series has one scale, over its targets and, unless told otherwise, its documents."""
        options = _PLAIN_SCALE | dict(options)
        own = index if options["domain"] == "document" else None
        if (key := (idiom.title, series, own)) not in self._settings:
            peers = [
                explanation
                for found in self._explained[series]
                for explanation in (found if own is None else [found[own]])
            ]
            self._settings[key] = Setting(options, scale_for(peers, options), peers)
        return self._settings[key]

    def _side_by_side(self, drawn: Sequence[tuple[str, str, Part]], index: int) -> Part:
        if len(drawn) == 1:
            return drawn[0][2]
        columns = []
        for name, model, part in drawn:
            case = self._cases[model][index]
            verdict = header.prediction_line(case) if len(self._cases) > 1 else None
            columns.append(Stack([Line(name, "heading"), verdict, part]))
        return Row(columns, data={"linked": True})

    def _evidence(self, target: int, index: int) -> Part:
        explained = {series.name: found[target][index] for series, found in self._explained.items()}
        parts = [Evidence([explanation]).part() for explanation in explained.values()]
        rows = []
        for first, second in combinations(explained, 2):
            found = agreement(explained[first], explained[second])
            rho = "none" if found.correlation is None else numbers.score(found.correlation, 2)
            rows.append([f"{first} and {second}", rho, f"{found.overlap} of {found.top}"])
        if not rows:
            return parts[0]
        method = "Spearman's correlation of the weights' sizes, over the words that both read."
        table = [
            Table(["Agreement", "Rank correlation", "Top words shared"], rows),
            Line(method, "note"),
        ]
        if len(rows) > MOST_PAIRS_SHOWN:
            return Stack([Disclosure(f"Rank agreement of the {len(rows)} pairs", table), *parts])
        return Stack([*table, *parts])


def _check_size(count: int, most: int, what: str) -> None:
    if count > most:
        raise AttentionError(
            f"A figure holds at most {most:,} {what}, and this one would have {count:,}. "
            "Show fewer documents, models, methods, targets or idioms."
        )
