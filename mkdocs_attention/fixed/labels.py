"""Sets the labels inside pictures, once the style sheet has said how large they are."""

import re
from collections.abc import Iterator
from math import cos, radians, sin
from xml.etree.ElementTree import Element

from mkdocs_attention.fixed.boxes import number
from mkdocs_attention.fixed.colours import quantity
from mkdocs_attention.fixed.lines import UNBOUNDED, set_lines
from mkdocs_attention.fixed.runs import Span
from mkdocs_attention.fixed.writer import Writer

_STEPS = re.compile(r"(translate|rotate|scale)\(([^)]*)\)")


def set_labels(root: Element, writer: Writer) -> None:
    """Each becomes a group of runs in fonts that have its characters, as all other text is."""
    for label in [text for text in root.iter("text") if "textLength" not in text.attrib]:
        take = label.attrib.pop
        size, weight = quantity(take("font-size", "12")), take("font-weight", "400")
        bold = weight == "bold" or (weight.isdigit() and int(weight) > 500)
        content = "".join(label.itertext()).replace("\n", " ")
        span = Span(content, size, bold, take("font-style", "") == "italic")
        x, y = (float(take(axis, "0")) + float(take(f"d{axis}", "0")) for axis in "xy")
        y += size * 0.35 * (take("dominant-baseline", "") in ("middle", "central"))
        shift = {"middle": 0.5, "end": 1}.get(take("text-anchor", ""), 0)
        label.tag, label.text, label[:] = "g", None, []
        for line in set_lines([span], UNBOUNDED, 0):
            for run in line.runs:
                run.x += x - line.width * shift
                writer.write(label, run, y)
        for text in label:
            text.attrib |= dict(rule.split(":") for rule in text.attrib.pop("style").split(";"))
    for text in root.iter("text"):
        text.set("font-size", number(quantity(text.attrib["font-size"])))
        if text.get("font-weight") == "400":
            del text.attrib["font-weight"]


def text_corners(node: Element) -> Iterator[complex]:
    """The corners of every text, wherever transforms have taken them."""
    if node.tag == "text":
        x, y, width, size = (float(node.attrib[n]) for n in ("x", "y", "textLength", "font-size"))
        corners = [complex(x + a, y + b) for a in (0, width) for b in (-0.9 * size, 0.25 * size)]
    else:
        corners = [point for child in node if child.tag != "svg" for point in text_corners(child)]
    for name, listed in reversed(_STEPS.findall(node.get("transform", ""))):
        first, *rest = map(float, listed.replace(",", " ").split())
        if name == "translate":
            corners = [point + complex(first, *rest) for point in corners]
        elif name == "rotate":
            centre, turn = complex(*rest), complex(cos(radians(first)), sin(radians(first)))
            corners = [centre + (point - centre) * turn for point in corners]
        else:
            corners = [complex(p.real * first, p.imag * (rest or [first])[0]) for p in corners]
    yield from corners
