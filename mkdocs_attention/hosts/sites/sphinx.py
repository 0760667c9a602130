"""Sphinx projects. Sphinx reads the pages, so includes, docstrings and exclusions hold."""

from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.application import Sphinx
from sphinx.config import eval_config_file
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils
from sphinx.util.tags import Tags

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.hosts.sites.site import Pages, Site
from mkdocs_attention.hosts.sphinx.builds import SETTINGS, open_project
from mkdocs_attention.hosts.sphinx.labels import ids_by_page
from mkdocs_attention.hosts.sphinx.nodes import with_own_page
from mkdocs_attention.hosts.sphinx.pages import SphinxPage
from mkdocs_attention.project.page import Page


def sphinx_site(path: Path) -> Site:
    if path.name != "conf.py":
        raise AttentionError(f"Sphinx's config is named conf.py, not {path.name}.")
    try:
        names = eval_config_file(path.resolve(), Tags())
    except SphinxError as error:
        raise _refusal(path, error) from None
    return Site(open_project(names.get(SETTINGS, {}), path.parent), partial(_find_pages, path))


def _find_pages(path: Path, site: Site) -> Pages:
    root = path.resolve().parent
    with TemporaryDirectory() as scratch, patch_docutils(root), docutils_namespace():
        try:
            # Links are the build's to report, and other projects' inventories need the network.
            offline: dict[str, object] = {"intersphinx_mapping": {}}
            app = Sphinx(root, root, scratch, scratch, "dummy", offline, None, StringIO())
            if "mkdocs_attention" not in app.extensions:
                raise AttentionError(f"{path} lacks 'mkdocs_attention' among its extensions.")
            app.builder.read()
        except SphinxError as error:
            raise _refusal(path, error) from None
        trees = {name: app.env.get_doctree(name) for name in sorted(ids_by_page(app.env))}

    def draw(name: str) -> Page:
        marked = list(with_own_page(trees[name]))
        return SphinxPage(marked, site.project, root, site.warnings.append).page

    return {app.env.doc2path(name, False).as_posix(): partial(draw, name) for name in trees}


def _refusal(path: Path, error: SphinxError) -> AttentionError:
    """Sphinx quotes the traceback of a faulty conf.py, whose last line has the cause."""
    return AttentionError(f"{path}: {str(error).strip().splitlines()[-1]}")
