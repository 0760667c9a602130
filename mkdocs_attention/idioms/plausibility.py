"""How well each method's weights agree with people's rationales, beside chance."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.keys import Integer, Text, key
from mkdocs_attention.core.results.scores import FEWEST_RESAMPLED
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.estimates import Measure, Scored, estimate_table
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.intervals import Band, Block, Pane, interval_chart
from mkdocs_attention.figures.parts import Data, Line, SmallPrint, Stack
from mkdocs_attention.figures.table import Table
from mkdocs_attention.idioms.base import Fact, Idiom, Scope, View, always
from mkdocs_attention.idioms.subject import WEIGHTS, Subject

CHANCE = "chance"
NOTABLE = 0.02
"""A smaller share of marks left unread is for the small print."""
SHOWN = (Measure("auprc", "AUPRC"), Measure("token-f1", "Token F1"), Measure("iou-f1", "IOU F1"))


@dataclass(frozen=True)
class PlausibilityOptions:
    rationale: str | None = key(
        Text(), "The model in the settings whose .jsonl file holds the words that people marked."
    )
    top: int | None = key(
        Integer(1, 10_000), "How many words a method picks. By default, as many as people mark."
    )


def check(subject: Subject, options: PlausibilityOptions) -> None:
    if not options.rationale:
        raise SafeError(
            "'plausibility' needs 'rationale': the name, among the settings' models, of a .jsonl "
            "file of the words that people marked.",
            key="idiom",
        )
    deque(subject.rationales(), maxlen=0)  # A fault in the last must not wait for the methods.


def draw(scope: Scope[PlausibilityOptions]) -> View:
    from mkdocs_attention.idioms.statistics.rationales import MEASURES, Marked, Plausibility

    subject = scope.subject
    evidence = {series: EvidenceNote() for series in subject.series}
    weighed = (
        own.watch(subject.explanations(series, scope.target)) for series, own in evidence.items()
    )
    each = [
        Marked(first, rest) for first, *rest in zip(subject.rationales(), *weighed, strict=True)
    ]
    if not (documents := [own for own in each if own.truth.any()]):
        raise SafeError("No rationale marks a word that the model reads.", key="rationale")
    found = Plausibility(documents, scope.options.top)
    names = [*(series.name for series in subject.series), CHANCE]
    rows = [
        Scored(name, {measure: found.of(at, measure) for measure in MEASURES})
        for at, name in enumerate(names)
    ]
    unread = sum(own.unread for own in each)
    unread_share = unread / (unread + sum(int(own.truth.sum()) for own in each))
    facts: dict[str, Fact] = {"documents": len(documents), "picked": found.top}
    facts["unread"] = unread_share
    for at, row in enumerate(rows):
        for measure, own in row.estimates.items():
            assert own
            lead = found.over_chance(at, measure)
            for name, fact in ((measure, own), (f"over-chance.{measure}", lead)):
                facts.setdefault(name, fact)
                facts[f"{name}.{row.name}"] = fact
    label = "Each method's agreement with the rationales, with 95% intervals. The table has them."
    warning = (
        f"{numbers.share(unread_share)} of the marked words lie beyond what was read, and are not "
        "scored."
    )
    few = f"With fewer than {FEWEST_RESAMPLED} documents, these intervals are too narrow."
    notes = _notes(scope, found.top, len(each) - len(documents))
    if 0 < unread_share < NOTABLE:
        notes.append(warning)
    parts = [
        *(
            line
            for series, own in evidence.items()
            for line in own.warnings(subject.whose(series.model))
        ),
        Line(warning, "warning") if unread_share >= NOTABLE else None,
        Line(few, "warning") if len(documents) < FEWEST_RESAMPLED else None,
        Line(
            f"Agreement with the rationales of {numbers.counted(len(documents), 'document')}",
            "heading",
        ),
        interval_chart([_block(measure, rows) for measure in SHOWN], label),
        estimate_table("Method", SHOWN, rows),
        SmallPrint([Line(note, "note") for note in notes]),
    ]
    keys = [*((series.model, series.method) for series in subject.series), (None, CHANCE)]
    table = [
        (*whose, measure, own.value, own.low, own.high)
        for whose, row in zip(keys, rows, strict=True)
        for measure, own in row.estimates.items()
        if own
    ]
    columns = ("model", "method", "measure", "value", "low", "high")
    return View(Data(Table(columns, table), Stack(parts)), facts)


def _block(measure: Measure, rows: Sequence[Scored]) -> Block:
    found = [row.estimates[measure.key] for row in rows]
    bands = [
        Band(
            row.name,
            f"{row.name}\n{measure.title} {measure.words(own)}",
            ["ink" if row is rows[-1] else "mark"],
        )
        for row, own in zip(rows, found, strict=True)
    ]
    chance = found[-1].value if found[-1] else None
    return bands, [Pane(measure.title, measure, [[own] for own in found], chance)]


def _notes(scope: Scope[PlausibilityOptions], top: int, unmarked: int) -> list[str]:
    why = "" if scope.options.top else ", as many as are marked on average"
    notes = [
        f"A rationale is the words marked as a label's reason, in '{scope.options.rationale}'. "
        "Each method ranks a document's words from the highest weight down; where it has a sign, "
        f"that is for {scope.target or 'the prediction'}. Chance ranks them at random.",
        "The measures are ERASER's (DeYoung and others, 2020). AUPRC is the area under the "
        "ranking's curve of precision against recall. The F1 scores take its top "
        f"{numbers.counted(top, 'word')}{why}: token F1 word by word, and IOU F1 by runs of "
        "words, which match if they share half of their union.",
        "Ranges are 95% bootstrap intervals over the documents. Agreement does not show "
        "that the model relies on those words.",
    ]
    if unmarked:
        notes.append(f"Left out: {numbers.counted(unmarked, 'document')} with no marked word read.")
    return notes


PLAUSIBILITY = Idiom(
    "Plausibility",
    "How well each method agrees with people's rationales, beside chance.",
    PlausibilityOptions,
    needs=always(WEIGHTS),
    draw_block=draw,
    check=check,
    repeats="once",
    publishes="nothing",
    tallies=True,
)
