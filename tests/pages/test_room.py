"""Grids take the room that they have, show when they scroll, and are printed whole."""

from io import BytesIO
from random import Random

import pdfplumber
import pytest
from PIL import Image, ImageChops

from tests.pages.checks import tip
from tests.sites import block, line

HIDDEN = "box => box.scrollWidth - box.clientWidth"
CELLS = """svg => [...svg.querySelectorAll('rect, path, text')].map(shape => [
  shape.parentElement.getAttribute('transform'), shape.getAttribute('class'), shape.textContent,
  shape.getAttribute('d'), ...['x', 'y', 'width', 'height'].map(name => +shape.getAttribute(name)),
  shape.matches('.tint') && +shape.getAttribute('fill-opacity')])"""
ENCODINGS = ["luminance", "text", "text-luminance", "vertical-bar", "horizontal-bar", "area"]


def test_thirty_columns_fit_a_column_of_text_and_can_be_pointed_at(gallery, visit):
    page = visit(gallery("heatmap"))
    grid = page.locator("#wide .attention-pinned")
    assert grid.evaluate(HIDDEN) == 0
    room, own = page.locator("#wide").bounding_box(), grid.bounding_box()
    assert own["width"] == pytest.approx(room["width"], abs=1)
    body, feet = (grid.locator("svg").nth(at).bounding_box() for at in (1, 3))
    assert (body["x"], body["width"]) == pytest.approx((feet["x"], feet["width"]), abs=0.1)
    grid.locator("text", has_text="29").last.hover()
    assert tip(page).startswith("29. ")


def shaded(grid):
    """Whether shadows show at the left of the cells, and at their right."""
    names = grid.locator("svg").first.bounding_box()["width"]
    seen = Image.open(BytesIO(grid.screenshot())).convert("L")
    grid.evaluate("box => box.style.animation = 'none'")
    plain = Image.open(BytesIO(grid.screenshot())).convert("L")
    grid.evaluate("box => box.removeAttribute('style')")
    change = ImageChops.difference(seen, plain)
    edges = (change.crop((x, 20, x + 2, 100)) for x in (round(names), change.width - 3))
    return [edge.getextrema()[1] > 15 for edge in edges]


@pytest.mark.parametrize(("scheme", "script"), [("light", False), ("dark", True)])
def test_a_shadow_marks_each_side_that_hides_more(gallery, visit, scheme, script):
    page = visit(gallery("heatmap"), 360, color_scheme=scheme, java_script_enabled=script)
    grid = page.locator("#wide .attention-pinned")
    for left, wanted in ((0, [False, True]), (200, [True, True]), (9999, [True, False])):
        grid.evaluate("(box, left) => box.scrollLeft = left", left)
        assert shaded(grid) == wanted
    assert shaded(page.locator("#small .attention-pinned")) == [False, False]


@pytest.mark.parametrize(("count", "script"), [(30, False), (130, True)])
def test_paper_has_every_column_at_a_size_that_can_be_read(site, visit, count, script):
    site.imported(*(line("one two", [0.2, 0.8], id=f"d{at}") for at in range(count)))
    built = site.build(block(documents="all", idiom="heatmap"))
    page = visit(built.index, java_script_enabled=script)
    with pdfplumber.open(BytesIO(page.pdf(format="A4", margin={"left": "2cm"}))) as pdf:
        words = [
            word
            for sheet in pdf.pages
            for word in sheet.extract_words(x_tolerance=1)
            if word["x1"] <= sheet.width and word["height"] >= 4.5
        ]
    assert {str(at + 1) for at in range(count)} <= {word["text"] for word in words}
    assert page.locator(".attention-pinned").count() == 1


@pytest.mark.parametrize(
    "keys", [{}, {"scale": "log", "domain": "shared"}, {"invert": True, "domain": 0.4}]
)
def test_the_script_draws_each_encoding_and_its_legend_as_python_does(site, visit, keys):
    random = Random(len(str(keys)))
    texts = (" ".join(random.sample("abcdefg", 5)) for _ in range(6))
    site.imported(
        *(
            line(text, [random.uniform(-1, 1) ** 3 for _ in range(at % 2 + 4)], id=str(at))
            for at, text in enumerate(texts)
        )
    )
    cells = ([name, "area"] if name != "area" else name for name in ENCODINGS)
    blocks = [block(documents="all", idiom="heatmap", cell=own, **keys) for own in ("all", *cells)]
    page = visit(site.build("".join(blocks)).index)
    live, *built = page.locator("figure").all()
    for name, figure in reversed(list(zip(ENCODINGS, built, strict=True))):
        live.locator("[data-pick=cell]").select_option(label=name.replace("-", " "))
        for part in (".attention-pinned [role=img]", ".attention-legend"):
            drawn, wanted = (own.locator(part).first for own in (live, figure))
            assert drawn.evaluate(CELLS) == wanted.evaluate(CELLS)
            assert drawn.text_content().replace(" ", "") == wanted.text_content().replace(" ", "")


def test_a_column_of_values_has_one_number_of_decimals(site, visit):
    site.imported(line("a b c d", [0.25, 0.0213, 0.00096, 0.1], id="1"))
    blocks = block(documents="all", idiom="heatmap", top=4) + block(document="1", idiom="ranking")
    page = visit(site.build(blocks).index)

    def values(place):
        return sorted(filter(None, page.locator(f"{place} text[dx]").all_text_contents()))

    built = values("[data-role=current]")
    page.locator(".attention-pinned .tile").first.click(force=True)
    wanted = ["0.001", "0.021", "0.100", "0.250"]
    assert built == values("[data-role=pinned]") == values("[data-idiom=ranking]") == wanted
