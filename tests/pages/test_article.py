"""Wide figures and side notes take the room that there is, and no more."""

import pytest

from tests.pages.checks import AT_REST
from tests.sites import MATERIAL, Site, block

BODY = (
    block(documents="all", idiom="heatmap", id="wide", wide=True)
    + block(document="a", id="plain")
    + "Prose[^a] and $x^2$.[^b]\n\n[^a]: "
    + "A long note. " * 30
    + "\n[^b]: Another.\n\n"
    + block(document="b", wide=True)
)
HEADINGS = "".join(f"## Part {n}\n\n" for n in range(12))
HEAD = "# Title\n\nStandfirst\n{ .standfirst }\n\n"
HIDDEN = "---\nhide: [navigation]\n---\n"
MEASURE = """() => {
  const boxes = (s) => [...document.querySelectorAll(s)]
    .filter((e) => e.checkVisibility()).map((e) => e.getBoundingClientRect());
  const bars = innerWidth < 1220 ? ".md-sidebar--secondary" : ".md-sidebar";  // Not the drawer.
  const things = boxes(`figure, .side-note, ${bars} a`);
  const meet = (a, b) => a !== b && a.left < b.right - 1 && b.left < a.right - 1
    && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const own = boxes("figure, .side-note");
  const [wide, plain] = boxes("#wide, #plain");
  return {
    gain: wide.width - plain.width,
    column: [plain.left, plain.right],
    beside: boxes(".side-note").every((b) => b.left > plain.right),
    inside: own.every((b) => b.left >= 0 && b.right <= document.documentElement.clientWidth),
    clashes: things.filter((a) => a.width > 300 && things.some((b) => meet(a, b))).length,
  };
}"""


def build(root, pages, **settings):
    site = Site(root, theme=MATERIAL, use_directory_urls=False, markdown_extensions=["footnotes"])
    site.settings |= settings
    if settings:
        site.config |= {"repo_url": "https://github.com/o/r", "theme": {"name": "material"}}
    for name, page in pages.items():
        site.write(f"docs/{name}.md", page)
    built = site.build()
    assert built.warnings == []
    return built


def measure(page, width):
    page.set_viewport_size({"width": width, "height": 900})
    page.wait_for_function(AT_REST)
    found = page.evaluate(MEASURE)
    assert found["inside"] and not found["clashes"], width
    return found


@pytest.fixture(scope="module")
def articles(tmp_path_factory):
    pages = {"index": HIDDEN + HEAD + BODY + HEADINGS, "navigated": HEAD + BODY + HEADINGS}
    return build(tmp_path_factory.mktemp("articles"), pages, article=True)


def test_an_article_uses_its_margins(articles, visit):
    page = visit(articles.index)
    found = {width: measure(page, width) for width in (360, 800, 1000, 1220, 1280, 2100)}
    assert found[360]["gain"] == 0 and found[800]["gain"] > 0 and found[1280]["gain"] == 336
    assert [width for width in found if found[width]["beside"]] == [1220, 1280, 2100]
    page.emulate_media(media="print")
    printed = measure(page, 1280)
    assert printed["gain"] == 0 and not printed["beside"]


def test_a_wide_grid_is_printed_whole(site, visit):
    page = visit(
        site.build(block(corpus="demo", documents="all", idiom="heatmap", wide=True)).index
    )
    page.set_viewport_size({"width": 500, "height": 900})
    hidden = "Math.max(...[...document.querySelectorAll('.attention-pinned')]"
    hidden += ".map((grid) => grid.scrollWidth - grid.clientWidth))"
    assert page.evaluate(hidden) > 300
    page.emulate_media(media="print")
    assert page.evaluate(hidden) <= 1


def test_an_article_leaves_the_navigation_its_place(articles, visit):
    page = visit(articles.folder / "navigated.html")
    assert not measure(page, 1280)["beside"] and measure(page, 1900)["gain"] > 300


def test_an_article_asks_nothing_of_another_site(articles):
    for name in ("index.html", "404.html"):
        page = (articles.folder / name).read_text()
        assert "md-source" in page and 'component="source"' not in page and "fonts.g" not in page


def test_in_plain_material_the_prose_stays_where_it_was(tmp_path, visit):
    pages = {"index": BODY + HEADINGS, "short": BODY}
    built = build(tmp_path, pages | {"narrow": pages["index"].replace("wide: true", "wide: no")})
    wide, short, narrow = (visit(built.folder / f"{name}.html") for name in (*pages, "narrow"))
    for width, gain in ((360, 0), (1000, 0), (1280, 40), (1900, 400)):
        found, before = measure(wide, width), measure(narrow, width)
        assert found["gain"] >= gain and before["gain"] == 0
        assert found["column"] == pytest.approx(before["column"], abs=1)
    assert measure(short, 1280)["gain"] > 240
