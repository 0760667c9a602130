from itertools import pairwise

import pytest

from mkdocs_attention.idioms.registry import IN_TEXT
from tests.pages.checks import lit, tip

BOXES = """words => words.map(word => {
  const range = new Range(); range.selectNodeContents(word.lastChild);
  const edges = box => box && [box.left, box.right, box.top, box.bottom];
  const mark = edges(word.querySelector('svg')?.getBoundingClientRect());
  return {text: edges(range.getBoundingClientRect()), mark};
})"""


def boxes(page, figure):
    return page.eval_on_selector_all(f"{figure} [data-weight]", BOXES)


def test_hover_shows_weight_and_rank_and_lights_other_occurrences(gallery, visit):
    page = visit(gallery("index"))
    page.hover("#one [data-weight]:text-is('good')")
    assert tip(page) == "good\nweight 0.167 · rank 1 of 12"
    assert lit(page) == ["good"] * 3
    page.hover("h1")
    assert (tip(page), lit(page)) == ("", [])


def test_a_tap_does_the_same_and_the_tip_stays_on_screen(gallery, visit):
    page = visit(gallery("index"), 360, has_touch=True)
    page.tap("#one [data-weight]:text-is('The')")
    box = page.locator(".attention-tip").bounding_box()
    assert lit(page) == ["The", "the"] and 0 <= box["x"] <= 360 - box["width"]


def test_a_figure_is_one_tab_stop_with_arrow_keys_inside(gallery, visit):
    page = visit(gallery("index"))
    page.focus(".attention-cue >> nth=1")
    visited = []
    for key in ("Tab", "ArrowRight", "ArrowDown", "ArrowLeft", "End", "Home"):
        page.keyboard.press(key)
        visited.append(tip(page).split("\n")[0])
    assert visited == ["A", "good", "cast", "The", "good", "A"]
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.tagName") == "SUMMARY" and tip(page) == ""


def test_a_figure_in_a_closed_tab_works(gallery, visit):
    page = visit(gallery("index"))
    page.click("text=Second")
    page.hover("#tabbed [data-weight]:text-is('awful')")
    assert "rank 1 of 12" in tip(page)


def test_prose_lights_up_words(gallery, visit):
    page = visit(gallery("index"))
    page.hover(".attention-cue >> nth=0")
    assert lit(page) == ["The", "cast", "the"]
    page.focus(".attention-cue >> nth=1")
    assert lit(page) == ["plot"]


def test_no_drift_after_emoji(gallery, visit):
    page = visit(gallery("in-text"))
    page.locator("#odd [data-weight]:text-is('Good')").first.hover()
    assert lit(page) == ["good", "Good"]


def test_each_word_leaves_room_for_its_bar(gallery, visit):
    page = visit(gallery("in-text"))
    for figure in ("#room", "#signed [data-mark=bar]"):
        words = boxes(page, figure)
        for word, following in pairwise(words):
            assert word["mark"][0] == pytest.approx(word["text"][0], abs=1)
            assert word["mark"][1] <= following["text"][0] or following["text"][2] > word["text"][2]


@pytest.mark.parametrize("width", [320, 340, 360, 380])
def test_a_circle_stays_before_its_word_at_any_wrap(gallery, visit, width):
    for word in boxes(visit(gallery("in-text"), width), "#circle"):
        assert word["text"][0] - word["mark"][1] == pytest.approx(2, abs=1)
        assert word["text"][2] < (word["mark"][2] + word["mark"][3]) / 2 < word["text"][3]


def test_english_inside_arabic_keeps_its_order_and_its_marks(gallery, visit):
    page = visit(gallery("mixed"))
    for idiom in IN_TEXT:
        this, film, new, york, great = (word["text"][0] for word in boxes(page, f"#{idiom}"))
        assert great < new < york < film < this
    for at, (bar, circle) in enumerate(
        zip(boxes(page, "#bar"), boxes(page, "#circle"), strict=True)
    ):
        edge = 0 if at in (2, 3) else 1
        assert bar["mark"][edge] == pytest.approx(bar["text"][edge], abs=1)
        assert circle["mark"][1 - edge] == pytest.approx(circle["text"][edge], abs=3)
    page.evaluate("document.querySelectorAll('figure:not(#circle)').forEach(f => f.remove())")
    assert page.evaluate("find('New York')")
