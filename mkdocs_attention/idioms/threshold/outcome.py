"""What a model's own threshold saves and misses. web/threshold.js says the same of the reader's."""

from collections.abc import Iterator, Sequence

from mkdocs_attention.core.results.scores import Estimate, proportion
from mkdocs_attention.figures import header, numbers
from mkdocs_attention.figures.estimates import Measure, tile
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Line, Part, Stack, Styled
from mkdocs_attention.figures.table import Cell, Table
from mkdocs_attention.figures.thresholds import Worded
from mkdocs_attention.idioms.base import Fact
from mkdocs_attention.idioms.threshold.screening import Record
from mkdocs_attention.idioms.threshold.sweep import Sweep

RECALL = Measure("recall", "Recall", percent=True)
COLUMNS = (
    *("model", "threshold", "own", "read", "saved", "found", "missed", "recall"),
    *("document", "title", "probability"),
)


def tiles(sweep: Sweep, whose: str) -> Part:
    own, recall = sweep.own, _recall(sweep)
    saved = sweep.records - own.read
    owner = shorten(whose, 70, 12) or "the model"
    rule = "Threshold: likeliest class" if own.threshold is None else f"Threshold, {owner}'s own"
    return Stack(
        [
            tile(own.text, rule),
            tile(
                f"{saved:,}",
                f"Records saved, of {sweep.records:,}",
                f"({numbers.share(saved / sweep.records)})",
            ),
            tile(f"{sweep.sought - own.found:,}", f"Missed, of {sweep.sought:,}"),
            tile(RECALL.value(recall), "Recall", RECALL.interval(recall)),
        ],
        "facts",
    )


def missed_list(sweep: Sweep, whose: str, excerpts: bool) -> Part:
    lines: list[Part] = [
        Line([Styled(f"{chance} ", "quiet"), name, Styled(f" · ID {id}" if id else "", "quiet")])
        for chance, name, id in (described(record, excerpts) for record in sweep.missed)
    ]
    count = sweep.sought - sweep.own.found
    if count > len(lines) or not count:
        lines.append(Line(f"And {count - len(lines):,} more." if count else "None.", "note"))
    title = f"Labelled {sweep.screening.called}, but missed{f' by {whose}' if whose else ''}"
    return Stack([Line(title, "heading"), Stack(lines, "list")], "missed")


def described(record: Record, excerpts: bool) -> tuple[str, str, str]:
    """Its score and its name; then its ID, unless that is its name."""
    case = record.case
    name = shorten(case.text, 900, 12) if excerpts and not case.title else header.name(case, 1400)
    return numbers.chance(record.score), name, case.id if name != case.id else ""


def facts(sweep: Sweep) -> dict[str, Fact]:
    own, saved = sweep.own, sweep.records - sweep.own.read
    shares = {
        "recall": RECALL.quoted(_recall(sweep)),
        "precision": proportion(own.found, own.read),
        "reading-saved": proportion(saved, sweep.records),
    }
    return {
        "threshold": own.text if own.threshold is None else Worded(own.threshold, own.text),
        "missed": sweep.sought - own.found,
        "found": own.found,
        "read": own.read,
        "saved": saved,
        "false-alarms": own.read - own.found,
        **{name: share for name, share in shares.items() if share},
    }


def table(sweeps: Sequence[Sweep], excerpts: bool) -> Table:
    """A row for each stop, and then one for each missed record that is named."""

    def rows(sweep: Sweep) -> Iterator[Sequence[Cell]]:
        for stop in sweep.stops:
            counts = stop.read, sweep.records - stop.read, stop.found, sweep.sought - stop.found
            own, recall = int(stop is sweep.own), stop.found / sweep.sought
            yield sweep.model, stop.threshold, own, *counts, recall, None, None, None
        for record in sweep.missed:
            named = record.case.id, described(record, excerpts)[1], record.score
            yield sweep.model, sweep.own.threshold, *[None] * 6, *named

    return Table(COLUMNS, [row for sweep in sweeps for row in rows(sweep)])


def _recall(sweep: Sweep) -> Estimate:
    recall = proportion(sweep.own.found, sweep.sought)
    assert recall
    return recall
