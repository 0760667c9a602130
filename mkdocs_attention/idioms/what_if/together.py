"""Texts shown together, word against word."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from mkdocs_attention.core.text.words import count_words
from mkdocs_attention.figures import header, numbers
from mkdocs_attention.figures.facets import Level, facet, in_turn
from mkdocs_attention.figures.parts import Line, Part, Row, Stack, Styled
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.verdicts import prediction_line
from mkdocs_attention.figures.versions import Aligned
from mkdocs_attention.idioms import prompted
from mkdocs_attention.idioms.base import Chosen
from mkdocs_attention.idioms.subject import Series
from mkdocs_attention.idioms.what_if.columns import Columns
from mkdocs_attention.idioms.what_if.drawing import VersionsDrawing, marked, verdict_bars


class Together(VersionsDrawing):
    def part(self) -> Part:
        def drawn(target: str | None) -> Part:
            body = self.each_idiom(partial(self._idiom, target))
            evidence = self.evidence(target, range(len(self.versions)))
            return Stack([*self._verdicts(target), *body, *evidence])

        return self.each_target(drawn)

    @property
    def _names(self) -> list[str]:
        return [f"Text {number}" for number in range(1, len(self.versions) + 1)]

    def _verdicts(self, target: str | None) -> Iterator[Part | None]:
        if self.subject.notice:
            yield Line(f"{self.subject.notice}s", "note")
        for series in self.models:
            readings = self.versions.readings(series, target)
            whose = self.subject.whose(series.model)
            lines: list[Part | None] = [Line(whose, "heading") if whose else None]
            for name, own in zip(self._names, readings, strict=True):
                runs: list[str | Styled] = [Styled(name, "strong")]
                if own.said.id and f"Text {own.said.id}" != name:
                    runs += [" ", Styled(header.name(own.said, 240), "quiet")]
                if verdict := prediction_line(own.said):
                    runs += [" · ", *verdict.styled]
                if own.said.truth is not None:
                    runs += [Styled(" · Ground truth ", "quiet"), header.truth(own.said)]
                lines += [Line(runs), *prompted.of_document({series.model: own.said}, self.idioms)]
            rows = [(name, [at]) for at, name in enumerate(self._names)]
            yield Stack([Stack(lines, "header"), verdict_bars(readings, rows, "")], "verdict")

    def _idiom(self, target: str | None, chosen: Chosen) -> Part:
        each = self.drawn_series(chosen[0])
        names = [own.name if chosen[0].draw_weights else own.model for own in each]
        drawn = (self._series(chosen, series, target) for series in each)
        return Stack(in_turn([Level({}, *own) for own in zip(drawn, names, strict=True)]))

    def _series(self, chosen: Chosen, series: Series, target: str | None) -> Part:
        readings = self.versions.readings(series, target)
        parts = [self.draw(chosen, series, own) for own in readings]
        ids = header.document_keys([own.case for own in readings])

        def keyed(at: int, part: Part) -> Part:
            level = self.level(chosen[0], series, readings[at], part)
            return facet({"document": ids[at], **level.keys}, part)

        def apart(drawn: Sequence[Part]) -> Part:
            pairs = zip(self._names, enumerate(drawn), strict=True)
            return Row([Stack([Line(name, "heading"), keyed(*own)]) for name, own in pairs])

        if not chosen[0].draw_weights:
            return apart(parts)
        layout = Columns(self.weighed(series, target))
        texts = [own for part in parts for own in _parts(part) if isinstance(own, Prose)]
        is_plain = len(texts) == len(parts) and not any(own.lanes for own in texts)
        if not layout.is_close:
            note = Line("These texts share few words, so they are not aligned.", "note")
            guides = self._guides(parts, texts, is_cut=False) if is_plain else ()
            return Stack([*guides, note, apart(texts if is_plain else parts)])
        if not is_plain:
            return apart([marked(own, layout.changed(at)) for at, own in enumerate(parts)])
        rows = []
        for at, prose in enumerate(texts):
            shown = replace(prose, extent=layout.extents[at], changed=layout.changed(at))
            rows.append(Stack([Line(str(at + 1), "number"), keyed(at, shown)], "version"))
        columns = layout.columns if self.layout != "columns" else ()
        aligned = Aligned(rows, data=layout.data() if columns else {}, columns=columns)
        return Stack([*self._guides(parts, texts, is_cut=True), self._note(layout), aligned])

    def _guides(
        self, parts: Sequence[Part], texts: Sequence[Prose], *, is_cut: bool
    ) -> Iterator[Part]:
        """Legends and notes, each once. One that is true of only some texts says of which."""
        found: list[tuple[Part, list[str]]] = []
        for name, part, prose in zip(self._names, parts, texts, strict=True):
            for own in _parts(part):
                if own is prose or (is_cut and own == prose.unread_note()):
                    continue
                if not any(own == known for known, _ in found):
                    found.append((own, []))
                next(names for known, names in found if known == own).append(name)
        for own, names in found:
            if len(names) < len(parts) and isinstance(own, Line):
                yield replace(own, runs=[f"{', '.join(names)}: ", *own.styled])
            else:
                yield own

    def _note(self, layout: Columns) -> Line:
        rests = [
            (t[:start], t[end:])
            for t, (start, end) in zip(layout.texts, layout.extents, strict=True)
        ]
        counts = [sum(map(count_words, own)) for own in rests]
        said = [
            f"{numbers.counted(count, 'word')} of {name.lower()}"
            for name, count in zip(self._names, counts, strict=True)
            if count
        ]
        left = f" Left out, as unread: {numbers.series(said, 'and')}." if said else ""
        if layout.has_differences:
            return Line(f"A line marks what differs.{left}", "note")
        return Line(f"The words that the model read are the same.{left}", "note")


def _parts(part: Part) -> list[Part]:
    return list(filter(None, part.parts)) if isinstance(part, Stack) else [part]
