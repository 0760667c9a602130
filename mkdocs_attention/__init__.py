"""Interactive figures of what a text classifier attends to."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown import Extension
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

    from mkdocs_attention.api import explain, figure
    from mkdocs_attention.blocks.figure import Figure
    from mkdocs_attention.errors import AttentionError
    from mkdocs_attention.models.classifier import Classifier
    from mkdocs_attention.results.converters import (
        from_captum,
        from_lime,
        from_shap,
        save_explanations,
    )
    from mkdocs_attention.results.explanation import Explanation

__all__ = [
    "AttentionError",
    "Classifier",
    "Explanation",
    "Figure",
    "explain",
    "figure",
    "from_captum",
    "from_lime",
    "from_shap",
    "save_explanations",
]

# Each name loads on first use, so that no host pays for what it does not need.
_MODULES = {
    "AttentionError": "errors",
    "Classifier": "models.classifier",
    "Explanation": "results.explanation",
    "Figure": "blocks.figure",
    "explain": "api",
    "figure": "api",
    "from_captum": "results.converters",
    "from_lime": "results.converters",
    "from_shap": "results.converters",
    "save_explanations": "results.converters",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def makeExtension(**settings: Any) -> "Extension":
    """Python-Markdown's entry point."""
    from mkdocs_attention.hosts.markdown.extension import AttentionExtension

    return AttentionExtension(settings)


def setup(app: "Sphinx") -> "ExtensionMetadata":
    """Sphinx's entry point."""
    from mkdocs_attention.hosts.sphinx import extension

    return extension.setup(app)
