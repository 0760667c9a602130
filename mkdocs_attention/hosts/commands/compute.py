"""`compute`: fill the store, so that a build needs no model."""

from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import click

from mkdocs_attention.drawing.numbers import counted
from mkdocs_attention.errors import AttentionError
from mkdocs_attention.hosts.commands.common import config_option, report_faults
from mkdocs_attention.hosts.sites import Site, open_site
from mkdocs_attention.methods.progress import muted
from mkdocs_attention.project.filler import Filler, not_stored
from mkdocs_attention.project.runner import Runner
from mkdocs_attention.results.store import Store, UsedKeys

INTERRUPTED = 130
"""The status by which shells know Ctrl-C."""


@click.command()
@config_option
@click.option("--prune", is_flag=True, help="Then delete the results that no block uses.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the models on this Dask cluster.")
def compute(config: Path | None, prune: bool, scheduler: str | None) -> None:
    """Compute every result that the site's blocks need."""
    site = open_site(config)
    store = site.project.store
    store.used = UsedKeys() if prune else None
    filler = Filler(store) if scheduler is None else _cluster(store, scheduler)
    try:
        blocks = _fill(site, filler)
    except KeyboardInterrupt:
        click.echo(f"Interrupted: {_stored(filler)} Run it again to resume.", err=True)
        raise click.exceptions.Exit(INTERRUPTED) from None
    click.echo(f"{counted(blocks, 'block')}: {_stored(filler)}")
    for name in site.project.unstored_models():
        click.echo(not_stored(name))
    # A broken block's results look unused, so nothing is pruned until it is mended.
    report_faults(site.warnings)
    if prune:
        click.echo(f"{counted(store.prune(), 'unused result')} deleted.")


def _fill(site: Site, filler: Filler) -> int:
    """The number of blocks."""
    project, blocks = site.project, 0
    project.runner, project.store.must_write = filler, True
    try:
        with closing(filler), muted():
            for filler.page, draw in site.pages.items():
                blocks += len(page.placed) if (page := draw()) else 0
    finally:
        # A program that calls this command may go on to build with the same project.
        project.runner, project.store.must_write = Runner(), False
    return blocks


def _cluster(store: Store, address: str) -> Filler:
    if find_spec("distributed") is None:
        raise AttentionError(
            "--scheduler needs Dask. Install mkdocs-attention with its 'dask' extra, "
            "or run: pip install distributed"
        )
    from mkdocs_attention.project.cluster import Cluster

    return Cluster(store, address)


def _stored(filler: Filler) -> str:
    return f"{counted(filler.written.total(), 'new result')} stored."
