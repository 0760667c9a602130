"""`compute`: fill the store, so that a build needs no model."""

import gc
from collections import Counter
from contextlib import closing
from pathlib import Path

import click

from mkdocs_attention.cli.common import config_option, executor_at, report_faults, scheduler_option
from mkdocs_attention.core.store import UsedKeys
from mkdocs_attention.engine.executor import Executor
from mkdocs_attention.figures.numbers import counted
from mkdocs_attention.hosts.sites import Site, open_site
from mkdocs_attention.site.planning import not_stored, plan

INTERRUPTED = 130
"""The status by which shells know Ctrl-C."""


@click.command()
@config_option
@click.option("--prune", is_flag=True, help="Then delete the results that no block uses.")
@scheduler_option
@click.option("--report-use", type=(Path, Path), hidden=True)
def compute(
    config: Path | None, prune: bool, scheduler: str | None, report_use: tuple[Path, Path] | None
) -> None:
    """Compute every result that the site's blocks need."""
    with open_site(config) as site:
        if report_use:
            _report_use(site, scheduler, *report_use)
        elif prune:
            _prune(site, scheduler)
        else:
            _compute(site, scheduler)


def _prune(site: Site, scheduler: str | None) -> None:
    from mkdocs_attention.cli.pruning import spare_others

    store = site.project.store
    store.used = UsedKeys()
    faults = spare_others(site, store.used, scheduler)
    # A broken block's results look unused, so nothing is pruned until it is mended.
    _compute(site, scheduler)
    report_faults(faults)
    click.echo(f"{counted(store.prune(), 'unused result')} deleted.")


def _report_use(site: Site, scheduler: str | None, folder: Path, report: Path) -> None:
    """For another site that prunes the store in `folder`: lists the keys that this one uses."""
    store = site.project.store
    if store.folder and store.folder.resolve() == folder.resolve():
        store.used = UsedKeys()
        try:
            _compute(site, scheduler)
        finally:
            with report.open("w") as keys:
                keys.writelines(f"{key}\n" for key in store.used)


def _compute(site: Site, scheduler: str | None) -> None:
    written: Counter[str] = Counter()
    site.project.store.on_write = lambda kind: written.update([kind])

    def stored() -> str:
        return f"{counted(written.total(), 'new result')} stored."

    try:
        blocks = _fill(site, executor_at(scheduler))
    except KeyboardInterrupt:
        click.echo(f"Interrupted: {stored()} Run it again to resume.", err=True)
        raise click.exceptions.Exit(INTERRUPTED) from None
    click.echo(f"{counted(blocks, 'block')}: {stored()}")
    for name in site.project.unstored_models():
        click.echo(not_stored(name))
    report_faults(site.warnings)


def _fill(site: Site, executor: Executor) -> int:
    """The number of blocks."""
    store, engine, blocks = site.project.store, site.project.engine, 0
    store.must_write, engine.executor, usual = True, executor, gc.get_threshold()
    # A batch's spans are many objects and no cycles. Searching them would take a tenth of the time.
    gc.set_threshold(100_000)
    try:
        with closing(executor), site.drawing_by(plan):
            for source in site.sources():
                engine.page = source.name
                blocks += sum(len(page.placed) for page in site.draw(source))
    finally:
        store.must_write, engine.executor, engine.page = False, Executor(), ""
        gc.set_threshold(*usual)
    return blocks
