"""A figure needs no inline style, no recent CSS and no script."""

import re
import shutil

import pytest
import tinycss2

from mkdocs_attention.figures.palette import HUE, INKS, rgb
from mkdocs_attention.site.assets import asset_text
from tests.browser import serving
from tests.hosts.other_sites import ExtensionSite, ZensicalSite
from tests.hosts.sphinx_sites import SphinxSite
from tests.pages.test_everywhere import CONTRAST
from tests.sites import block
from tools.style_sheet import generated

POLICY = """<meta http-equiv="Content-Security-Policy" content="style-src 'self'">"""
RECENT = r":is\(|:has\(|:where\(|color-mix|oklch|light-dark"
LOOKS = """elements => elements.map(element => {
  const {width, height} = element.getBoundingClientRect(), style = getComputedStyle(element);
  const names = ['color', 'backgroundColor', 'fill', 'fillOpacity', 'stroke', 'fontSize', 'border'];
  return [element.localName, width, height, ...names.map(name => style[name])].join(' ');
})"""
OURS = "figure.attention *, .attention-error"
PAINTED = """([selector, name]) => {
  const paint = document.createElement('canvas').getContext('2d');
  paint.fillStyle = getComputedStyle(document.querySelector(selector))[name];
  paint.fillRect(0, 0, 1, 1);
  return [...paint.getImageData(0, 0, 1, 1).data];
}"""
STRONGEST = ["#background .v100", "backgroundColor"]


def variant(built, change):
    """The name of a changed copy of the home page."""
    (built.folder / "changed.html").write_text(change(built.index.read_text()))
    return "changed.html"


def with_policy(html):
    return html.replace("<head>", f"<head>{POLICY}", 1)


def with_grades(sheet, count):
    """As a browser reads it that meets only the first few `@supports`, and no `scripting`."""
    rules = tinycss2.parse_stylesheet(sheet)
    grades = [rule for rule in rules if getattr(rule, "at_keyword", "") == "supports"]
    known = (rule for rule in rules if rule not in grades[count:])
    return tinycss2.serialize(known).replace("(scripting:", "(unknown:")


@pytest.fixture
def in_grade(every_idiom, tmp_path, visit):
    def open_page(count, **options):
        shutil.copytree(every_idiom.folder, tmp_path / "site")
        for sheet in tmp_path.glob("site/assets/attention/*.css"):
            sheet.write_text(with_grades(sheet.read_text(), count))
        return visit(tmp_path / "site/index.html", **options)

    return open_page


def test_the_sheet_follows_the_palette():
    assert asset_text("attention.css").startswith(generated()), "Run tools/style_sheet.py."


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_page_has_the_palettes_colours(every_idiom, visit, scheme):
    page, wash = visit(every_idiom.index, color_scheme=scheme), INKS["wash"]
    expected = rgb(getattr(wash, f"on_{scheme}"), wash.chroma, HUE)
    assert page.evaluate(PAINTED, STRONGEST) == pytest.approx([*expected, 255], abs=2)


@pytest.mark.parametrize("sheet", ["attention.css", "notebook.css", "views.css"])
def test_recent_css_is_only_under_supports(sheet):
    assert not re.findall(RECENT, with_grades(asset_text(sheet), 0))


def test_no_element_has_a_style_or_a_length_in_ch(every_idiom):
    for element in every_idiom.soup.select(OURS):
        assert "style" not in element.attrs
        assert not element.get("width", "").endswith("ch")


@pytest.mark.parametrize("script", [True, False])
def test_every_idiom_looks_the_same_under_a_security_policy(every_idiom, visit, script):
    with serving(every_idiom.folder) as address:
        free, bound = (
            visit(f"{address}/{name}", java_script_enabled=script).eval_on_selector_all(OURS, LOOKS)
            for name in ("index.html", variant(every_idiom, with_policy))
        )
    assert len(free) > 1000 and free == bound


@pytest.mark.parametrize("host", [ExtensionSite, ZensicalSite, SphinxSite])
@pytest.mark.parametrize("content", [block(document="a"), block(idiom="no"), "`attention:a.b`"])
def test_each_host_links_the_sheet_for_figures_and_for_errors(tmp_path, visit, host, content):
    built = host(tmp_path).build(f"# Home\n\n{content}")
    built.index.write_text(POLICY + built.index.read_text())
    with serving(built.folder) as address:
        page = visit(address)
        if built.warnings:
            assert "2px solid" in page.eval_on_selector_all(".attention-error", LOOKS)[0]
        else:
            assert page.evaluate(PAINTED, [".v100", "backgroundColor"])[3] == 255
            assert page.is_visible(".attention-save")


@pytest.mark.parametrize(("grades", "least"), [(0, 3.5), (1, 4.5)])
@pytest.mark.parametrize("ground", ["light", "dark", "unknown"])
def test_an_older_browser_shows_highlights_and_readable_text(in_grade, grades, least, ground):
    page = in_grade(grades, color_scheme="dark" if ground == "dark" else "light")
    if ground == "unknown":
        page.add_style_tag(content="body { background: #111 !important; color: #ddd !important }")
    assert page.evaluate(PAINTED, STRONGEST)[3] >= 110
    assert min(page.eval_on_selector_all("#background [data-weight]", CONTRAST)) >= 4.5
    text = ".attention-text [data-weight], .attention-note, .attention-quiet, .attention-wrong"
    assert min(page.eval_on_selector_all(text, CONTRAST)) >= least


@pytest.mark.parametrize("grades", [1, 2])
def test_the_hues_are_the_authors(in_grade, grades):
    page = in_grade(grades)
    hooks = "--attention-hue: 150; --attention-hue-against: 20"
    page.add_style_tag(content=f"body figure.attention.attention {{ {hooks} }}")
    red, green, *_ = page.evaluate(PAINTED, STRONGEST)
    assert green > red + 30
    red, green, *_ = page.evaluate(PAINTED, ["#signed [data-weight^='-'] svg", "fill"])
    assert red > green + 30


@pytest.mark.parametrize("script", [True, False])
def test_pickers_need_no_media_query(in_grade, script):
    page = in_grade(0, java_script_enabled=script)
    assert page.locator("#picked .attention-text:visible").count() == (1 if script else 2)
    download = page.locator("#picked").get_by_text("Download", exact=True)
    assert page.is_visible("#picked select") == download.is_visible() == script


def test_with_no_sheet_shapes_keep_their_sizes_and_fills(every_idiom, visit):
    bare = variant(every_idiom, lambda html: re.sub("<link[^>]*>|<script.*?</script>", "", html))
    page = visit(every_idiom.folder / bare)
    boxes = "all => all.map(e => e.getBoundingClientRect()).map(box => [box.width, box.height])"
    marks = page.eval_on_selector_all(".attention-text svg, .attention-legend svg", boxes)
    assert len(marks) > 50 and all(width < 120 and height < 40 for width, height in marks)
    black = """shapes => shapes.filter(shape => {
      const {fill, fillOpacity} = getComputedStyle(shape);
      return fill == 'rgb(0, 0, 0)' && fillOpacity > .5 && shape.getBBox().height > 4;
    }).map(shape => shape.outerHTML)"""
    areas = "figure :is(rect, circle:not(.ink), path:not(.whisker, .curve))"  # Ink is black.
    assert page.eval_on_selector_all(areas, black) == []
    assert page.locator("#ranking text").first.bounding_box()["x"] > 0
    assert not page.locator("#bar").get_by_text("Download", exact=True).is_visible()
