"""A list for `scale`, `invert` or `domain`: a picker, and a panel for each choice."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.parts import Panels, Part, Picker
from mkdocs_attention.figures.scale import ScaleChoices

Keys = Mapping[str, str | None]
_LABELS = {"scale": "Scale", "invert": "Stress", "domain": "Full mark"}
_WORDING = {
    "log": "logarithmic",
    "sqrt": "square root",
    "false": "the heaviest words",
    "true": "the lightest words",
    "auto": "this document's heaviest",
    "document": "this document's heaviest",
    "shared": "the figure's heaviest",
}


def pickers(options: Iterable[object]) -> list[Picker]:
    """`options` are those of the block's idioms."""
    lists = {name: values for own in options for name, values in _lists(own).items()}
    return [
        # The legend says which is on show.
        Picker(name, _LABELS[name], list(map(_worded, own)), 0, list(map(_key, own)), evident=True)
        for name, own in lists.items()
    ]


def count(options: object) -> int:
    return prod(map(len, _lists(options).values()))


def panels(options: Any, keys: Keys, draw: Callable[[Any, Keys], Part]) -> Part:
    """`draw` gets the options of one panel, and its columns in the figure's table."""
    for name, values in _lists(options).items():
        if name not in keys:
            each = ((replace(options, **{name: own}), {**keys, name: _key(own)}) for own in values)
            return Panels(name, [panels(*own, draw) for own in each])
    return draw(options, keys)


def _lists(options: object) -> Mapping[str, Sequence[Any]]:
    return options.lists if isinstance(options, ScaleChoices) else {}


def _key(value: str | float) -> str:
    return str(value).lower().removesuffix(".0")


def _worded(value: str | float) -> str:
    if isinstance(value, float):
        return numbers.weight(value, 6)
    return _WORDING.get(_key(value), _key(value))
