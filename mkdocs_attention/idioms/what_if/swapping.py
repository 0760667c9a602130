"""One document with the variants that a reader can swap it into."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial

from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.figures import header, numbers
from mkdocs_attention.figures.facets import facet, side_by_side
from mkdocs_attention.figures.parts import Controls, Line, Part, Picker, Stack, Styled, Tabular
from mkdocs_attention.figures.verdicts import prediction_line
from mkdocs_attention.figures.versions import Packed
from mkdocs_attention.idioms import prompted
from mkdocs_attention.idioms.base import Chosen
from mkdocs_attention.idioms.registry import IN_TEXT
from mkdocs_attention.idioms.subject import Series
from mkdocs_attention.idioms.what_if.changes import Changes, named, slots
from mkdocs_attention.idioms.what_if.drawing import VersionsDrawing, marked, verdict_bars
from mkdocs_attention.idioms.what_if.variants import Variants

MOST_LISTED, MOST_ON_PAPER = 3, 12
NOTHING = "(nothing)"


class Swapping(VersionsDrawing):
    @cached_property
    def _variants(self) -> Variants:
        assert self.versions.variants is not None
        return self.versions.variants

    @property
    def original(self) -> Case:
        return self.versions.readings(self.models[0], self.subject.targets[0])[0].said

    def part(self) -> Part:
        names = [self._variants.names(number)[0] for number in range(len(self.versions))]
        each = [facet({"variant": name}, self._variant(at)) for at, name in enumerate(names)]
        if not (pickers := list(self._pickers())):
            return each[0]

        def on_paper(chosen: Mapping[str, int]) -> list[Part | None]:
            number = self._variants.number([chosen[own.name] for own in pickers])
            return [each[number], None if number else self._single_swaps()]

        parts = [Controls(pickers), Packed("variant", each)]
        return Stack(parts, "swapping", redraw=on_paper)

    def _pickers(self) -> Iterator[Picker]:
        taken = set[str]()
        for number, (old, options) in enumerate(self._variants.choices, 1):
            plain = re.sub(r"[\W_]+", "-", old.lower())[:40].strip("-")
            plain = plain if plain and plain not in taken else f"{plain}_{number}"
            taken.add(plain)
            shown = [own or NOTHING for own in options]
            keys = [own or "nothing" for own in options]
            yield Picker(f"swap-{plain}", f"Swap “{old}”", shown, keys=keys, evident=True)

    def _variant(self, number: int) -> Part:
        targets = self.subject.targets
        said = {
            series.model: self.versions.readings(series, targets[0])[number].said
            for series in self.models
        }

        def drawn(target: str | None) -> Part:
            body = self.each_idiom(partial(self._idiom, number, target))
            return Stack([self._header(number, target), *body, *self.evidence(target, [number])])

        return Stack([*prompted.of_document(said, self.idioms), self.each_target(drawn)])

    def _header(self, number: int, target: str | None) -> Part:
        readings = {own.model: self.versions.readings(own, target) for own in self.models}
        case = next(iter(readings.values()))[number].said
        # What is known of a document is not known of its variants.
        case = replace(case, truth=None, reason="", split="") if number else case
        has_title = case.passage.body_at and any(i.name in IN_TEXT for i, _ in self.idioms)
        shown = replace(case, title="") if has_title else case
        parts = [header.header(shown, with_prediction=len(readings) == 1), self._swaps(number)]
        others = [number] if number else range(1, len(self.versions))
        for model, own in readings.items():
            whose = self.subject.whose(model)
            if whose and (line := prediction_line(own[number].said)):
                parts.append(Line([Styled(whose, "strong"), " · ", *line.styled]))
            if others:
                parts.append(verdict_bars(own, [("Original", [0]), ("Swapped", others)], whose))
        return Stack(parts, "verdict")

    def _swaps(self, number: int) -> Part:
        """What has been swapped; or in the original, what can be."""
        if not self._variants.choices:
            return Line("This text has none of the words that can be swapped.", "note")
        options = [(old, own[1:]) for old, own in self._variants.choices]
        if number:
            options = [
                (old, (new,)) for old, new in self._variants.edits[number].swaps if old != new
            ]
        runs: list[str | Styled] = []
        for old, others in options:
            runs += ["; " if runs else "Swapped " if number else "Swap ", named(old), " for "]
            for at, new in enumerate(others[:MOST_LISTED]):
                runs += ["" if not at else " or " if at == len(others) - 1 else ", ", named(new)]
            if others[MOST_LISTED:]:
                runs.append(f" or {len(others) - MOST_LISTED} more")
        return Stack([Line(runs)], "swaps")

    def _idiom(self, number: int, target: str | None, chosen: Chosen) -> Part:
        idiom, levels = chosen[0], []
        for series in self.drawn_series(idiom):
            readings = self.versions.readings(series, target)
            part = self.draw(chosen, series, readings[number])
            if idiom.draw_weights:
                part = self._with_changes(part, series, target, number, idiom is self.idioms[-1][0])
            levels.append(self.level(idiom, series, readings[number], part))
        return side_by_side(levels)

    def _with_changes(
        self, part: Part, series: Series, target: str | None, number: int, is_last: bool
    ) -> Part:
        readings = self.versions.readings(series, target)
        original, found, edit = (
            readings[0].case,
            readings[number].case,
            self._variants.edits[number],
        )
        assert isinstance(original, Explanation) and isinstance(found, Explanation)
        moves = list(edit.moves(original.passage))
        made = [move for move in moves if len(set(edit.swaps[move.swap])) > 1]
        changes = Changes(original, found, made)
        data: dict[str, object] = {"slots": list(slots(found, moves))}
        if number:
            data["was"] = changes.before_in_tips()
            part = marked(part, changes.swapped)
        return Stack([part, changes.table() if made and is_last else None], "variant", data)

    def _single_swaps(self) -> Part:
        """Paper cannot swap, so it lists what each word does by itself."""
        target, rows = self.subject.targets[0], []
        for number, edit in enumerate(self._variants.edits):
            swaps = [(old, new) for old, new in edit.swaps if old != new]
            if len(swaps) == 1:
                said = (self.versions.readings(own, target)[number].said for own in self.models)
                name = Line([named(swaps[0][0]), " for ", named(swaps[0][1])])
                rows.append([name, *(prediction_line(case) or "" for case in said)])
        headings = ["Swap", *(self.subject.whose(own.model) or "Verdict" for own in self.models)]
        left = len(rows) - MOST_ON_PAPER
        more = Line(f"{numbers.counted(left, 'other')} left out.", "note") if left > 0 else None
        return Stack([more, Tabular(headings, rows[:MOST_ON_PAPER])])
