"""Pairs a block's models with its methods."""

from collections.abc import Mapping, Sequence

from mkdocs_attention.analyses.registry import METHODS
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.targets import Aim
from mkdocs_attention.engine.explainer import Explainer
from mkdocs_attention.engine.imported import ImportedExplainer
from mkdocs_attention.idioms.subject import Series, name_series

MOST_SERIES = 12


def series_of(
    explainers: Mapping[str, Explainer], methods: Sequence[str], aim: Aim
) -> list[Series]:
    """An imported file has only its own methods. If the block names none of them, it stands
    beside the others with its first. A method that nobody has goes to all, which then say why."""
    taken = {
        name: {method for method in methods if _has(own, method)}
        for name, own in explainers.items()
    }
    unclaimed = set(methods).difference(*taken.values())
    pairs = []
    for name, explainer in explainers.items():
        own = [method for method in methods if method in taken[name] | unclaimed]
        pairs += [(name, explainer.method(method, aim).name) for method in own or (None,)]
    if len(pairs) > MOST_SERIES:
        raise AttentionError(f"A block compares at most {MOST_SERIES} models and methods.")
    return name_series(pairs)


def _has(explainer: Explainer, method: str) -> bool:
    return method in (explainer.methods if isinstance(explainer, ImportedExplainer) else METHODS)
