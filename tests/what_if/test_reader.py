"""Swaps and aligned texts, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.browser import serving
from tests.language.kinds import furnish
from tests.pages.checks import saved
from tests.sites import MATERIAL, Site, block
from tests.what_if.support import SWAP, TEXT, drawn, grouped, weights

LONG = "one two three four five six {} eight nine ten"
ARABIC = ["هذا فيلم رائع عن New York اليوم", "هذا فيلم غير ممتع عن New York اليوم"]
PLACES = """root => [...root.querySelectorAll('.attention-text')].map(text => Object.fromEntries(
  [...text.querySelectorAll('[data-weight]')].map(
    word => [word.textContent, word.getBoundingClientRect().toJSON()])))"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("what-if"), theme=MATERIAL)
    weighed = {"method": "occlusion"}
    page = block(id="it", text=TEXT, swap=SWAP, **weighed)
    page += block(id="odd", text="🙂 <b> 好看 $x$ good", swap={"好看": "</script>", "good": ""})
    many = {"method": ["attention", "occlusion"], "target": "all", "scale": ["linear", "log"]}
    page += block(id="many", documents=["b", "a"], swap={"plot": "awful plot"}, **many)
    page += block(id="bars", text=TEXT, swap={"good": "awful"}, idiom="probabilities")
    page += block(id="pair", text=[LONG.format("good"), LONG.format("not at awful")], idiom="bar")
    page += block(id="rtl", text=ARABIC)
    made = site.build(page)
    assert made.warnings == []
    made.site = site
    return made


def test_the_keyboard_swaps_in_place_and_the_address_keeps_it(built, visit):
    page = visit(built.index)
    figure, text = page.locator("#it"), page.locator("#it .attention-text")
    text.get_by_role("combobox", name="Swap “good”").first.focus()
    page.keyboard.press("ArrowDown")
    expect(text).to_have_text("Awful cast, fine plot, awful fun")
    expect(figure.get_by_role("status")).to_contain_text("Swapped good for awful")
    expect(
        figure.get_by_role("row", name="Good → Awful (sum of 2) 4.00 −6.00 −10.00", exact=True)
    ).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    expect(text).to_have_text("Awful cast, plot, awful fun")
    expect(text.get_by_role("combobox", name="Swap “fine”")).to_be_focused()
    assert page.url.endswith("?it.swap-good=awful&it.swap-fine=nothing#it")
    page.reload()
    expect(text).to_have_text("Awful cast, plot, awful fun")
    text.get_by_text("cast").hover()
    expect(page.locator(".attention-tip")).to_contain_text("in the original: 0")
    figure.get_by_role("button", name="Back to the original").click()
    expect(text).to_have_text(TEXT)
    assert "swap" not in page.url


def test_a_tap_on_the_word_reaches_its_list_and_strikes_nothing(built, visit):
    page = visit(built.index, 360, has_touch=True)
    word = page.locator("#it .attention-slot").first
    word.tap()
    expect(word.locator("select")).to_be_focused()
    assert not page.locator(".attention-removed").count()


def test_any_text_stays_text_and_a_word_that_is_taken_out_can_come_back(built, visit):
    text = visit(built.index).locator("#odd .attention-text")
    assert text.locator(".attention-slot").all_text_contents() == ["好看", "good"]
    text.locator("select").first.select_option("</script>")
    expect(text).to_contain_text("</script>")
    text.locator("select").last.select_option(index=1)
    expect(text).to_have_text("🙂 <b> </script> $x$")
    text.locator("select").last.select_option(index=0)
    expect(text).to_have_text("🙂 <b> </script> $x$ good")


def test_documents_methods_targets_and_scales_follow(built, visit):
    page = visit(
        built.index.as_uri()
        + "?many.document=a&many.target=good&many.scale=log&many.swap-plot=awful+plot"
    )
    shown = page.locator("#many .attention-text:visible")
    expect(shown).to_contain_text(["the awful plot is good"] * 2)
    expect(shown.last.locator("[data-weight]", has_text="awful")).to_have_attribute(
        "data-weight", "-3"
    )
    assert "log scale" in page.locator("#many").inner_text()
    assert "Ground truth" not in page.locator("#many").inner_text()


def test_without_running_text_the_picker_shows(built, visit):
    figure = visit(built.index).locator("#bars")
    figure.get_by_label("Swap “good”").select_option("awful")
    expect(figure.locator(".attention-facts")).to_contain_text("bad")


def test_the_download_has_every_variant(built, visit):
    page = visit(built.index)
    page.locator("#it summary", has_text="Download").click()
    found = grouped(saved(page, "#it", "csv").path().read_bytes(), "variant")
    made = drawn(built.site, text=TEXT, swap=SWAP, method="occlusion")
    wanted = grouped(made.export("csv"), "variant")
    assert list(found) == list(wanted)
    for name, rows in wanted.items():
        assert weights(found[name]) == weights(rows)
        assert list(found[name][0].items())[:-1] == list(rows[0].items())[:-1]


def test_with_no_script_the_original_stands(built, visit):
    page = visit(built.index, java_script_enabled=False)
    assert page.locator("#it .attention-text").inner_text() == TEXT
    assert not page.locator("#it select:visible").count()
    assert page.locator("#pair .attention-text:visible").count() == 2


def assert_aligned(first, second, words, edge="left"):
    for word in words:
        assert first[word][edge] == pytest.approx(second[word][edge], abs=0.6)
        assert 20 < second[word]["top"] - first[word]["top"] < 40


@pytest.mark.parametrize("width", [1280, 360])
def test_shared_words_stand_one_under_another(built, visit, width):
    page = visit(built.index, width)
    assert_aligned(*page.locator("#pair").evaluate(PLACES), LONG.format("").split())
    first, second = page.locator("#rtl").evaluate(PLACES)
    assert_aligned(first, second, ["هذا", "عن", "اليوم"], "right")
    assert first["New"]["left"] < first["York"]["left"]
    assert first["هذا"]["left"] > first["فيلم"]["left"]
    assert page.locator("#rtl .attention-text").all_text_contents() == ARABIC
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_both_work_in_other_browsers(built, other_browser):
    page = other_browser.goto(built.index.as_uri() + "?it.swap-good=awful")
    places = page.evaluate(f"() => ({PLACES})(document.getElementById('pair'))")
    assert_aligned(*places, LONG.format("").split())
    swapped = """async () => {
      const text = () => document.querySelector('#it .attention-text');
      while (text().textContent[0] === 'G') await new Promise(go => setTimeout(go, 20));
      return [text().textContent, text().querySelector('select').value];
    }"""
    assert page.evaluate(swapped) == ["Awful cast, fine plot, awful fun", "awful"]


def test_a_failed_load_says_so_and_can_be_tried_again(built, visit):
    with serving(built.folder) as address:
        page = visit(address)
        page.route("**/data.*.js", lambda route: route.abort())
        page.locator("#it .attention-slot select").first.select_option("awful")
        expect(page.locator("#it [role=alert]")).to_contain_text("did not load")
        page.unroute("**/data.*.js")
        page.get_by_role("button", name="Try again").click()
        expect(page.locator("#it .attention-text")).to_contain_text("Awful cast")


def test_a_variant_s_picture_has_a_name_of_its_own(built, visit):
    page = visit(built.index)
    page.locator("#it .attention-text").get_by_label("Swap “fine”").select_option("great")
    expect(page.locator("#it .attention-text")).to_contain_text("great")
    assert saved(page, "#it", "svg").suggested_filename == "index-it-swap-fine-great.svg"


def test_a_word_that_can_be_swapped_is_not_scaled_twice_beside_an_output(site, visit):
    keys = furnish(site, "output") | {"method": "occlusion", "idiom": "font-size"}
    page = visit(site.build(block(text="the plot is good", swap={"good": "dull"}, **keys)).index)
    slot, word = (
        page.locator(own).bounding_box()["width"]
        for own in (".attention-slot", "[data-weight]:has(.attention-slot)")
    )
    assert slot == pytest.approx(word, abs=0.5)
    page.get_by_role("combobox", name="Swap “good”").select_option("dull")
    expect(page.get_by_role("columnheader").first).to_contain_text("for the whole output")
