"""One model in detail: each class's scores, and a matrix whose cells list their documents."""

from collections.abc import Sized

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.figures import header, numbers
from mkdocs_attention.figures.estimates import Measure, Scored, estimate_table
from mkdocs_attention.figures.grid import Cells, Grid, column_scale, row_scale
from mkdocs_attention.figures.parts import Controls, Line, Panels, Part, Picker, Row, Stack, Styled
from mkdocs_attention.figures.shapes import Label, Rect, Shape
from mkdocs_attention.figures.thresholds import beside_threshold
from mkdocs_attention.idioms.statistics.audit import Audit, Outcome

MOST_CLASSES = 100
NARROWEST_PAGE = 320
CELL_HEIGHT = 34
MOST_BESIDE_LIST = 3
"""A matrix of more columns needs the whole width."""
MOST_WITH_ZEROS = 10
"""In a larger one, zeros would hide the few mistakes."""
MEASURES = (Measure("precision", "Precision"), Measure("recall", "Recall"), Measure("f1", "F1"))
_SCREENED = {
    (True, True): "found",
    (True, False): "missed",
    (False, True): "false alarm",
    (False, False): "set aside",
}
"""By whether the truth, and the prediction, is the class that is sought."""


def check_classes(labels: Sized) -> None:
    if len(labels) > MOST_CLASSES:
        raise SafeError(f"'metrics' draws at most {MOST_CLASSES} classes.")


def confusion(audit: Audit, sought: str | None, model: str) -> Part:
    """`sought` is the class that a screener must not miss. `model` is named among several."""
    check_classes(audit.labels)
    cells = sorted(audit.examples)
    if not cells:
        return Stack([_class_table(audit), _matrix(audit, sought, model, {}, None)])

    def urgency(cell: Outcome) -> tuple[bool, bool, int]:
        """An audit looks first at the misses, and else at the commonest mistake."""
        return not audit.is_right(cell), audit.labels[cell[0]] == sought, audit.counts[cell]

    first = cells.index(max(cells, key=urgency))
    options = [f"{_describe(audit, cell)} ({audit.counts[cell]:,})" for cell in cells]
    keys = [f"{audit.labels[row]}-{audit.columns[column]}" for row, column in cells]
    matrix = _matrix(audit, sought, model, {own: at for at, own in enumerate(cells)}, cells[first])
    lists = [
        Controls([Picker("cell", "List", options, first, keys, evident=True)]),
        Panels("cell", [_documents(audit, cell) for cell in cells], first),
    ]
    arranged = Row if len(audit.columns) <= MOST_BESIDE_LIST else Stack
    return Stack([_class_table(audit), arranged([matrix, Stack(lists)])])


def _class_table(audit: Audit) -> Part:
    rows = [
        Scored(label, {m.key: getattr(own, m.key) for m in MEASURES}, {"Count": f"{own.support:,}"})
        for label, own in audit.scores.items()
    ]
    return estimate_table("Class", MEASURES, rows)


def _describe(audit: Audit, cell: Outcome) -> str:
    joint = ": " if audit.multi_label else ", predicted as "
    return f"{audit.labels[cell[0]]}{joint}{audit.columns[cell[1]]}"


def _nickname(audit: Audit, sought: str | None, cell: Outcome) -> str:
    """What a screener calls it."""
    if sought not in audit.labels or audit.multi_label:
        return ""
    return _SCREENED[audit.labels[cell[0]] == sought, audit.columns[cell[1]] == sought]


def _matrix(
    audit: Audit, sought: str | None, model: str, panels: dict[Outcome, int], chosen: Outcome | None
) -> Part:
    is_small = len(audit.columns) <= MOST_BESIDE_LIST
    height = CELL_HEIGHT + 14 * is_small
    rows = row_scale([Styled(name) for name in audit.labels], height)
    width = max(min((NARROWEST_PAGE - rows.margin) // len(audit.columns), 128), 34)
    columns = column_scale([Styled(name) for name in audit.columns], width)
    box = (1, 1, width - 2, height - 2)
    counts, totals = audit.counts, [sum(own) or 1 for own in audit.matrix]

    def is_blank(cell: Outcome) -> bool:
        return len(audit.columns) > MOST_WITH_ZEROS and not counts[cell]

    def draw(cell: Outcome) -> list[Shape]:
        if is_blank(cell):
            return [Rect(*box, "outline", corner=3)]
        paint = "wash edged minus" if audit.is_right(cell) else "wash edged"
        under = _nickname(audit, sought, cell) if is_small and width >= 72 else ""
        baseline = height / 2 + (-2 if under else 4)
        return [
            Rect(*box, paint, corner=3, strength=counts[cell] / totals[cell[0]]),
            Label(width / 2, baseline, f"{counts[cell]:,}", "middle strong"),
            *([Label(width / 2, baseline + 14, under, "middle small")] if under else []),
            Rect(*box, "hit", corner=3),
        ]

    def tip(cell: Outcome) -> str:
        if is_blank(cell):
            return ""
        share = numbers.share(counts[cell] / totals[cell[0]])
        amount = numbers.counted(counts[cell], "document")
        return f"{_describe(audit, cell)}\n{amount}, {share} of the row"

    grid = Grid(
        [[(row, column) for column in range(len(audit.columns))] for row in range(len(totals))],
        rows,
        columns,
        Cells(draw, tip, lambda cell: ("cell", panels[cell]) if cell in panels else None, chosen),
        "; ".join(f"{_describe(audit, cell)}: {n}" for cell, n in sorted(counts.items()) if n),
    )
    guide = " by label" if audit.multi_label else " truth down, prediction across"
    title = "Outcomes" if audit.multi_label else "Confusion matrix"
    role = "scroll" if rows.margin + columns.length > NARROWEST_PAGE else "stack"
    heading = Line([title + f" of {model}" * bool(model), Styled(guide, "quiet")], "heading")
    return Stack([heading, Stack([grid], role)])


def _documents(audit: Audit, cell: Outcome) -> Part:
    cases = audit.examples[cell]
    lines = [
        Line(
            [
                Styled(f"{_chance(case)} ", "quiet"),
                header.name(case, 900) if case.title else f"Document {header.name(case, 900)}",
                Styled(f" ID {case.id}" if case.title else "", "quiet"),
            ]
        )
        for case in cases
    ]
    more = audit.counts[cell] - len(cases)
    rest = Line(f"And {more:,} that it is less sure of.", "note") if more else None
    return Stack([Line(_describe(audit, cell), "unscripted"), *lines, rest], "list")


def _chance(case: Case) -> str:
    """Of the prediction; or, under a threshold, of the class that it applies to."""
    if case.positive is None or case.threshold is None or case.multi_label:
        return numbers.probability(case.confidence)
    return (
        f"{case.positive} {beside_threshold(case.probabilities[case.positive], case.threshold)[0]}"
    )
