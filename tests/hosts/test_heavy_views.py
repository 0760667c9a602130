"""A view with scripts and data of its own, under each host."""

from tests import tiny_models
from tests.hosts.other_sites import ExtensionSite, ZensicalSite
from tests.hosts.sphinx_sites import SphinxSite
from tests.sites import block

MODELS = {"models": {"tiny": "tiny"}}


def heads(text="a good film"):
    return f"# Page\n\n{block(text=text, idiom='heads', layer=0, head=0)}"


def matrix_of_another_head(page):
    drawn = "document.querySelector('.attention-links [data-when=\"idiom:0\"]').innerHTML"
    before = page.evaluate(drawn)
    page.select_option("[data-pick=head]", index=3)
    page.wait_for_function(f"before => {drawn} !== before", arg=before)
    assert page.locator(".attention-warning").count() == 0
    return page.evaluate(drawn)


def test_its_data_loads_on_a_nested_page_and_leaves_with_its_block(tmp_path, visit):
    sphinx = SphinxSite(tmp_path, include_patterns=["index.md", "deep/*"])
    mkdocs, zensical = ExtensionSite(tmp_path), ZensicalSite(tmp_path)
    sphinx.settings = mkdocs.settings = zensical.settings = MODELS
    tiny_models.build(tmp_path / "tiny")
    sphinx.write("deep/er.md", f"---\norphan: true\n---\n{heads()}")
    mkdocs.write("docs/deep/er.md", heads())
    drawn = set()
    for site, builder in ((mkdocs, ()), (zensical, ()), (sphinx, ("dirhtml",))):
        built = site.build("# Home", *builder)
        assert built.warnings == []
        drawn.add(matrix_of_another_head(visit(built.folder / "deep/er/index.html")))
    assert len(drawn) == 1

    (old,) = built.folder.rglob("data.*.js")
    sphinx.write("deep/er.md", heads("a dull film"))
    sphinx.build(builder="dirhtml")
    (new,) = built.folder.rglob("data.*.js")
    (tmp_path / "deep/er.md").unlink()
    sphinx.build(builder="dirhtml")
    assert new != old and not new.exists()
