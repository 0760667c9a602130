"""Where models come from. A source can tell whether it has changed without loading anything."""

from pathlib import Path

from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.sources.base import DEMO_FOLDER, Source, State
from mkdocs_attention.models.sources.code import CodeSource
from mkdocs_attention.models.sources.linear import LinearSource
from mkdocs_attention.models.sources.pretrained import FolderSource, HubSource

__all__ = ["DEMO_FOLDER", "CodeSource", "Source", "State", "find_source"]

SOURCES = (CodeSource, LinearSource, FolderSource, HubSource)
"""In the order in which they are tried."""


def find_source(options: ModelOptions, root: Path, recorded: State) -> Source:
    return next(source for kind in SOURCES if (source := kind(options, root)).matches(recorded))
