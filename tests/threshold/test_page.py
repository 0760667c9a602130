import re

import pytest
from playwright.sync_api import expect

from tests.pages.checks import APPEARANCE, records, saved, serious_findings, sideways_scroll
from tests.sites import MATERIAL, Site, block
from tests.threshold.support import ODD, drawn, screen

TRUTH, FIRST, SECOND = drawn()
MARKERS = "#x .attention-marker > *:not([hidden] *)"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    made = Site(tmp_path_factory.mktemp("threshold"), theme=MATERIAL)
    screen(made, TRUTH, FIRST, SECOND)
    made.built = made.build(block(idiom="threshold", documents="all", model=["one", "two"], id="x"))
    assert made.built.warnings == []
    return made


def tiles(page):
    return page.locator(".attention-outcome .attention-figure:visible").all_text_contents()


def missed(page):
    return page.locator(".attention-missed .attention-list > :visible").all_text_contents()


def check_counts(page, scores):
    """Gives the threshold on show, once all else is seen to follow from it."""
    shown, *counts = (text.split()[0] for text in tiles(page))
    threshold = round(float(shown[:-1]) / 100, 9)
    lost = [at for at, own in enumerate(TRUTH) if own and scores[at] < threshold]
    unread = sum(score < threshold for score in scores)
    assert counts == [f"{unread}", f"{len(lost)}", f"{1 - len(lost) / 20:.1%}"]
    assert sorted(map(int, re.findall(r"Paper (\d+)", "".join(missed(page))))) == lost
    said = page.get_by_role("slider", name="Threshold").get_attribute("aria-valuetext")
    assert f"{unread} of 80 records saved, {len(lost)} of 20 missed" in said
    return threshold


def test_the_script_draws_and_says_what_python_does(site, visit):
    pages = visit(site.built.index), visit(site.built.index, java_script_enabled=False)
    live, still = (page.eval_on_selector_all(MARKERS, APPEARANCE) for page in pages)
    assert len(live) > 10 and live == still
    assert (
        tiles(pages[0]) == tiles(pages[1])
        and missed(pages[0]) == missed(pages[1])[: len(missed(pages[0]))]
    )
    assert not pages[1].locator("#x input, #x select:visible").count()
    assert serious_findings(pages[0]) == []


def test_keys_and_the_pointer_move_it_and_the_address_keeps_it(site, visit):
    page = visit(site.built.index)
    slider, back = page.get_by_role("slider"), page.get_by_role("button", name="model's own")
    assert check_counts(page, FIRST) == 0.45
    for key in ("ArrowRight", "End", "Home", "PageUp"):
        slider.press(key)
        assert check_counts(page, FIRST) != 0.45
    box = page.locator(".attention-recall svg").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.9, box["y"] + 90)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.25, box["y"] + 400, steps=3)
    page.mouse.up()
    threshold = check_counts(page, FIRST)
    assert abs(sum(score >= threshold for score in FIRST) - 20) <= 1
    expect(slider).to_be_focused()
    page.locator(".attention-missed button:visible").first.click()
    expect(page.locator(".attention-excerpt")).to_contain_text("Body")
    assert f"x.threshold={threshold:g}" in page.url and ODD in missed(page)[0]
    other = visit(page.url)
    expect(other.locator(".attention-excerpt")).to_contain_text("Body")
    assert missed(other) == missed(page) and tiles(other) == tiles(page)
    back.click()
    assert check_counts(page, FIRST) == 0.45 and "threshold=" not in page.url


def test_a_finger_moves_another_models_threshold_on_a_phone(site, visit):
    page = visit(site.built.index.as_uri() + "?x.threshold=junk", 360, has_touch=True)
    assert check_counts(page, FIRST) == 0.45
    page.get_by_role("combobox", name="Model").select_option("two")
    chart = page.locator(".attention-scores svg:visible")
    chart.tap(position={"x": chart.bounding_box()["width"] * 0.7, "y": 100})
    assert check_counts(page, SECOND) == pytest.approx(0.7, abs=0.03)
    box, touch = chart.bounding_box(), page.context.new_cdp_session(page)

    def swipe(*places):
        for kind, own in zip(["Start", *["Move"] * len(places)], places, strict=False):
            points = [{"x": box["x"] + box["width"] * own[0], "y": box["y"] + own[1]}]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return check_counts(page, SECOND)

    dragged = swipe((0.7, 100), (0.5, 100), (0.3, 102))
    assert dragged == pytest.approx(0.3, abs=0.03)
    assert swipe((0.9, 60), (0.9, 100), (0.9, 180)) == dragged, "scrolling must not move it"
    assert sideways_scroll(page) <= 0
    assert tiles(visit(page.url)) == tiles(page)


def test_downloads_and_print_follow_the_reader(site, visit):
    page = visit(site.built.index)
    out = site.root / "out"
    assert site.command("export", "--out", str(out), "--format", "csv").exit_code == 0
    exported = records(next(out.rglob("*.csv")).read_bytes())
    assert records(saved(page, "#x", "csv").path().read_bytes()) == exported
    page.get_by_role("slider").press("End")
    svg = saved(page, "#x", "svg").path().read_text()
    assert f">{tiles(page)[0]}<" in svg and "Reset" not in svg
    page.emulate_media(media="print")
    expect(page.get_by_role("slider", include_hidden=True)).to_be_hidden()
    assert len(missed(page)) == 20
    # What is hidden has no inner text.
    assert all(page.locator(".attention-missed .attention-list > :visible").all_inner_texts())


def test_it_works_in_other_browsers(site, other_browser):
    other_browser.goto(site.built.index.as_uri() + "?x.threshold=0")
    said = other_browser.evaluate(
        "() => document.querySelector('#x input').getAttribute('aria-valuetext')"
    )
    assert said == "0.0%: 0 of 80 records saved, 0 of 20 missed, recall 100.0%"
