"""The glyph under each column: its index, the prediction with its certainty, and the truth."""

from collections.abc import Iterable, Sequence

from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.figures.legends import category_paint
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Legend, Picture
from mkdocs_attention.figures.shapes import Group, Label, Rect, Shape
from mkdocs_attention.figures.verdicts import mistake
from mkdocs_attention.idioms.heatmap.cells import SIDE

ALARM = "false alarm"
LETTERING = "tiny middle"
CAPTIONS = (("document", 14), ("predicted", 36), ("truth", 57))
HEIGHTS = (22, 50, 66)
"""With the first caption, the first two, and all."""


def captions(cases: Sequence[Case]) -> tuple[Sequence[tuple[str, int]], int]:
    """Those that these cases have something for, and the height that they take."""
    count = 1 + cases[0].has_classes * (1 + any(case.truth is not None for case in cases))
    return CAPTIONS[:count], HEIGHTS[count - 1]


def classes(case: Case) -> tuple[str, ...]:
    return (*case.probabilities, *(case.truth or ())) if case.has_classes else ()


def abbreviations(classes: Iterable[str]) -> dict[str, str]:
    """Initials, first letters, or A, B, C: the first of these that tells all apart."""
    names = list(classes)
    for short in (
        ["".join(name[start] for start, _ in find_words(name))[:2].upper() for name in names],
        [name[:2].title() for name in names],
    ):
        if len(set(short)) == len(names) and all(short):
            return dict(zip(names, short, strict=True))
    return {
        name: chr(ord("A") + at) if len(names) <= 26 else str(at) for at, name in enumerate(names)
    }


def glyph(number: int, case: Case, short: dict[str, str]) -> list[Shape]:
    wrong = case.correct is False
    name, paint = (
        f"×{number}" if wrong else str(number),
        "wrong" * (wrong and mistake(case) != ALARM),
    )
    shapes: list[Shape] = [Label(SIDE / 2, 14, name, paint)]
    if not case.has_classes:
        return shapes
    if case.probabilities:
        shapes += _box(19, SIDE, case.confidence, case.predicted, short)
    if case.truth is not None:
        shapes += _box(47, 14, 1, case.truth, short)
    if wrong:
        shapes.append(Rect(0, 19, SIDE, 42, _frame(mistake(case))))
    return shapes


def _frame(kind: str) -> str:
    """A low threshold raises many false alarms, among which a miss must stand out."""
    return "outline whisker" if kind == ALARM else "wrong frame"


def _box(
    top: float, height: float, filled: float, classes: Sequence[str], short: dict[str, str]
) -> list[Shape]:
    single = len(classes) == 1
    paint = category_paint(list(short).index(classes[0]), "soft") if single else "neutral soft"
    label = shorten("+".join(short[name] for name in classes) or "–", SIDE + 2, 10)
    level = round(height * filled * 2) / 2
    return [
        *[Rect(0, top, SIDE, height, "tile")] * (level < height),
        Rect(0, top + height - level, SIDE, level, paint),
        Label(SIDE / 2, top + height / 2 + 4, label, "strong"),
    ]


def glyph_legend(short: dict[str, str], cases: Iterable[Case]) -> Legend:
    entries = [
        (Picture([Group(_box(0, 14, 1, [name], short), lettering=LETTERING)], 14, SIDE), name)
        for name in short
    ]
    for kind in sorted({mistake(case) for case in cases if case.correct is False}, reverse=True):
        entries.append((Picture([Rect(1, 1, 12, 12, _frame(kind))], 14, 14), f"× {kind}"))
    return Legend("A prediction's box fills with its probability", entries)
