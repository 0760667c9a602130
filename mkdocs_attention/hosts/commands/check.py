"""`check`: are the blocks sound, are the claims true, and what would be published?"""

from collections import defaultdict
from pathlib import Path

import click

from mkdocs_attention.drawing.numbers import counted
from mkdocs_attention.hosts.commands.common import config_option, report_faults
from mkdocs_attention.hosts.sites import open_site
from mkdocs_attention.project.block_subject import BlockSubject

EXTENTS = {
    "text": ("The full text of", ("id", "title", "text", "text_pair", "label", "reason")),
    "excerpts": ("Excerpts from", ("id", "title", "text", "text_pair", "label", "reason")),
    "titles": ("At most the titles of", ("id", "title", "label", "reason")),
}
"""From the most to the least that an idiom publishes: its wording, and the roles of its columns."""


@click.command()
@config_option
def check(config: Path | None) -> None:
    """Check every block and claim, and list what the site would publish."""
    site = open_site(config)
    shown: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    columns: dict[str, dict[str, None]] = defaultdict(dict)
    blocks = 0
    for _, page in site.visit("Checking"):
        blocks += len(page.placed)
        for drawing in filter(None, (placed.drawing for placed in page.placed)):
            assert isinstance(drawing.subject, BlockSubject)
            shelf = drawing.subject.shelf
            for idiom, _ in drawing.spec.idioms.values():
                if shelf.name and idiom.publishes in EXTENTS:
                    shown[shelf.name][idiom.publishes] |= dict.fromkeys(drawing.subject.ids)
                    roles = (role for role in EXTENTS[idiom.publishes][1] if role in shelf.roles)
                    columns[shelf.name] |= dict.fromkeys(shelf.roles[role] for role in roles)
    for corpus, extents in shown.items():
        click.echo(f"From '{corpus}' the site publishes:")
        if columns[corpus]:
            click.echo(f"  Columns: {', '.join(columns[corpus])}")
        listed: set[str] = set()
        for extent, (wording, _) in EXTENTS.items():
            if ids := [id for id in extents[extent] if id not in listed]:
                click.echo(f"  {wording} {counted(len(ids), 'document')}: {', '.join(ids)}")
                listed.update(ids)
    report_faults(site.warnings)
    click.echo(f"{counted(blocks, 'block')} checked: no problems.")
