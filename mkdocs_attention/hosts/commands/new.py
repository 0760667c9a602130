"""`new`: a small site that builds at once, ready for GitHub Pages."""

import json
from importlib.metadata import distribution
from pathlib import Path

import click

from mkdocs_attention.errors import AttentionError

TEMPLATE = Path(__file__).parent.parent.parent / "template"
PLACES = {
    "mkdocs.yml": "mkdocs.yml",
    "index.md": "docs/index.md",
    "gitignore": ".gitignore",
    "pages.yml": ".github/workflows/pages.yml",
}


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def new(folder: Path) -> None:
    """Start a site in FOLDER."""
    requirement = _requirement()
    files = {place: (TEMPLATE / name).read_text("utf-8") for name, place in PLACES.items()}
    files["requirements.txt"] = f"{requirement}\n"
    if taken := [place for place in files if (folder / place).exists()]:
        raise AttentionError(f"{folder / taken[0]} exists already, so nothing was written.")
    for place, content in files.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_text(content, "utf-8")
    click.echo(f"Wrote a site to {folder}. To see it: cd {folder} && mkdocs serve")
    if "file:" in requirement:
        click.echo("Before you publish, point requirements.txt at a copy that GitHub can reach.")


def _requirement() -> str:
    """The package as it was installed here. Its bare name could fetch somebody else's."""
    installed = distribution("mkdocs-attention")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"mkdocs-attention @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    if origin:
        return f"mkdocs-attention @ {origin['url']}"
    return f"mkdocs-attention=={installed.version}"
