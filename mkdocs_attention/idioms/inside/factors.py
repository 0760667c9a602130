"""`factors`: groups of neurons that fire together, and the words that they fire on."""

from collections.abc import Sequence

from mkdocs_attention.analyses.probes import registry as probes
from mkdocs_attention.analyses.probes.registry import FactorsOptions
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.results.summaries import Factors
from mkdocs_attention.core.text.words import fold
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import LABEL_SIZE, Axis
from mkdocs_attention.figures.marks import Dot, Rule
from mkdocs_attention.figures.measure import most_width, shorten
from mkdocs_attention.figures.palette import HUE
from mkdocs_attention.figures.parts import (
    Disclosure,
    Line,
    LiveData,
    Part,
    Picture,
    Stack,
)
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.scale import Scale
from mkdocs_attention.figures.shapes import Group, Label, Outline, Rect
from mkdocs_attention.figures.table import Table
from mkdocs_attention.figures.word_marks import Background
from mkdocs_attention.idioms.base import Fact, Idiom, Scope, View
from mkdocs_attention.idioms.inside.common import MOST_DOCUMENTS, STYLES, each_document
from mkdocs_attention.idioms.subject import Need

WIDTH, HEIGHT, NUMBER, SPARK = 328, 28, 20, 100
NAMED, SHORT = 3, 3
SCALE = Scale(1.6, curve="sqrt")
"""A weak word still shows its colour, and the strongest keeps its contrast in every hue."""


def draw(case: Case, value: Factors, scope: Scope[FactorsOptions]) -> View:
    strengths, spans = value.strengths, value.spans
    count = len(strengths)
    hues = [round(HUE + 360 * index / count) % 360 for index in range(count)]
    by_word = list(zip(*strengths, strict=True))
    strongest = [own.index(max(own)) for own in by_word]
    weighed = Explanation(**case.fields(), spans=spans, weights=[max(own) for own in by_word])
    own_hues, quantity = [hues[at] for at in strongest], "Strongest factor"
    prose = Prose(weighed, Background(), SCALE, scope.layout, hues=own_hues, quantity=quantity)
    words = list(map(fold, weighed.words))
    tops = [_top_words(words, row) for row in strengths]
    labels = [_label(words, row) for row in strengths]
    sparklines = list(map(_sparkline, range(count), strengths, hues, labels, tops))
    facts: dict[str, Fact] = {"factors": count, "error": value.error}
    facts |= {f"top.{at}": top for at, top in enumerate(tops, 1)}
    facts |= {f"label.{at}": label for at, label in enumerate(labels, 1)}
    facts |= {f"factor.{word}": str(strongest[words.index(word)] + 1) for word in words}
    parts = [
        Line("Each word has the colour of its strongest factor.", "note"),
        Stack(sparklines, "facts"),
        prose,
        prose.unread_note(),
        _evidence(value),
    ]
    data = {"strengths": strengths, "top": SCALE.top}
    table = Table(
        ("position", "word", *(f"factor {at}" for at in range(1, count + 1))),
        list(zip(range(1, len(words) + 1), weighed.words, *strengths, strict=True)),
    )
    return View(LiveData(table, Stack(parts, "factors", {"factors": data})), facts)


def _top_words(words: Sequence[str], strengths: Sequence[float], above: float = 0) -> list[str]:
    order = sorted(range(len(words)), key=lambda at: -strengths[at])
    return list(dict.fromkeys(words[at] for at in order if strengths[at] > above))


def _label(words: Sequence[str], strengths: Sequence[float]) -> str:
    """A factor over a stretch of text is as strong on its "is" and "and", which say nothing."""
    strong = _top_words(words, strengths, max(strengths) / 2)
    telling = sorted(strong, key=lambda word: len(word) <= SHORT)
    return " · ".join(map(numbers.listed, telling[:NAMED]))


def _fitted(label: str, room: float) -> str:
    """Without the words that there is no room for, since half a word says nothing."""
    while most_width(label, LABEL_SIZE) > room and " · " in label:
        label = label.rpartition(" · ")[0]
    return shorten(label, room, LABEL_SIZE)


def _sparkline(
    index: int, strengths: Sequence[float], hue: int, named: str, top: Sequence[str]
) -> Picture:
    base, step = HEIGHT - 4, SPARK / len(strengths)
    outline = "".join(
        f"V{base - (base - 3) * strength:.1f}H{NUMBER + (at + 1) * step:.1f}"
        for at, strength in enumerate(strengths)
    )
    quoted = list(map(numbers.listed, top[:8]))
    left = NUMBER + SPARK + 8
    shape = Group(
        [
            Rect(0, 0, WIDTH, HEIGHT, "hit", corner=3),
            Label(NUMBER - 5, base - 5, str(index + 1), "strong end"),
            Outline(f"M{NUMBER} {base + 1}{outline}V{base + 1}z", "mark"),
            Label(left, base - 5, _fitted(named, WIDTH - left)),
        ],
        hue=hue,
        tip=f"Factor {index + 1}\n{shorten(' · '.join(quoted), 600, LABEL_SIZE)}",
        data={"factor": index},
    )
    return Picture([shape], HEIGHT, WIDTH, label=f"Factor {index + 1}: {named}")


def _evidence(value: Factors) -> Part:
    count, errors, layers = len(value.strengths), value.errors, value.layers
    factors = numbers.counted(count, "factor") + (", chosen by the error" if errors else "")
    neurons = numbers.counted(value.neurons, "neuron")
    if layers:
        neurons += f" in {'layers' if len(layers) > 1 else 'layer'} {numbers.ranges(layers)}"
    summary = f"{factors} · {numbers.share(value.error)} unexplained · {neurons}"
    meaning = (
        "A factor is a group of neurons that fire together, found by non-negative matrix "
        "factorisation. Its sparkline runs along the text. The error is the share of the "
        "activations' sum of squares that the factors leave unexplained."
    )
    if len(errors) < 3:
        return Disclosure(summary, [Line(meaning)])
    meaning += " The count chosen is where the error lies furthest below the dashed line."
    return Disclosure(summary, [Line(meaning), _error_curve(errors, count)])


def _error_curve(errors: Sequence[float], chosen: int) -> Plot:
    last = len(errors)
    return Plot(
        Table(("factors", "error"), list(enumerate(errors, 1))),
        Axis(0.8, last + 0.2, "{:.0f}".format, range(1, last + 1), grid=False),
        Axis(0, max(errors) or 1, numbers.share, 3),
        [
            Dot("factors", "error", "neutral", 3),
            Dot("factors", "error", lambda row: "mark" if row["factors"] == chosen else "", 5),
        ],
        "Error by number of factors: " + ", ".join(map(numbers.share, errors)),
        guides=[Rule((1, last), (errors[0], errors[-1]), "whisker dashed")],
        height=90,
    )


FACTORS = Idiom(
    "Factors",
    "Groups of neurons that fire together, and the words that they fire on.",
    FactorsOptions,
    needs=lambda options: [Need(probes.FACTORS, options)],
    draw_block=each_document(draw, shows_text=True),
    most_documents=MOST_DOCUMENTS,
    repeats="model",
    assets=(STYLES, "factors.js"),
)
