"""Puts the heatmap together: grid, labels, legends, pickers, and the script's data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mkdocs_attention.core.errors import blaming
from mkdocs_attention.core.keys import Choice, Either, Integer, Several, Text, key
from mkdocs_attention.figures import header, numbers
from mkdocs_attention.figures.axes import label_margin
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.grid import BandScale, Grid, row_scale
from mkdocs_attention.figures.legends import quantity
from mkdocs_attention.figures.parts import Controls, LiveData, Part, Picker, Stack, Styled
from mkdocs_attention.figures.scale import ScaleOptions
from mkdocs_attention.figures.shapes import Label
from mkdocs_attention.figures.verdicts import grounds, is_ruled
from mkdocs_attention.idioms.base import Idiom, Scope, View, by_word
from mkdocs_attention.idioms.heatmap import cells, context, glyphs
from mkdocs_attention.idioms.heatmap.cells import ENCODINGS, PITCH, WeightCells
from mkdocs_attention.idioms.heatmap.rows import (
    automatic_rows,
    check_cells,
    check_rows,
    find_places,
    named_rows,
    row_name,
)
from mkdocs_attention.idioms.heatmap.weights import (
    WordWeights,
    by_total_weight,
    column_orders,
    row_orders,
)
from mkdocs_attention.idioms.subject import Subject

MOST_COLUMNS = 1000


@dataclass(frozen=True)
class HeatmapOptions(ScaleOptions):
    words: tuple[str, ...] | None = key(
        Several(Text()),
        "The words that get rows. `trial-2` is only the second occurrence of *trial*.",
    )
    top: int = key(Integer(1, 1000), "Without `words`: how many rows to choose.", 15)
    cell: str | tuple[str, ...] = key(
        Either(Choice("all"), Several(Choice(*ENCODINGS))),
        "How to draw a cell. With several, the reader switches.",
        ("luminance",),
    )


def check(subject: Subject, options: HeatmapOptions) -> None:
    check_rows(subject, options.words, options.top)


def draw(scope: Scope[HeatmapOptions]) -> View:
    options = scope.options
    documents = list(by_word(scope.subject.comparable(scope.series, scope.target)))
    places = [find_places(document) for document in documents]
    with blaming("words"):
        if options.words:
            rows = named_rows(options.words, places)
        else:
            rows = automatic_rows(documents, places, options.top)
    check_cells(len(rows), len(documents))
    found = WordWeights(documents, places, rows)
    encodings = list(ENCODINGS) if options.cell == "all" else options.cell
    painters = cells.painters(found, options)
    first_order = "as listed" if options.words else "by prominence"
    orders = {"rows": row_orders(found, first_order), "columns": column_orders(documents)}
    pickers = [
        Picker("cell", "Cells", [name.replace("-", " ") for name in encodings], evident=True)
    ]
    pickers += [
        Picker(name, f"Sort {name}", list(order), evident=True) for name, order in orders.items()
    ]
    short = glyphs.abbreviations(dict.fromkeys(n for d in documents for n in glyphs.classes(d)))
    excerpts = list(map(context.Excerpts.around, documents, found.indices))
    controls = Controls([picker for picker in pickers if len(picker.options) > 1])
    target = _target(scope)
    is_classes = documents[0].has_classes and documents[0].score is None
    if not is_classes:  # A block's `target` may be a word to tag, or a token's signs.
        named = {own.target for own in documents}
        target = named.pop() if len(named) == 1 else None if scope.target else target
    title = quantity(documents[0], target)
    legends = [cells.legend(title, painters[0], options, name) for name in encodings]
    classes = glyphs.glyph_legend(short, documents) if short else None
    under = [context.charts(found, excerpts), EvidenceNote(documents).part(target)]

    def parts(chosen: Mapping[str, int]) -> list[Part | None]:
        order = [list(own.values())[chosen.get(name, 0)] for name, own in orders.items()]
        at = chosen.get("cell", 0)
        grid = _grid(WeightCells(found, painters, encodings[at]), order, short)
        return [controls, legends[at].part(found), classes, grid, *under]

    data = {
        "grid": {
            "pitch": PITCH,
            "encodings": encodings,
            "legends": [own.data() for own in legends],
            "scale": {"curve": options.scale, "invert": options.invert},
            "factor": painters[0].factor,
            "signed": found.signed,
            "rows": [row_name(row) for row in rows],
            "documents": [
                {"id": id, "top": painters[at].scale.top} | _about(found, at) | vars(excerpts[at])
                for at, id in enumerate(found.ids)
            ],
            "orders": {name: list(order.values()) for name, order in orders.items()},
        },
    }
    ranked = [rows[row] for row in by_total_weight(found)] if options.words else rows
    return View(
        LiveData(found.table, Stack(parts({}), "heatmap", data, redraw=parts)),
        {"top": list(dict.fromkeys(w for w, _ in ranked))},
    )


def _target(scope: Scope[HeatmapOptions]) -> str | None:
    """None where each column is explained for the prediction under it."""
    leader = scope.subject.leader
    if scope.target or leader is None or leader.model == scope.series.model:
        return scope.target
    return f"the prediction of {leader.model}"


def _grid(mark: WeightCells, order: Sequence[Sequence[int]], short: dict[str, str]) -> Part:
    """`order` is that of the rows, and that of the columns."""
    found, (down, across) = mark.found, order
    words, count = [found.rows[row][0] for row in down], len(across)
    captions, height = glyphs.captions(found.documents)
    least = label_margin(caption for caption, _ in captions)
    rows = row_scale([Styled(row_name(found.rows[row])) for row in down], PITCH, least=least)
    feet = [glyphs.glyph(column + 1, found.documents[column], short) for column in across]
    size = f"{numbers.counted(len(words), 'word')} in {numbers.counted(count, 'document')}"
    return Grid(
        [[(row, column) for column in across] for row in down],
        replace(rows, cues=words),
        BandScale(feet, PITCH, height, lettering=glyphs.LETTERING),
        mark,
        f"The weights of {size}. Top words: {', '.join(list(dict.fromkeys(words))[:10])}",
        [Label(rows.margin - 8, y, text, "quiet tiny end") for text, y in captions],
        pinned=True,
        grows=False,
    )


def _about(found: WordWeights, column: int) -> dict[str, object]:
    document = found.documents[column]
    verdict = header.verdicts(document)
    if is_ruled(document):
        verdict += f" ({grounds(document)})"
    elif document.predicted and document.score is None:
        show = numbers.chance if document.has_tokens else numbers.probability
        verdict += f" (probability {show(document.confidence)})"
    about: dict[str, object] = {"title": document.title, "verdict": verdict}
    if errors := found.errors[column]:
        about["errors"] = errors
    if (name := found.heading(column)) != f"{column + 1}. {document.title}":
        about["name"] = name
    return about | {"target": document.target} if document.target else about


HEATMAP = Idiom(
    "Heatmap",
    "A column for each document and a row for each word, which can be seen in its context.",
    HeatmapOptions,
    draw_block=draw,
    most_documents=MOST_COLUMNS,
    check=check,
    publishes="excerpts",
    assets=("views.css", "heatmap.js"),
)
