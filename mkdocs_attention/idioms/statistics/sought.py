"""The class that a screener looks for."""

from collections.abc import Mapping

from mkdocs_attention.core.results.model_info import ModelInfo

_WANTED = ("include", "included", "relevant", "eligible", "positive", "yes", "true", "1", "label_1")


def sought_class(info: ModelInfo, support: Mapping[str, int]) -> tuple[str, str]:
    """Where a block names none, with the reason. `support` counts each class's documents."""
    if info.positive:
        return info.positive, "it is the model's positive class"
    names = list(support)
    if len(names) == 2:
        for own, other in (names, names[::-1]):
            if other.casefold() == f"not {own}".casefold():
                return own, "the other class is its negation"
        if len(named := [name for name in names if name.casefold() in _WANTED]) == 1:
            return named[0], "of its name"
    rarest = min(reversed(names), key=lambda name: (not support[name], support[name]))
    return rarest, "it is the rarest"
