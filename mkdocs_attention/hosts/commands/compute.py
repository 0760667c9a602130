"""`compute`: fill the store, so that a build needs no model."""

from pathlib import Path

import click

from mkdocs_attention.drawing.numbers import counted
from mkdocs_attention.hosts.commands.common import config_option, report_faults
from mkdocs_attention.hosts.sites import open_site


@click.command()
@config_option
@click.option("--prune", is_flag=True, help="Then delete the results that no block uses.")
def compute(config: Path | None, prune: bool) -> None:
    """Compute every result that the site's blocks need."""
    site = open_site(config)
    store = site.project.store
    store.must_write, store.written, store.used = True, 0, set() if prune else None
    blocks = sum(len(page.placed) for _, page in site.visit("Computing"))
    click.echo(f"{counted(blocks, 'block')}: {counted(store.written, 'new result')} stored.")
    for name in site.project.unstored_models():
        click.echo(f"The results of '{name}' are not stored until its settings list its 'files'.")
    # A broken block's results look unused, so nothing is pruned until it is mended.
    report_faults(site.warnings)
    if prune:
        click.echo(f"{counted(store.prune(), 'unused result')} deleted.")
