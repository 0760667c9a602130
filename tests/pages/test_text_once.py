"""A page has each document's text and weights once, and its script draws the other views."""

# ruff: noqa: E501

import random

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from playwright.sync_api import expect

from mkdocs_attention import figure
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.figures import text_views
from mkdocs_attention.idioms.registry import IN_TEXT
from tests.browser import serving
from tests.conftest import REPOSITORY
from tests.editing.support import SCRIPTS, assert_alike, edit, weighed, with_lstms
from tests.pages.checks import lit, records, saved, tip
from tests.sites import MATERIAL, block, line, weights_of

NINE = {"model": "demo", "corpus": "demo", "documents": {"limit": 9}}
PUNCTUATED = 'On (it): "a", [b]; c/d — e… „f“ ‘g’ (h) $i «j» 3–5, k。「l」(m), (n) x(y) ' * 2
OUTLINES = """() => {
  mkdocsAttention.text_views?.fillViews(document, true);
  const number = value => value && (Number.isNaN(+value[0]) && value[0] !== '.' ? value : parseFloat(value) + value.replace(/.*\\d/, ''));
  const names = ['class', 'data-mark', 'data-signed', 'data-weight', 'data-unit', 'data-count', 'width', 'height', 'fill-opacity'];
  const outline = node => node.nodeName === '#text' ? node.data : [node.localName, node.dataset.without ?? '',
    ...names.map(name => number(node.getAttribute(name)) || null), ...[...node.childNodes].map(outline)];
  for (const empty of document.querySelectorAll('i')) empty.remove();
  document.normalize();
  return JSON.stringify([...document.querySelectorAll('.attention-text, .attention-legend')].map(outline))
    .split('["div"');
}"""


@pytest.fixture
def packed(monkeypatch):
    """As in a figure that is too large to mark every document in advance."""
    monkeypatch.setattr(text_views, "MOST_UNSCRIPTED", 0)


def assert_as_python_draws(site, visit, *blocks):
    built = site.build("".join(block(**keys, prerender="first") for keys in blocks))
    assert built.warnings == [] and built.soup.select("[data-marks] b")
    drawn = visit(built.index).evaluate(OUTLINES)
    built = site.build("".join(block(**keys, prerender="all") for keys in blocks))
    assert not built.soup.select("[data-marks]")
    assert drawn == visit(built.index).evaluate(OUTLINES)


def test_the_script_draws_any_text_as_python_does(site, visit):
    seeded, lines = random.Random(0), []
    texts = [*SCRIPTS, PUNCTUATED, PUNCTUATED, "(رائع): (New York): فيلم.", "so, it goes. " * 30]
    for number, body in enumerate(texts * 2):
        title = seeded.choice(["", "On birds?"])
        text = f"{title} {body}".strip()
        count = min(len(list(find_words(text))), seeded.choice([8, 40, 99]))
        weights = [round(seeded.uniform(-1, 1), seeded.choice([1, 6])) for _ in range(count)]
        known = {"id": f"d{number}", "title": title, "method": "shap", "target": "yes"}
        lines.append(line(text, weights, **known))
    # Pieces of words, a phrase, and letters between the spans.
    spans = [[0, 2], [2, 7], [7, 11], [13, 21], [24, 25], [27, 28]]
    odd = line("unwatchable, New York x 3_ a", **known | {"id": "odd", "title": ""})
    lines.append(odd | {"spans": spans, "weights": [0.1, -0.2, 0.3, 1e-7, 0, 1]})
    keys = {"documents": "all", "idiom": "all"}
    blocks = [keys | {"scale": ["linear", "log"]}, keys | {"layout": "columns", "domain": 0.5}]
    assert_as_python_draws(site.imported(*lines), visit, *blocks)


def test_the_script_draws_targets_and_series_as_python_does(site, visit):
    keys = {"documents": "all", "method": ["attention", "occlusion"], "target": "all"}
    mixed = {"idiom": ["bar", "ranking", "circle"], "domain": ["document", "shared"]}
    inverted = {"idiom": ["probabilities", "font-size"], "invert": [True, False]}
    assert_as_python_draws(site, visit, keys | mixed, keys | inverted | {"unit": "sentence"})


def test_the_script_draws_a_focus_and_a_pair_as_python_does(visit, tmp_path):
    text = "Ask (Ada) Lovelace, now. Who (she): said so?"
    given = {"spans": list(find_words(text)), "weights": [1, 0.9, -0.8, 0.7, 0.2, 0.9, 0, 0.1]}
    found, drawn = Explanation(text=text, focus=(5, 18), pair_at=25, method="shap", **given), []
    for prerender in ("first", "all"):
        figure(found, "all", prerender=prerender).save(tmp_path / "figure.html")
        page = visit(tmp_path / "figure.html")
        assert page.locator("[data-mark] mark").count() == 5
        drawn.append(page.evaluate(OUTLINES))
    assert drawn[0] == drawn[1]


def test_views_on_show_are_drawn_as_their_page_arrives(site, visit):
    site.write("docs/other.md", "# Other\n\n" + block(document="b", idiom="all", prerender="first"))
    with serving(site.root / "site") as address:
        features = {"features": ["navigation.instant"]}
        site.config |= {"theme": MATERIAL | features, "site_url": address}
        built = site.build(
            "[On](other.md)\n\n" + block(document="a", idiom="all", prerender="first")
        )
        assert len(built.soup.select(".attention-text")) == 1
        page = visit(address)
        expect(page.locator("[data-mark]:has-text('A good film')")).to_have_count(5)
        page.evaluate("window.isSamePage = true")
        page.click("article a:text('On')")
        expect(page.locator("[data-mark]:has-text('A dull film')")).to_have_count(5)
        assert page.evaluate("window.isSamePage")


def test_our_front_page_is_under_350_kb_and_opens_on_an_editable_figure(tmp_path, visit):
    config = load_config(str(REPOSITORY / "mkdocs.yml"), site_dir=str(tmp_path))
    config.plugins.on_startup(command="build", dirty=False)
    build(config)
    assert (tmp_path / "index.html").stat().st_size <= 350_000
    page, asked = visit("about:blank"), []
    page.on("request", lambda sent: asked.append(sent.url))
    page.goto((tmp_path / "index.html").as_uri())
    assert page.locator("figure").first.get_by_role("button", name="Edit the text").is_visible()
    assert page.locator("#birds [data-mark]:visible").count() == 5
    assert not [url for url in asked if "/data." in url]


@pytest.mark.parametrize("first", ["background", "circle"])
def test_nine_documents_in_five_idioms_make_a_page_of_under_120_kb(site, first):
    built = site.build(block(**NINE, idiom=[first, *(own for own in IN_TEXT if own != first)]))
    assert built.warnings == [] and built.index.stat().st_size <= 120_000
    assert len(built.soup.select(".attention-text")) == 9
    assert not [name for name in built.files() if name.name.startswith("data.")]


def test_with_no_script_a_large_picker_has_every_text_and_its_heaviest_words(site, visit):
    built = site.build(block(**NINE, idiom=["bar", "circle"]))
    page = visit(built.index)
    page.select_option("[data-pick=document]", index=8)
    words = weighed(page.locator("figure"))
    text = page.locator(".attention-text:visible").text_content()
    page = visit(built.index, java_script_enabled=False)
    assert page.locator(".attention-text:visible").count() == 9
    assert page.locator(".attention-text").last.text_content() == text
    assert page.locator(".attention-text").first.locator("[data-weight] > svg").count() > 100
    heaviest, weight = max(words, key=lambda pair: pair[1])
    said = page.locator(".attention-body .attention-unscripted:visible").last.text_content()
    assert said.startswith(f"Attention: {heaviest} {weight:.2g}, ")


def test_a_drawn_view_can_be_pointed_at_struck_saved_and_linked_to(site, visit, packed):
    keys = {"documents": ["a", "c"], "method": "occlusion", "target": "all", "id": "f"}
    built = site.build("[dull](attention:f)\n\n" + block(**keys, idiom=["bar", "circle"]))
    page = visit(built.index)
    for name in ("idiom", "target", "document"):
        page.select_option(f"[data-pick={name}]", index=1)
    word = page.locator("[data-weight]:visible", has_text="great")
    word.hover()
    assert tip(page) == "great\nweight 3 · rank 1 of 11"
    word.click()
    said = "Without “great”: bad 81.8%, good 18.2%"
    assert page.locator(".attention-readout:visible").text_content() == said
    page.keyboard.press("ArrowRight")
    assert tip(page).startswith("but\n")
    page.hover(".attention-cue")
    assert lit(page) == ["dull"] * len(lit(page)) and page.locator(".attention-lit:visible").count()
    rows = records(saved(page, "#f", "csv").path().read_bytes())
    known = {
        "document": "c",
        "panel": "Circle area",
        "target": "good",
        "word": "great",
        "weight": 3,
    }
    assert len(rows) == 11 and known.items() <= rows[5].items()
    assert saved(page, "#f", "svg").path().read_text().count("data-weight") == 11
    page = visit(page.url)
    assert page.locator(".attention-readout:visible").text_content() == said
    assert page.locator("[data-mark=circle] .attention-removed:visible").text_content() == "great"


def test_a_list_of_scales_makes_a_picker_that_the_address_keeps(site, visit):
    site.imported(line("one two three", [1, 0.5, 0.01], id="x"))
    keys = {"scale": ["linear", "quadratic"], "invert": [False, True], "domain": ["auto", 2]}
    built = site.build(block(document="x", id="f", **keys))
    assert weights_of(built.soup) == [("one", 1), ("two", 0.5), ("three", 0.01)]
    page = visit(built.index)
    classes = "words => words.map(word => word.className)"
    for name, expected in (
        ("scale", ["v100", "v25", "v0"]),
        ("invert", ["v0", "v75", "v100"]),
        ("domain", ["v75", "v94", "v100"]),
    ):
        page.select_option(f"[data-pick={name}]", index=1)
        assert page.locator("[data-weight]:visible").evaluate_all(classes) == expected
    assert page.url.endswith("?f.scale=quadratic&f.invert=true&f.domain=2#f")
    page = visit(page.url)
    assert page.locator("[data-weight]:visible").evaluate_all(classes) == expected
    assert "(quadratic scale, inverted)" in page.locator(".attention-legend:visible").text_content()
    page = visit(built.index, java_script_enabled=False)
    assert page.locator("[data-when]:visible .attention-legend").count() == 1
    assert page.locator("[data-when][hidden]:visible").count() == 0


def test_only_running_text_takes_a_list_of_scales(site):
    assert "'scale' must be" in site.error(documents="all", idiom="heatmap", scale=["log", "sqrt"])
    assert "lists 'log' twice" in site.error(document="a", scale=["log", "log"])


def test_an_edit_follows_the_document_the_idiom_and_the_scale(site, visit, packed):
    keys = {"documents": ["a", "b"], "idiom": ["bar", "circle"], "scale": ["linear", "log"]}
    page = visit(with_lstms(site).build(block(model="small", editable=True, **keys)).index)
    figure = page.locator("figure")
    box = edit(figure)
    page.select_option("[data-pick=document]", index=1)
    assert box.input_value() == "A dull film\nThe plot is dull and the cast is awful"
    built = weighed(figure)
    box.fill("the cast is good")
    edited = weighed(figure)
    for name in ("idiom", "scale"):
        page.select_option(f"[data-pick={name}]", index=1)
    assert_alike(weighed(figure), edited, 0)
    assert "log scale" in figure.locator(".attention-legend:visible").text_content()
    figure.get_by_role("button", name="Close").click()
    assert_alike(weighed(figure), built, 0)
    assert figure.locator("[data-mark=circle]:visible").count() == 1
