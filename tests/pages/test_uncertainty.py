"""A tip shows a sampled weight's uncertainty, and the reader's table has it."""

import pytest

from mkdocs_attention import figure
from tests.pages.checks import records, saved, tip
from tests.sampling import sampled, stand_in
from tests.sites import block
from tests.written.support import traced


@pytest.fixture
def opened(monkeypatch, site, visit):
    def open_block(**keys):
        stand_in(monkeypatch)
        built = site.build(block(**{"method": "shap"} | keys))
        assert built.warnings == []
        return visit(built.index)

    return open_block


def tip_of(page, at):
    page.locator("[data-weight]:visible").nth(at).hover()
    return tip(page)


def errors_saved(page):
    table = records(saved(page, "figure", "csv").path().read_bytes())
    return [float(row["standard error"]) for row in table if row["standard error"]]


@pytest.mark.parametrize(
    "keys", [{}, {"idiom": "hierarchy"}, {"idiom": "chunks"}, {"layout": "fixed"}], ids=str
)
def test_running_text(opened, keys):
    page = opened(text="good but dull", **keys)
    assert "weight 2 ± 0.02 · rank 1 of 3" in tip_of(page, 0)
    page.mouse.move(0, 0)
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    assert "weight −1.5 ± 0.06" in page.locator(".attention-tip[role=status]").text_content()
    assert errors_saved(page) == [0.01, 0.02, 0.03]


def test_views_that_the_script_draws(opened):
    keys = {"idiom": ["bar", "circle"], "method": ["shap", "occlusion"], "prerender": "first"}
    page = opened(documents=["a", "b"], **keys)
    for picker in ("idiom", "document"):
        page.select_option(f"[data-pick={picker}]:visible", index=1)
        own, twin = tip_of(page, 2).split("\n")[1:]
        assert " ± 0.06 " in own and "±" not in twin
        own, twin = tip_of(page, -1).split("\n")[1:]
        assert "±" not in own and " ± 0.24" in twin


def test_ranking(opened):
    page = opened(text="good but awful", idiom="ranking", top=2)
    page.locator("[data-tip]").first.hover()
    assert tip(page) == "awful\nweight 3 ± 0.06 · rank 1 of 3"
    assert errors_saved(page) == [0.03, 0.01]


def test_heatmap(opened):
    page = opened(documents=["b", "c"], idiom="heatmap", words=["film", "feelings"])
    page.focus(".attention-pinned")
    page.keyboard.press("Home")
    assert " ± 0.06\n" in tip(page)
    assert errors_saved(page) == [0.03, 0.02]


def test_swap(opened):
    page = opened(text="good but dull", swap={"good": ["so great"]})
    page.select_option(".attention-slot select", index=1)
    page.wait_for_selector("[data-was]")
    _, now, before = tip_of(page, -1).split("\n")
    assert " ± 0.08 " in now and before == "in the original: −1.5 ± 0.06"


@pytest.mark.parametrize("idiom", ["bar", "matrix"])
def test_a_written_output(visit, tmp_path, idiom):
    drawn = figure(sampled(traced()), idiom)
    for name in ("figure.html", "figure.csv"):
        drawn.save(tmp_path / name)
    page = visit(tmp_path / "figure.html")
    exported = records((tmp_path / "figure.csv").read_bytes())
    assert errors_saved(page) == [float(row["standard error"]) for row in exported]
    if idiom == "matrix":
        page.focus(".attention-pinned")
        for key in ("Home", "ArrowDown", "ArrowRight"):
            page.keyboard.press(key)
        assert tip(page).endswith(" ± 0.44")
        return
    assert " ± 0.04 " in tip_of(page, 1)
    page.locator("[data-output] [data-tip]").nth(1).click()
    assert page.text_content(".attention-readout").count("±") == 3
    assert " ± 0.44 " in tip_of(page, 1) and " ± 0.64 " in tip_of(page, -1)
    page.keyboard.press("Escape")
    assert " ± 0.04 " in tip_of(page, 1)
