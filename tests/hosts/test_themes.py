"""The same figures in each host's themes, in a browser."""

import pytest

from tests.browser import serving
from tests.hosts.other_sites import ZensicalSite
from tests.hosts.sphinx_sites import SphinxSite
from tests.pages.checks import lit, serious_findings, sideways_scroll, tip
from tests.pages.test_everywhere import CONTRAST
from tests.sites import PALETTE, Site, block

PAGE = (
    "# Home\n\nNotice [the cast](attention:one/cast), at `attention:one.probability`.\n\n"
    + block(
        document="c", id="one", idiom=["background", "bar"], caption="A *caption*.", reveal=True
    )
    + block(documents=["a", "b"], idiom="circle", method="occlusion", id="picked")
    + block(documents="all", idiom=["heatmap", "metrics"], top=3, id="summary")
)
THEMES = {
    "alabaster": lambda root: SphinxSite(root, html_theme="alabaster"),
    "furo": lambda root: SphinxSite(root, html_theme="furo"),
    "pydata": lambda root: SphinxSite(
        root, html_theme="pydata_sphinx_theme", html_context={"default_mode": "auto"}
    ),
    "mkdocs": lambda root: Site(root, theme={"name": "mkdocs", "highlightjs": False}),
    "readthedocs": lambda root: Site(root, theme={"name": "readthedocs", "highlightjs": False}),
    "zensical": lambda root: ZensicalSite(root, theme={"font": False, "palette": PALETTE}),
}
LIGHT_ONLY = ("alabaster", "readthedocs")
# The colour that an element's own background shows as, and the colour behind its figure.
GROUNDS = """element => {
  const paint = document.createElement('canvas').getContext('2d', {willReadFrequently: true});
  const seen = (from) => {
    const layers = [];
    for (let e = from; e; e = e.parentElement) layers.unshift(getComputedStyle(e).backgroundColor);
    for (paint.fillStyle of ['#fff', ...layers]) paint.fillRect(0, 0, 1, 1);
    return [...paint.getImageData(0, 0, 1, 1).data];
  };
  return [seen(element), seen(element.closest('figure'))];
}"""


@pytest.fixture
def address(tmp_path):
    """Served, since the search of MkDocs' own themes does not start from disk."""
    with serving(tmp_path) as served:
        yield served


@pytest.mark.parametrize("theme", THEMES)
def test_figures_work_and_blend_in(theme, tmp_path, address, visit):
    site = THEMES[theme](tmp_path)
    site.plugins = ["search"]
    built = site.build(PAGE)
    assert built.warnings == []
    views = [("light", 360)] if theme in LIGHT_ONLY else [("light", 1280), ("dark", 360)]
    for scheme, width in views:
        page = visit(f"{address}/{built.index.relative_to(tmp_path)}", width, color_scheme=scheme)
        if theme == "mkdocs":  # its own switch needs highlight.js, from another site
            page.evaluate("mode => document.documentElement.dataset.bsTheme = mode", scheme)
        assert sideways_scroll(page) <= 1
        assert serious_findings(page) == []
        assert min(page.eval_on_selector_all("#one [data-weight]", CONTRAST)) >= 4.5
        for opaque in (".attention-pinned > div > div", "#picked select"):
            own, behind = page.eval_on_selector(opaque, GROUNDS)
            assert own == pytest.approx(behind, abs=3) and (own[0] < 128) == (scheme == "dark")
    page.hover(".attention-cue")
    assert lit(page) == ["cast", "cast"]
    page.select_option("#picked select", index=1)
    page.locator("#picked [data-weight]:visible").last.hover()
    assert tip(page).startswith("awful")
