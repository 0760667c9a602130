"""`layers`, the logit lens: what the model would say if each layer were its last."""

from collections.abc import Iterator
from typing import cast

from mkdocs_attention.analyses.probes import registry
from mkdocs_attention.analyses.probes.registry import LayersOptions
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.layers import FollowedCase, Layers, check_size
from mkdocs_attention.figures.numbers import counted
from mkdocs_attention.figures.parts import Data, Disclosure, Line, Part, SmallPrint, Stack
from mkdocs_attention.idioms.base import Idiom, Scope, View
from mkdocs_attention.idioms.inside.common import MOST_DOCUMENTS, STYLES, each_document
from mkdocs_attention.idioms.inside.layer_chart import chart
from mkdocs_attention.idioms.inside.layer_grid import class_grid, token_grid
from mkdocs_attention.idioms.inside.layer_story import Story
from mkdocs_attention.idioms.subject import Need

MEANING = (
    "The state after each layer goes straight to the model’s own last normalisation and head, as "
    "if the later layers were not there. Only the last layer’s reading is the model’s output."
)
CAUTION = (
    "The head was trained to read the last layer alone. An early layer may hold the answer in a "
    "form that the head cannot read, so the layer at which it appears here is not shown to be the "
    "one that works it out."
)


def draw(case: Case, layers: Layers, scope: Scope[LayersOptions]) -> View:
    story = Story(cast(FollowedCase, case), layers)
    cut = Line("The text is longer than the model reads.", "warning") if case.cut_short else None
    parts: list[Part | None] = [story.headline(), cut, chart(story)]
    if layers.positions:
        parts += token_grid(story)
    elif story.verdicts and (len(story.case.labels) > 2 or case.multi_label):
        parts += class_grid(story)
    parts += [SmallPrint([Line(note, "note")]) for note in _notes(story)]
    depth = counted(story.depth, "decoder layer" if layers.decoder else "layer")
    summary = f"Logit lens · {depth} · what the head can read, not what a layer knows"
    parts.append(Disclosure(summary, [Line(MEANING, "note"), Line(CAUTION, "note")]))
    return View(Data(story.table, Stack(parts, "layers")), story.facts())


def _notes(story: Story) -> Iterator[str]:
    layers = story.layers
    if max(layers.lengths, default=0) > 1 and not story.is_output:
        pairs = zip((story.name, story.rival), layers.lengths, strict=False)
        sizes = " and ".join(f"{name} is {counted(count, 'token')}" for name, count in pairs)
        yield (
            f"{sizes}. The chart multiplies the tokens’ probabilities. The grid ranks the target’s "
            "first token along the text, and each later one after those before it."
        )
    left_out = [
        f"{counted(layers.left_out, 'more token')}" * bool(layers.left_out),
        f"{counted(layers.in_prompt, 'token')} of the prompt" * bool(layers.in_prompt),
    ]
    if any(left_out):
        yield f"Read, but without a column: {' and '.join(filter(None, left_out))}."


def _draw_block(scope: Scope[LayersOptions]) -> View:
    copies, cells = len(scope.subject.targets), 0
    for _, layers in scope.subject.findings(scope.needs[0], scope.series, scope.target):
        cells += len(layers.scores) * (len(layers.positions) + 1) * copies
        check_size(cells)
    return each_document(draw)(scope)


LAYERS = Idiom(
    "Layers",
    "The logit lens: what the model would answer if it stopped after each layer.",
    LayersOptions,
    needs=lambda options: [Need(registry.LAYERS, options)],
    draw_block=_draw_block,
    most_documents=MOST_DOCUMENTS,
    repeats="model",
    assets=(STYLES,),
)
