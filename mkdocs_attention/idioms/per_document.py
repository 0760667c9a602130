"""Documents one at a time: a header, each idiom with the series side by side, and the evidence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, combinations
from typing import Any

from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.tasks import TAGGING
from mkdocs_attention.figures import header, numbers
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.facets import Level, facet, in_turn, side_by_side
from mkdocs_attention.figures.parts import (
    Controls,
    Disclosure,
    Line,
    Panels,
    Part,
    Picker,
    SmallPrint,
    Stack,
    Tabular,
)
from mkdocs_attention.figures.scale import PER_DOCUMENT, ScaleOptions, scale_for
from mkdocs_attention.figures.text_views import TextOptions, text_once
from mkdocs_attention.figures.verdicts import prediction_line
from mkdocs_attention.idioms import prompted, switches
from mkdocs_attention.idioms.base import Chosen, Encoding, Idiom
from mkdocs_attention.idioms.limits import check_marks, check_traces
from mkdocs_attention.idioms.registry import IN_TEXT
from mkdocs_attention.idioms.statistics.agreement import agreement
from mkdocs_attention.idioms.subject import Series, Subject

MOST_PAIRS_SHOWN = 3
WHOLE_TEXTS = (*IN_TEXT, "hierarchy", "chunks")
"""The idioms that show a document from its first word on."""
_COMPARED = {
    (False, False): "the weights' sizes",
    (True, True): "the signed weights. A top word is shared only if it has one sign in both",
    (True, False): "the signed weights where both are for one class, and else of their sizes",
}
"""By whether any pair, and every pair, is compared with its signs."""


class DocumentViews:
    def __init__(
        self,
        subject: Subject,
        idioms: Sequence[Chosen],
        layout: str,
        *,
        titled: bool,
        editable: bool = False,
    ) -> None:
        self._subject, self._idioms, self._layout, self._titled = subject, idioms, layout, titled
        self._editable = editable
        weighs = sum(switches.count(options) for idiom, options in idioms if idiom.draw_weights)
        self._explained = {
            series: [list(subject.comparable(series, target)) for target in subject.targets]
            for series in (subject.series if weighs else ())
        }
        """By series, then target, then document."""
        words = sum(len(e.spans) for own in self._explained.values() for e in chain(*own))
        check_marks(words * weighs)
        check_traces((e for own in self._explained.values() for e in chain(*own)), weighs)
        explained_by = {series.model: found[0] for series, found in self._explained.items()}
        self._cases: dict[str, Sequence[Case]] = {
            model: explained_by.get(model) or tuple(subject.cases(model))
            for model in subject.models
        }
        self._aimed = cache(lambda model, target: list(subject.cases(model, target)))
        self._encodings: dict[tuple[str, object, Series, int | None], Encoding[Any]] = {}

    def part(self) -> Part:
        cases = self._cases[self._subject.models[0]]
        asked = (own.prerender for _, own in self._idioms if isinstance(own, TextOptions))
        documents = text_once(list(map(self._document, range(len(cases)))), next(asked, "auto"))
        scales = switches.pickers(options for _, options in self._idioms)
        if len(cases) == 1:
            whole = facet({"document": cases[0].id}, documents[0])
            return Stack([Controls(scales), whole], "section") if scales else whole
        picker = header.document_picker(cases, by_model=self._cases)
        pickers = [picker]
        if len(self._idioms) > 1:
            titles, names = [i.title for i, _ in self._idioms], [i.name for i, _ in self._idioms]
            pickers.append(Picker("idiom", "Idiom", titles, keys=names, evident=True))
        panels = [facet({"document": id}, documents[at]) for at, id in enumerate(picker.keys)]
        return Stack([Controls([*pickers, *scales]), Panels("document", panels)], "section")

    def _document(self, index: int) -> Part:
        drawn, case = [], self._cases[self._subject.models[0]][index]
        in_text = [self._shows_title(idiom, index) for idiom, _ in self._idioms]
        for (idiom, options), has_title in zip(self._idioms, in_text, strict=True):
            keys = {"panel": idiom.title if self._titled else None}
            part = switches.panels(options, keys, partial(self._idiom, idiom, index))
            if self._subject.count > 1 and any(in_text) and not has_title:
                part = Stack([Line(case.title, "title"), part])
            drawn.append(Level({}, part, idiom.title))
        if self._subject.count > 1:
            body: list[Part] = [Panels("idiom", [level.facet for level in drawn])]
        elif self._titled and len(drawn) == 1:  # An idiom of the whole block is beside it.
            body = [Stack([Line(drawn[0].name, "heading"), drawn[0].facet], "section")]
        else:
            body = in_turn(drawn)
        targets = range(len(self._subject.targets)) if self._explained else ()
        evidence = [self._slot(self._evidence(at, index), evidence=at) for at in targets]
        cases = {model: own[index] for model, own in self._cases.items()}
        above = [
            self._header(index, with_title=not any(in_text)),
            *prompted.of_document(cases, self._idioms),
        ]
        whole = Stack([*above, *body, Panels("target", evidence) if evidence else None])
        return self._slot(whole, document=index)

    def _slot(self, part: Part, **data: object) -> Part:
        """In an editable figure, marks a part that the script draws again."""
        if not self._editable:
            return part
        return replace(part, data=data) if isinstance(part, Stack) else Stack([part], data=data)

    def _shows_title(self, idiom: Idiom[Any], index: int) -> bool:
        """Whether its running text starts with the title, which the header then leaves out."""
        if not (idiom.draw_weights and idiom.name in WHOLE_TEXTS):
            return False
        found = (own[index] for targets in self._explained.values() for own in targets)
        return all(own.spans[0][0] < own.passage.body_at for own in found)

    def _header(self, index: int, *, with_title: bool) -> Part | None:
        """A word's tag, or a token's probability, is the target's own."""
        case = self._cases[self._subject.models[0]][index]
        if case.has_classes or len(self._subject.targets) < 2 or len(self._cases) > 1:
            is_said = len(self._cases) == 1 and not self._shows_output(case)
            return header.header(case, with_prediction=is_said, with_title=with_title)
        by_target = (self._aimed(self._subject.models[0], t) for t in self._subject.targets)
        headers = (header.header(found[index], with_title=with_title) for found in by_target)
        return Panels("target", [Stack([own]) for own in headers])

    def _shows_output(self, case: Case) -> bool:
        """Then the line of the prediction would only repeat it."""
        is_traced = isinstance(case, Explanation) and bool(case.output_words)
        return is_traced and all(idiom.shows_output for idiom, _ in self._idioms)

    def _idiom(self, idiom: Idiom[Any], index: int, options: object, outer: switches.Keys) -> Part:
        """`outer` has the first columns of its tables."""
        cases = {model: own[index] for model, own in self._cases.items()}
        # Several models each have their prediction under their name, and none in the header.
        named = [m for m, case in cases.items() if len(cases) > 1 and not self._shows_output(case)]
        verdicts = {model: prediction_line(cases[model]) for model in named}
        if draw := idiom.draw_case:
            if all(case.has_classes for case in cases.values()):
                levels = [
                    Level({"model": m}, draw(c), m, verdicts.get(m)) for m, c in cases.items()
                ]
                return facet(outer, side_by_side(levels))
            # A word's tags, or the token that is marked, are the target's own.
            panels = (
                [Level({"model": m, "target": t}, draw(self._aimed(m, t)[index]), m) for m in cases]
                for t in self._subject.targets
            )
            return facet(outer, Panels("target", list(map(side_by_side, panels))))

        def weighed(series: Series, found: Explanation, asked: str | None) -> Level:
            assert idiom.draw_weights
            encoding = self._encoding(idiom, options, series, index)
            part = idiom.draw_weights(found, encoding)
            if self._editable:
                place = [self._subject.series.index(series), self._subject.targets.index(asked)]
                part = self._slot(part, weighs=place, scale=_edited_scale(encoding))
            # Two words may have one tag, which alone would not tell their rows apart.
            tagged = asked if found.task == TAGGING and len(self._subject.targets) > 1 else None
            keys = {**outer, **series.keys, "tagged": tagged, "target": found.target}
            verdict = prediction_line(found) if series.model in verdicts else None
            return Level(keys, part, series.name, verdict)

        rows = (
            [weighed(series, found[at][index], asked) for series, found in self._explained.items()]
            for at, asked in enumerate(self._subject.targets)
        )
        return Panels("target", list(map(side_by_side, rows)))

    def _encoding(
        self, idiom: Idiom[Any], options: object, series: Series, index: int
    ) -> Encoding[Any]:
        """A series has one scale over its targets; and over its documents, if told so."""
        scaling = options if isinstance(options, ScaleOptions) else ScaleOptions()
        own = index if scaling.domain in PER_DOCUMENT else None
        if (key := (idiom.title, scaling, series, own)) not in self._encodings:
            peers = [
                explanation
                for found in self._explained[series]
                for explanation in (found if own is None else [found[own]])
            ]
            differs = own is not None and self._subject.count > 1
            scale = replace(scale_for(peers, scaling), own=differs)
            self._encodings[key] = Encoding(options, self._layout, scale, peers)
        return self._encodings[key]

    def _evidence(self, target: int, index: int) -> Part:
        explained = {series.name: found[target][index] for series, found in self._explained.items()}
        parts = [
            EvidenceNote([explained[series.name]]).part(model=self._subject.whose(series.model))
            for series in self._explained
        ]
        rows, signs = [], set()
        for first, second in combinations(explained, 2):
            found = agreement(explained[first], explained[second])
            signs.add(found.signed)
            rho = "none" if found.correlation is None else numbers.score(found.correlation, 2)
            rows.append([f"{first} and {second}", rho, f"{found.overlap} of {found.top}"])
        if not rows:
            return parts[0]
        compared = _COMPARED[any(signs), all(signs)]
        method = f"Spearman's correlation, over the words that both read, of {compared}."
        table = [
            Tabular(["Agreement", "Rank correlation", "Top words shared"], rows),
            Line(method, "note"),
        ]
        if len(rows) > MOST_PAIRS_SHOWN:
            return Stack([Disclosure(f"Rank agreement of the {len(rows)} pairs", table), *parts])
        return Stack([SmallPrint(table), *parts])


def _edited_scale(encoding: Encoding[ScaleOptions]) -> dict[str, object]:
    """For the reader's own text, whose weights may raise its top unless the block fixed that."""
    domain, scale = encoding.options.domain, encoding.scale
    kept = {name: getattr(scale, name) for name in ("signed", "curve", "invert", "own")}
    top = 0 if domain in PER_DOCUMENT else scale.top
    return {**kept, "top": top, "grows": isinstance(domain, str)}
