"""The small heatmap's rows are plot-1, cast-1, good-1, good-2, good-3 and awful-1."""

import pytest

from tests.pages.checks import tip


def centre(page, column, row, figure="#small"):
    body = page.locator(f"{figure} .attention-pinned svg[role=img]").first
    body.scroll_into_view_if_needed()
    box = body.bounding_box()
    return box["x"] + 28 * column + 13, box["y"] + 28 * row + 13


def chart(page, role):
    return page.eval_on_selector_all(
        f"#small [data-role={role}] .mark",
        """bars => bars.map(bar =>
        [bar.previousSibling.textContent, parseFloat(bar.getAttribute('width'))])""",
    )


def test_hover_charts_five_words_each_side(gallery, visit):
    page = visit(gallery("heatmap"))
    page.mouse.move(*centre(page, 2, 1))
    assert tip(page) == "cast-1: weight 0.0645\n3. Mixed feelings"
    words = [word for word, _ in chart(page, "current")]
    assert words == [
        "",
        "",
        "Mixed",
        "feelings",
        "The",
        "cast",
        "is",
        "great",
        "but",
        "the",
        "plot",
    ]
    for row, state in ((1, "not read"), (2, "absent")):
        page.mouse.move(*centre(page, 3, row))
        assert f": {state}" in tip(page)
    page.mouse.move(*centre(page, 2, 7))
    assert tip(page) == "3. Mixed feelings\npredicted good, truth bad (probability 81.8%)"


@pytest.mark.parametrize("touch", [False, True])
def test_a_pinned_chart_shares_its_axis(gallery, visit, touch):
    page = visit(gallery("heatmap"), has_touch=touch)
    (page.touchscreen.tap if touch else page.mouse.click)(*centre(page, 0, 2))
    (page.touchscreen.tap if touch else page.mouse.move)(*centre(page, 2, 1))
    assert page.is_visible("#small [data-role=pinned]")
    assert dict(chart(page, "current"))["great"] == 100
    assert chart(page, "pinned")[5] == [
        "good",
        pytest.approx(100 * (3 / 18) / (4 / 15.5), rel=0.01),
    ]


def test_the_keyboard_moves_and_pins(gallery, visit):
    page = visit(gallery("heatmap"))
    page.focus("#small [data-pick=columns]")
    for key in ("Tab", "ArrowRight", "ArrowDown", "Enter", "ArrowRight"):
        page.keyboard.press(key)
    assert page.text_content("#small [data-role=pinned] > div") == "2. A dull film"
    assert tip(page).startswith("cast-1: weight 0.0645\n3.")


def test_a_hovered_bar_is_laid_over_every_other_cell(gallery, visit):
    page = visit(gallery("heatmap"))
    assert page.locator("#small .attention-pinned .tall:visible").count() == 0
    page.select_option("#small [data-pick=cell]", label="vertical bar")
    page.mouse.move(*centre(page, 0, 2))
    bars = page.locator("#small .attention-pinned .tall:visible")
    path = page.get_attribute("#small .attention-overlay path", "d")
    own = page.locator("#small [role=img] > [transform='translate(0 56)'] > .tall")
    assert path.count(f"v{own.get_attribute('height')}h") == bars.count() > 8
    assert page.locator("#small .attention-pinned .tint:visible").count() == 0


def test_sorting_moves_cells_with_their_labels(gallery, visit):
    page = visit(gallery("heatmap"))
    page.select_option("#small [data-pick=rows]", label="by name")
    page.select_option("#small [data-pick=columns]", label="mistakes first")
    x, y = centre(page, 0, 1)
    page.mouse.move(x, y)
    assert tip(page) == "cast-1: weight 0.0645\n3. Mixed feelings"
    label = page.locator("#small [data-word=cast]").bounding_box()
    foot = page.locator("#small text:text-is('×3')").bounding_box()
    assert (
        label["y"] < y < label["y"] + label["height"] and foot["x"] < x < foot["x"] + foot["width"]
    )


def test_a_wide_grid_scrolls_and_keeps_its_labels(gallery, visit):
    page = visit(gallery("heatmap"), 360)
    scroller = page.locator("#wide .attention-pinned")
    scroller.evaluate("element => element.scrollTo(400, 200)")
    corners = scroller.locator("> div > div").all()[::3]
    frame, labels, feet = (element.bounding_box() for element in (scroller, *corners))
    assert scroller.evaluate("element => element.scrollLeft") == 400
    assert labels["x"] == frame["x"]
    assert feet["y"] + feet["height"] == pytest.approx(frame["y"] + frame["height"], abs=16)
