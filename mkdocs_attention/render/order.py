"""A picture comes last, so that its caption is right under it."""

from collections.abc import Iterable

from mkdocs_attention.figures import parts
from mkdocs_attention.figures.parts import Line, Part, Stack, children

_GUIDING = ("note", "warning", "readout")
_SMALL = (parts.SmallPrint, parts.Disclosure, parts.Aside)
_HOLDERS = (Stack, parts.Panels, parts.Facet, parts.Data, parts.Variants)


def in_order(stack: Stack, within: Iterable[Part | None]) -> list[Part]:
    """Legends, notes and controls that follow the last picture go before the first."""
    found = list(filter(None, within))
    end = len(found)
    while end and _is_guide(found[end - 1]):
        end -= 1
    if end == len(found) or isinstance(stack, parts.Row | parts.SmallPrint):
        return found
    first = next((at for at in range(end) if _has_picture(found[at])), end)
    guides = [own for own in found[end:] if not isinstance(own, _SMALL)]
    small = [own for own in found[end:] if isinstance(own, _SMALL)]
    return [*found[:first], *guides, *found[first:end], *small]


def _is_guide(part: Part) -> bool:
    if isinstance(part, Line):
        return part.role in _GUIDING
    if isinstance(part, (parts.Legend, parts.Controls, *_SMALL)):
        return True
    if not isinstance(part, _HOLDERS) or getattr(part, "role", "") in ("list", "scroll"):
        return False
    inner = list(children(part))
    return bool(inner) and all(map(_is_guide, inner))


def _has_picture(part: Part) -> bool:
    if isinstance(part, (Line, parts.Legend, parts.Controls, *_SMALL)):
        return False
    return not isinstance(part, _HOLDERS) or any(map(_has_picture, children(part)))
