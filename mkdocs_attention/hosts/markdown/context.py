"""What the program that runs Markdown tells us of the page and of its config."""

from dataclasses import dataclass
from pathlib import Path

from markdown import Markdown


@dataclass(frozen=True)
class Context:
    root: Path
    """The config's folder, which paths are relative to."""
    page: str = "page"
    path: Path | None = None


def find_context(md: Markdown) -> Context:
    if "relpath" in md.treeprocessors:
        mkdocs = vars(md.treeprocessors["relpath"])
        file, config = mkdocs["file"], mkdocs["config"]
        root = Path(config.config_file_path or "mkdocs.yml").parent
        return Context(root, file.src_uri, Path(file.abs_src_path) if file.abs_src_path else None)
    return Context(Path.cwd())
