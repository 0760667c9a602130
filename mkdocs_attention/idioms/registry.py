"""The idioms by name. A module loads when a block first uses it."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from mkdocs_attention.idioms.base import Idiom

IDIOMS = {
    "font-size": "in_text:FONT_SIZE",
    "font-luminance": "in_text:FONT_LUMINANCE",
    "bar": "in_text:BAR",
    "circle": "in_text:CIRCLE",
    "background": "in_text:BACKGROUND",
    "hierarchy": "hierarchy:HIERARCHY",
    "ranking": "ranking:RANKING",
    "heatmap": "heatmap.idiom:HEATMAP",
    "position": "position:POSITION",
    "metrics": "metrics:METRICS",
    "threshold": "threshold.idiom:THRESHOLD",
    "probabilities": "probabilities:PROBABILITIES",
    "chunks": "chunks:CHUNKS",
    "faithfulness": "faithfulness:FAITHFULNESS",
    "plausibility": "plausibility:PLAUSIBILITY",
    "edits": "edits.idiom:EDITS",
    "matrix": "output_matrix:MATRIX",
    "node-link": "inside.links:NODE_LINK",
    "heads": "inside.heads:HEADS",
    "image": "inside.image:IMAGE",
    "states": "inside.states:STATES",
    "factors": "inside.factors:FACTORS",
    "projection": "inside.projection:PROJECTION",
    "layers": "inside.layers:LAYERS",
    "study": "study.idiom:STUDY",
}
IN_TEXT = ("font-size", "font-luminance", "bar", "circle", "background")


@cache
def load_idiom(name: str) -> Idiom[Any]:
    module, _, attribute = IDIOMS[name].partition(":")
    idiom: Idiom[Any] = getattr(import_module(f"{__package__}.{module}"), attribute)
    return replace(idiom, name=name)
