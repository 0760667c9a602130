"""`export`: a site's figures as files, for a paper or a talk."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

import click

from mkdocs_attention.blocks.drawing import FORMATS
from mkdocs_attention.errors import AttentionError, unknown
from mkdocs_attention.files import save_file
from mkdocs_attention.fixed.width import Width
from mkdocs_attention.hosts.commands.common import config_option, report_faults
from mkdocs_attention.hosts.sites import Site, open_site
from mkdocs_attention.project.page import Page, Placed, free_anchor


@click.command()
@config_option
@click.argument("ids", nargs=-1)
@click.option("--page", "pages", multiple=True, help="Only this page, such as guide/intro.md.")
@click.option(
    "--format",
    "formats",
    type=click.Choice(FORMATS, case_sensitive=False),
    multiple=True,
    default=["svg"],
    help="svg by default; csv gives the numbers. May be repeated.",
)
@click.option("--width", help="Such as 8.5cm, 3.3in, 240pt or 600px. Else the block's, or 640px.")
@click.option("--caption", is_flag=True, help="Draw each caption under its figure.")
@click.option(
    "-o",
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="figures",
    show_default=True,
    help="The folder to write to.",
)
def export(
    config: Path | None,
    ids: Sequence[str],
    pages: Sequence[str],
    formats: Sequence[str],
    width: str | None,
    caption: bool,
    out: Path,
) -> None:
    """Write the figures with these IDS, or all, as OUT/PAGE-ID.FORMAT."""
    pixels = Width().parse("--width", width) if width is not None else None
    site = open_site(config)
    if pages:
        site.pages = {name: site.pages[name] for name in (_page(site, page) for page in pages)}
    faults, anchors = list[str](), set[str]()
    for stem, place, page, placed in _figures(site):
        anchors.add(placed.anchor or "")
        if ids and placed.anchor not in ids:
            continue
        if placed.error or not placed.drawing:
            faults.append(placed.error)
            continue
        for format in dict.fromkeys(formats):
            try:
                content = placed.drawing.export(format, pixels, caption, partial(_value, page))
            except AttentionError as error:
                faults.append(f"{place}: {error}")
            else:
                save_file(path := out / f"{stem}.{format}", content)
                click.echo(path)
    faults += [str(unknown("figure id", id, anchors - {""})) for id in ids if id not in anchors]
    report_faults(list(dict.fromkeys(faults)))
    if not anchors:
        raise AttentionError("There is no block to export.")


def _page(site: Site, asked: str) -> str:
    """By its name in the site, with or without the ending, or by a path that ends in that."""
    path = Path(asked).as_posix()
    for name in sorted(site.pages, key=len, reverse=True):
        if path in (name, _without_ending(name)):
            return name
    ends = [n for n in site.pages if f"/{_without_ending(path)}".endswith(f"/{_without_ending(n)}")]
    if not (ends and Path(asked).is_file()):
        raise unknown("page", asked, site.pages)
    return max(ends, key=len)


def _without_ending(name: str) -> str:
    return name.removesuffix(PurePosixPath(name).suffix)


def _figures(site: Site) -> Iterator[tuple[str, str, Page, Placed]]:
    """Each with the name of its file, which no page's name can lead out of the folder."""
    taken: set[str] = set()
    for name, page in site.visit("Exporting"):
        for number, placed in enumerate(page.placed, 1):
            label = placed.anchor or str(number)
            stem = re.sub(r"\W+", "-", f"{_without_ending(name)}-{label}").strip("-").lower()
            taken.add(stem := free_anchor(stem, taken))
            yield stem, f"{name}, figure {label}", page, placed


def _value(page: Page, figure: str, name: str) -> str:
    if (value := page.value(figure, name, lambda: "The caption")) is None:
        raise AttentionError(f"The caption's `attention:{figure}.{name}` has no value.")
    return value
