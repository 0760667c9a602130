"""`states`: pick the hidden units that stay on over a phrase, and find them elsewhere.

After LSTMVis (Strobelt, Gehrmann, Pfister and Rush, 2018).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from math import ceil

from mkdocs_attention.analyses.probes import registry as probes
from mkdocs_attention.analyses.probes.registry import StatesOptions
from mkdocs_attention.core.errors import SafeError, blaming
from mkdocs_attention.core.keys import Flag, Integer, Number, Several, Text, key
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.results.states import (
    LONGEST_PHRASE,
    MOST_DOCUMENTS,
    ZERO,
    Phrase,
    Search,
    States,
)
from mkdocs_attention.figures import header, numbers
from mkdocs_attention.figures.parts import Line, LiveData, Part, SmallPrint, Stack
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.scale import Scale
from mkdocs_attention.figures.word_marks import Background
from mkdocs_attention.idioms.base import Idiom, Scope, View
from mkdocs_attention.idioms.inside.common import STYLES, document_controls
from mkdocs_attention.idioms.inside.state_marks import GEOMETRY, StateMarks, Strip
from mkdocs_attention.idioms.inside.state_numbers import COLUMNS, state_facts, state_table
from mkdocs_attention.idioms.inside.state_phrases import busiest_phrase, find_phrase
from mkdocs_attention.idioms.inside.tracks import read_tracks
from mkdocs_attention.idioms.subject import Need

MOST_NAMED = 12
HINT = (
    "Drag over words to select them, or tap two. With the arrow keys, Enter selects a word and "
    "Shift extends the selection."
)


@dataclass(frozen=True)
class StateViewOptions(StatesOptions):
    select: str | None = key(Text(), "The phrase that is selected at first.")
    threshold: float | None = key(
        Number(-1e6, 1e6),
        "The value at which a hidden unit is on. By default, a tenth of the values reach it.",
    )
    off_before: bool = key(Flag(), "Keep only the units that are off just before a phrase.", False)
    off_after: bool = key(Flag(), "Keep only the units that are off just after a phrase.", False)
    tracks: tuple[str, ...] | None = key(
        Several(Text()), "Columns of the corpus that hold a label for each word."
    )
    matches: int = key(Integer(1, 30), "How many matches to list.", 8)


def draw(scope: Scope[StateViewOptions]) -> View:
    options = scope.options
    found = scope.findings()
    with blaming("tracks"):
        tracks = read_tracks(scope.subject, options.tracks or (), found)
    strips = [Strip(*pair, own) for pair, own in zip(found, tracks, strict=True)]
    states = strips[0].states
    # The chart ends where few values lie beyond it.
    reach = min(ceil(1 / states.step) if states.layer is None else 75, ZERO - 1)
    threshold = _threshold(options.threshold, states)
    on = [strip.states.on(threshold) for strip in strips]
    search = Search(on, options.off_before, options.off_after)
    with blaming("select"):
        phrase = find_phrase(options.select, strips) if options.select else busiest_phrase(search)

    def select(phrase: Phrase) -> StateMarks:
        bits, matches = search.units(phrase), search.matches(phrase, options.matches)
        selected = [unit for unit in range(states.units) if bits >> unit & 1]
        counts = [[(word & bits).bit_count() for word in words] for words in on]
        extent = max(reach, abs(threshold))
        return StateMarks(strips, phrase, matches, counts, selected, threshold, extent)

    def redraw(chosen: Mapping[str, int]) -> list[Part | None]:
        """Another document opens on its first word, as in a page."""
        document = chosen.get("document", 0)
        own = marks if document == phrase.document else select(Phrase(document, 0, 1))
        return [picker, *_parts(own, search)]

    marks = select(phrase)
    picker = document_controls([case for case, _ in found], phrase.document)
    start = {**vars(phrase), "threshold": threshold}
    start |= {"before": search.off_before, "after": search.off_after}
    data = GEOMETRY | {
        "units": states.units,
        "step": states.step,
        "reach": marks.reach,
        "faintness": marks.faintness,
        "layer": states.layer,
        "columns": COLUMNS,
        "longest": LONGEST_PHRASE,
        "count": options.matches,
        "start": start,
        "texts": [_published(strip, _reading(marks, at)) for at, strip in enumerate(strips)],
    }
    stack = Stack([picker, *_parts(marks, search)], "states", {"deferred": data}, redraw=redraw)
    part = LiveData(partial(state_table, marks), stack, partial(state_table, marks, whole=False))
    return View(part, state_facts(marks))


def _parts(marks: StateMarks, search: Search) -> list[Part]:
    layer = marks.strips[0].states.layer
    source = "" if layer is None else f"Layer {layer}. "
    method = (
        f"{source}The stronger a word's colour, the more of the selected units are on. "
        "Matches rank by the units shared, then by fewer in all, then by greater length."
    )
    rows: list[Part] = list(map(marks.match, marks.matches))
    return [
        Stack([_reading(marks, marks.phrase.document)], "reading"),
        Line(HINT, "readout"),
        marks.chart(),
        Line(_verdict(marks, search), "verdict"),
        Line("Matches", "heading"),
        Stack(rows or [Line("No other phrase turns these units on.", "note")], "scroll"),
        SmallPrint([Line(method, "note")]),
    ]


def _threshold(asked: float | None, states: States) -> int:
    """In steps."""
    steps = states.high if asked is None else round(asked / states.step)
    if abs(steps) >= ZERO:
        limit = numbers.weight((ZERO - 1) * states.step)
        raise SafeError(f"Here 'threshold' runs from −{limit} to {limit}.", key="threshold")
    return steps


def _reading(marks: StateMarks, document: int) -> Part:
    strip, counts, selected = marks.strips[document], marks.counts[document], len(marks.selected)
    weighed = Explanation(**strip.case.fields(), spans=strip.states.spans, weights=counts)
    prose = Prose(weighed, Background(), Scale(selected), quantity="Selected units on")
    above = header.header(strip.case, with_title=not strip.case.passage.body_at)
    return Stack([above, prose, prose.unread_note()])


def _published(strip: Strip, reading: Part) -> dict[str, object]:
    return {
        "id": strip.case.id,
        "name": strip.name,
        "html": reading,
        "words": strip.words,
        "tags": strip.tags,
        "tracks": list(strip.tracks.items()),
        "edges": strip.edges,
        "packed": strip.states.packed,
    }


def _verdict(marks: StateMarks, search: Search) -> str:
    phrase, strip, selected = marks.phrase, marks.strips[marks.phrase.document], marks.selected
    off = {"before": search.off_before, "after": search.off_after}
    sides = " and ".join(side for side, asked in off.items() if asked)
    named = ", ".join(map(str, selected[:MOST_NAMED])) + (", …" if selected[MOST_NAMED:] else "")
    threshold = numbers.weight(marks.threshold * strip.states.step)
    words = " ".join(strip.words[phrase.start : phrase.end])
    said = f"Units at or above {threshold} over “{words}”"
    if sides:
        said += f", and off just {sides}"
    said += f": {len(selected)} of {strip.states.units}"
    return f"{said} (no. {named})" if named else said


STATES = Idiom(
    "Hidden states",
    "Select a phrase, and find other phrases that turn on the same hidden units.",
    StateViewOptions,
    needs=lambda options: [Need(probes.STATES, StatesOptions(options.layer, options.part))],
    draw_block=draw,
    most_documents=MOST_DOCUMENTS,
    repeats="model",
    assets=(STYLES, "states.js"),
)
