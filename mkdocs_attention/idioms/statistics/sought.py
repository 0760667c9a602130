"""The class that a screener looks for."""

from collections.abc import Mapping, Sequence

from mkdocs_attention.core.results.model_info import ModelInfo

_WANTED = ("include", "included", "relevant", "eligible", "positive", "yes", "true", "1", "label_1")


def sought_class(info: ModelInfo, support: Mapping[str, int]) -> tuple[str, str]:
    """Where a block names none, with the reason. `support` counts each class's documents."""
    if info.positive:
        return info.positive, "it is the model's positive class"
    names = list(support)
    if negated := _negated(names):
        return negated, "the other class is its negation"
    if named := named_class(names):
        return named, "of its name"
    rarest = min(reversed(names), key=lambda name: (not support[name], support[name]))
    return rarest, "it is the rarest"


def named_class(names: Sequence[str]) -> str | None:
    """That of two which their names show to be sought."""
    wanted = [name for name in names if name.casefold() in _WANTED]
    return _negated(names) or (wanted[0] if (len(names), len(wanted)) == (2, 1) else None)


def _negated(names: Sequence[str]) -> str | None:
    folded = [name.casefold() for name in names]
    negated = (name for name in names if f"not {name}".casefold() in folded)
    return next(negated, None) if len(names) == 2 else None
