import pytest

from mkdocs_attention.idioms.registry import IN_TEXT
from tests.browser import serving
from tests.pages.checks import serious_findings, sideways_scroll, tip
from tests.pages.conftest import PAGES
from tests.sites import MATERIAL, block

CONTRAST = """words => {
  const paint = document.createElement('canvas').getContext('2d', {willReadFrequently: true});
  const luminance = (...layers) => {
    for (const colour of layers) { paint.fillStyle = colour; paint.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map(v => v / 255)
      .map(v => v <= .04045 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4);
    return .2126 * r + .7152 * g + .0722 * b + .05;
  };
  const page = ['#fff', getComputedStyle(document.body).backgroundColor];
  return words.map(word => {
    const {color, backgroundColor} = getComputedStyle(word);
    const pair = [luminance(...page, backgroundColor), luminance(...page, backgroundColor, color)];
    return Math.max(...pair) / Math.min(...pair);
  });
}"""


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_pages_are_accessible_and_never_scroll_sideways(gallery, visit, name, scheme, width):
    page = visit(gallery(name), width, color_scheme=scheme)
    assert sideways_scroll(page) <= 1
    assert serious_findings(page) == []


@pytest.mark.parametrize(
    ("scheme", "media"), [("light", "screen"), ("dark", "screen"), ("dark", "print")]
)
def test_every_word_keeps_its_contrast(gallery, visit, scheme, media):
    page = visit(gallery("in-text"), color_scheme=scheme)
    page.emulate_media(media=media)
    assert min(page.eval_on_selector_all("[data-weight]", CONTRAST)) >= 4.5
    shades = page.eval_on_selector_all("#shades [data-weight]", CONTRAST)
    assert shades[0] > 1.8 * shades[1]


def test_toggling_the_palette_recolours_the_marks(gallery, visit):
    page = visit(gallery("index"))
    colour = "getComputedStyle(document.querySelector('[data-weight]')).backgroundColor"
    before = page.evaluate(colour)
    page.click("label[for=__palette_1]")
    assert page.evaluate(colour) != before


def test_without_a_script_every_document_is_readable(gallery, visit):
    page = visit(gallery("pickers"), java_script_enabled=False)
    assert page.locator("#both .attention-text:visible").count() == 3
    assert page.locator("#chunks .attention-text:visible").count() == 2
    assert page.locator("select:visible").count() == 0


@pytest.mark.parametrize("idiom", IN_TEXT)
def test_text_can_be_found_and_copied(gallery, visit, idiom):
    page = visit(gallery("in-text"))
    page.evaluate(
        "id => document.querySelectorAll(`figure:not(#${id})`).forEach(f => f.remove())", idiom
    )
    assert page.evaluate("find('plot is fine and')")
    page.evaluate("getSelection().selectAllChildren(document.querySelector('.attention-text'))")
    copied = page.evaluate("getSelection().toString()")
    assert copied.endswith("The plot is fine and so on and so forth until the cast turns awful")


def test_arrival_by_instant_navigation(site, visit):
    with serving(site.root / "site") as address:
        site.config |= {
            "theme": MATERIAL | {"features": ["navigation.instant"]},
            "site_url": address,
        }
        site.write(
            "docs/one.md", "# One\n\n[two](two.md)\n\n" + block(document="a", idiom="circle")
        )
        site.write("docs/two.md", "# Two\n\n" + block(documents="all", idiom="heatmap"))
        site.build("[one](one.md)")
        page = visit(address)
        page.wait_for_load_state("networkidle")
        page.evaluate("window.stayed = true")
        page.click("article a:text('one')")
        page.wait_for_function("window.mkdocsAttention")
        page.hover("[data-weight]")
        assert "rank" in tip(page)
        page.click("article a:text('two')")
        page.wait_for_function("window.mkdocsAttention.heatmap")
        page.locator(".attention-pinned .tile").first.click(force=True)
        assert page.is_visible("[data-role=pinned]")
        assert page.evaluate("window.stayed") and page.locator(".attention-tip").count() == 1
