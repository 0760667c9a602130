"""Interactive figures of what a text classifier attends to."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown import Extension

    from mkdocs_attention.api import explain, figure
    from mkdocs_attention.blocks.figure import Figure
    from mkdocs_attention.errors import AttentionError
    from mkdocs_attention.models.classifier import Classifier
    from mkdocs_attention.results.explanation import Explanation

__all__ = ["AttentionError", "Classifier", "Explanation", "Figure", "explain", "figure"]

# Each name loads on first use, so that no host pays for what it does not need.
_MODULES = {
    "AttentionError": "errors",
    "Classifier": "models.classifier",
    "Explanation": "results.explanation",
    "Figure": "blocks.figure",
    "explain": "api",
    "figure": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def makeExtension(**settings: Any) -> "Extension":
    """Python-Markdown's entry point."""
    from mkdocs_attention.hosts.markdown.extension import AttentionExtension

    return AttentionExtension(settings)
