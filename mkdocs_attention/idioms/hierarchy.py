"""Sentence and word weights together, after Yang and others (2016)."""

import json
from dataclasses import replace

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.legends import weight_legend
from mkdocs_attention.figures.parts import Line, Part, Picture, SmallPrint, Stack
from mkdocs_attention.figures.prose import Lane, Prose
from mkdocs_attention.figures.scale import Scale, ScaleOptions
from mkdocs_attention.figures.shapes import Group, Rect
from mkdocs_attention.figures.word_marks import Background, sign_paint
from mkdocs_attention.idioms.base import Encoding, Idiom
from mkdocs_attention.idioms.in_text import with_legend

LANE_WIDTH = 48


def draw(explanation: Explanation, encoding: Encoding[ScaleOptions]) -> Part:
    sentences = explanation.regroup("sentence")
    scale = replace(encoding.scale, top=encoding.largest(_heaviest_sentence), clipped=False)
    starts = [0, *(start for start, _ in sentences.spans[1:])]
    lanes = [
        _lane(start, number, weight, scale)
        for number, (start, weight) in enumerate(zip(starts, sentences.weights, strict=True), 1)
    ]

    def swatch(weight: float, strength: float) -> Picture:
        length = round(LANE_WIDTH * strength, 1)
        return Picture([Rect(0, 0, length, 10, _paint(weight, scale))], 10, length)

    return Stack(
        [
            weight_legend("Sentence", scale, swatch),
            with_legend(Prose(explanation, Background(), encoding.scale, lanes=lanes)),
            SmallPrint([Line("A sentence's weight is the sum of its words' weights.", "note")]),
        ]
    )


def _heaviest_sentence(peer: Explanation) -> float:
    return max(map(abs, peer.regroup("sentence").weights))


def _paint(weight: float, scale: Scale) -> str:
    return sign_paint(weight, "mark") if scale.signed else "neutral"


def _lane(start: int, number: int, weight: float, scale: Scale) -> Lane:
    columns = {"sentence": number, "sentence weight": weight}
    shapes = Group(
        [
            Rect(0, 0, LANE_WIDTH, 10, "track"),
            Rect(0, 0, LANE_WIDTH * scale(weight), 10, _paint(weight, scale)),
        ],
        tip=f"Sentence {number}\nweight {numbers.weight(weight)}",
        data={"columns": json.dumps(columns)},
    )
    label = f"Sentence weight {numbers.weight(weight)}"
    return Lane(start, Picture([shapes], 10, LANE_WIDTH, label=label), columns)


HIERARCHY = Idiom(
    "Sentences and words",
    "A line for each sentence, with a bar for the sum of its words' weights.",
    ScaleOptions,
    draw_weights=draw,
)
