"""The views of a model's insides, on a phone and on a desk."""

import pytest

from tests.inside.test_pages import LIVE

OUTSIDE = """box => {
  const room = box.getBoundingClientRect();
  return [...box.querySelectorAll('text')].filter(text => {
    const {left, right, width} = text.getBoundingClientRect();
    return width && (left < room.left - 1 || right > room.right + 1);
  }).map(text => text.textContent);
}"""


def test_a_phone_shows_every_head_and_every_word_of_a_sentence(views, visit):
    page = visit(views("links"), 360)
    for figure in page.locator("figure").all():
        assert figure.evaluate(OUTSIDE) == []
    assert page.locator("#one .attention-pinned text").count() == 16


def test_lines_reach_their_words_at_any_width(views, visit):
    spans = []
    for width in (360, 1280):
        page = visit(views("links"), width)
        lines = page.locator("#lines .levels").evaluate("own => own.getBoundingClientRect()")
        start, end = (
            page.locator(f"#lines [data-{side}] .hit").first.bounding_box()
            for side in ("row", "column")
        )
        assert lines["left"] == pytest.approx(start["x"] + start["width"], abs=8)
        assert lines["right"] == pytest.approx(end["x"], abs=8)
        spans.append(lines["width"])
    assert spans[1] > spans[0] + 200


def test_matches_hold_only_the_whole_words_that_fit(views, visit):
    page = visit(views("states"))
    page.wait_for_selector(LIVE)
    matches = page.locator("#states .attention-scroll").last
    page.set_viewport_size({"width": 360, "height": 900})
    page.wait_for_function(
        "box => box.scrollWidth <= box.clientWidth", arg=matches.element_handle()
    )
    assert matches.locator("[data-match]").count() > 1
    assert matches.evaluate(OUTSIDE) == []
