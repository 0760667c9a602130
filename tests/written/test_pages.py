"""The figures of an output, in a browser."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from mkdocs_attention import figure
from mkdocs_attention.figures.scale import CURVES
from mkdocs_attention.idioms.registry import IN_TEXT
from mkdocs_attention.render.html.parts import part_html
from mkdocs_attention.render.paper import on_paper
from tests.pages.checks import records, saved, serious_findings, sideways_scroll, tip
from tests.sites import parse, strengths_of, weights_of
from tests.written.support import prose, traced

WORDS = "[data-output] [data-tip]"
FOUND = traced()
NUMBERS = ("weight", "probability")


@pytest.fixture
def show(visit, tmp_path):
    def shown(drawn, **options):
        drawn.save(tmp_path / "figure.html")
        return visit(tmp_path / "figure.html", **options)

    return shown


def weights(page, scope="figure"):
    marks = page.locator(f"{scope} [data-weight]")
    return marks.evaluate_all("words => words.map(word => +word.dataset.weight)")


def of_word(found, at):
    own = found.output_words[at]
    return pytest.approx([*own.weights, *own.output_weights[:at]], rel=0.005)


def to_digits(row):
    near = {name: row[name] and pytest.approx(row[name], rel=0.005) for name in NUMBERS}
    return row | near


def whole(found):
    return pytest.approx(found.weights)


def test_pointing_lights_pinning_keeps_and_escape_lets_go(show):
    page = show(figure(FOUND))
    words, first = page.locator(WORDS), page.locator("[data-weight]").first
    words.nth(4).hover()
    assert weights(page) == of_word(FOUND, 4)
    assert tip(page) == f"Warsaw\nprobability {FOUND.output_words[4].probability:.1%}"
    assert "“Warsaw”" in page.text_content(".attention-legend")
    first.hover()
    assert weights(page) == whole(FOUND)
    assert f"weight {FOUND.weights[0]:.3g}".replace("-", "−") in tip(page)
    assert "the whole output" in page.text_content(".attention-legend")

    words.nth(4).click()
    first.hover()
    own = FOUND.output_words[4]
    assert f"weight {own.weights[0]:.3g}".replace("-", "−") in tip(page) and "of 15" in tip(page)
    words.nth(1).hover()
    assert weights(page) == of_word(FOUND, 4)
    assert f"weight {own.output_weights[1]:.3g}".replace("-", "−") in tip(page)
    page.keyboard.press("Escape")
    assert weights(page) == whole(FOUND)
    assert page.input_value("[data-pick=word]") == "the whole output"


def test_the_view_stays_between_words_and_goes_when_the_pointer_leaves(show):
    page = show(figure(FOUND))
    page.locator(WORDS).last.hover()
    box = page.locator("[data-output]").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, box["y"] + 20)
    assert weights(page) == of_word(FOUND, 6)
    page.mouse.move(2, 2)
    assert weights(page) == whole(FOUND)


def test_the_keyboard_and_the_picker_do_the_same(show):
    page = show(figure(FOUND))
    for key in ("Tab", "End", "ArrowLeft"):
        page.keyboard.press(key)
    assert weights(page) == of_word(FOUND, 5)
    for key in ("Enter", "Home"):
        page.keyboard.press(key)
    assert weights(page) == of_word(FOUND, 5)
    page.select_option("[data-pick=word]", "Poland")
    assert weights(page) == of_word(FOUND, 6)
    own = FOUND.output_words[6]
    heaviest = max([*own.weights, *own.output_weights], key=abs)
    assert f"{abs(heaviest):.3g}" in page.text_content(".attention-readout[role=status]")


def test_on_a_phone_a_tap_pins_and_another_lets_go(show):
    found = traced(output=f"{prose(20)}\n{'x' * 300} end")
    page = show(figure(found, "all"), width=360, has_touch=True)
    word, scope = page.locator(WORDS).nth(3), ".attention-written >> nth=0 >>"
    word.tap()
    assert weights(page, scope) == of_word(found, 3)
    assert sideways_scroll(page) <= 0 and serious_findings(page) == []
    word.tap()
    assert weights(page, scope) == whole(found)


@pytest.mark.parametrize(
    ("idiom", "curve", "keys"),
    list(
        zip(
            IN_TEXT,
            CURVES,
            [{}, {"invert": True}, {"domain": "document"}, {"domain": 0.5}, {"domain": "shared"}],
            strict=True,
        )
    ),
)
def test_the_script_draws_what_python_does_and_no_word_moves(show, idiom, curve, keys):
    found = traced(prose(40), prose(25, 1), draw=lambda own: own.gauss(0, 1) * own.random())
    drawn = figure(found, idiom, scale=curve, **keys)
    page = show(drawn, width=420)
    places = """() => [...document.querySelectorAll('rt')].map(own => own.getBoundingClientRect())
      .flatMap(box => [box.x + scrollX, box.y + scrollY])"""
    at_rest = page.evaluate(places)
    for at in (20, 3, 0):
        page.select_option("[data-pick=word]", index=at)
        picks = {"word": str(at or "whole")}
        ours, theirs = parse(page.content()), parse(part_html(on_paper(drawn._drawing.part, picks)))
        assert weights_of(ours) == weights_of(theirs)
        assert strengths_of(ours) == strengths_of(theirs)
        assert ours.select_one(".attention-legend") == theirs.select_one(".attention-legend")
        assert len(ours.select("[data-weight] svg")) == len(theirs.select("[data-weight] svg"))
        assert page.evaluate(places) == pytest.approx(at_rest, abs=1)


def test_the_word_before_does_not_blank_the_input(show):
    found = traced("one two", "three four", signed=False)
    last = replace(found.output_words[1], weights=[2.0, 1.0], output_weights=[8.0, 0.0])
    page = show(figure(replace(found, output_words=[found.output_words[0], last])))
    page.locator(WORDS).last.hover()
    assert strengths_of(parse(page.content())) == [1, 0.5, 1]
    assert "≥ 2" in page.text_content(".attention-legend")


def test_panels_side_by_side_follow_as_far_as_their_outputs_agree(show):
    other = traced(output="She was born at home", seed=1, model="other")
    page = show(figure([replace(FOUND, model="ours"), other]))
    left, right = (f".attention-row > :nth-child({number})" for number in (1, 2))
    page.locator(WORDS).nth(2).click()
    assert (weights(page, left), weights(page, right)) == (of_word(FOUND, 2), of_word(other, 2))
    page.locator("[data-weight]").first.hover()
    assert f"other: {other.output_words[2].weights[0]:.3g}".replace("-", "−") in tip(page)
    page.locator(WORDS).nth(4).click()
    assert (weights(page, left), weights(page, right)) == (of_word(FOUND, 4), whole(other))
    page.locator("[data-weight]").first.hover()
    assert "other" not in tip(page)


def test_a_long_text_is_painted_to_its_ends(show):
    found = traced(prose(700), prose(4))
    page = show(figure(found))
    page.locator(WORDS).nth(1).hover()
    page.locator(WORDS).last.hover()
    first = f"{found.output_words[3].weights[0]:.3g}"
    page.wait_for_selector(f"[data-weight='{first}']:first-child", state="attached")
    assert weights(page) == of_word(found, 3)


@pytest.mark.parametrize("layout", ["flow", "fixed"])
@pytest.mark.parametrize("idiom", ["background", "matrix"])
def test_the_readers_csv_is_the_exported_one_to_three_digits(show, idiom, layout, tmp_path):
    def any_size(own):
        return (
            own.choice([0, 1, 1, -1])
            * own.choice([1, 9.996, own.random()])
            * 10 ** own.randint(-3, 1)
        )

    first = traced(output='<b> "x", =y\n', spans=[(0, 3), (4, 8), (9, 11), (11, 12)], id="a")
    drawn = figure(
        [first, traced(prose(30), prose(9), draw=any_size, id="b")], idiom, layout=layout
    )
    drawn.save(tmp_path / "all.csv")
    exported, page = records((tmp_path / "all.csv").read_bytes()), show(drawn)
    for index, id in enumerate("ab" if layout == "flow" else "a"):
        if index:
            page.select_option("[data-pick=document]", index=index)
        found = records(saved(page, "figure", "csv").path().read_bytes())
        assert found == [to_digits(row) for row in exported if row["document"] == id]


def test_the_readers_picture_is_of_the_pinned_word(show):
    page = show(figure(FOUND, "font-size"))
    page.locator(WORDS).nth(4).click()
    file = saved(page, "figure", "svg")
    soup = parse(file.path().read_text())
    assert [weight for _, weight in weights_of(soup)] == of_word(FOUND, 4)
    assert "word-warsaw" in file.suggested_filename
    assert f"{FOUND.output_words[0].probability:.0%}" in soup.text


@pytest.mark.parametrize("idiom", ["background", "font-size", "circle"])
def test_mixed_directions_keep_their_order(show, idiom):
    page = show(figure(traced("هذا فيلم", "فيلم New York 1891 رائع جدا"), idiom))
    words = page.locator(WORDS).all()
    order = sorted(words, key=lambda word: word.bounding_box()["x"])
    assert [word.text_content() for word in order] == ["جدا", "رائع", "New", "York", "1891", "فيلم"]


def test_line_ends_break_the_output_whether_or_not_they_are_words(show):
    found = traced("这部电影", "很好\n是\n的", spans=[(0, 2), (2, 3), (3, 4), (5, 6)])
    page = show(figure(found))
    first, end, second, third = (word.bounding_box()["y"] for word in page.locator(WORDS).all())
    assert first == pytest.approx(end, abs=4) and first + 20 < second < third - 20
    page.locator(WORDS).nth(1).hover()
    assert tip(page).startswith("↵")


def test_without_a_script_the_words_and_probabilities_show_and_no_control_does(show):
    page = show(figure(FOUND), java_script_enabled=False)
    assert all(own.is_visible() for own in page.locator("rt").all())
    assert page.locator("rt").count() == 7
    assert not page.is_visible("select") and not page.is_visible(".attention-readout")


def test_a_notebook_has_the_live_figure(visit, tmp_path):
    path = tmp_path / "notebook.html"
    path.write_text("<meta charset=utf-8>" + figure(FOUND)._repr_html_() * 2)
    page = visit(path)
    page.locator(WORDS).last.hover()
    assert weights(page, "figure >> nth=1 >>") == of_word(FOUND, 6)
    assert weights(page, "figure >> nth=0 >>") == whole(FOUND)


def test_the_arrow_keys_move_through_the_matrix(show):
    page = show(figure(FOUND, "matrix"), width=360)
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    own = FOUND.output_words[2]
    assert tip(page).replace("−", "-") == (
        f"“born” · probability {own.probability:.1%}\n"
        f"“Curie” in the input: weight {own.weights[1]:.3g}"
    )
    page.keyboard.press("End")
    assert "not yet written" in tip(page)
    assert sideways_scroll(page) <= 0 and serious_findings(page) == []


@pytest.mark.parametrize("inputs", [5, 400], ids=["shapes", "pixels"])
def test_a_cell_has_the_colour_of_its_sign(show, inputs):
    found = traced(prose(inputs), prose(8), draw=lambda own: own.choice([-1.0, 1.0]))
    page = show(figure(found, "matrix"))
    body, pitch = page.locator(".attention-pinned svg").nth(1), 20 if inputs == 5 else 14
    pitch *= body.evaluate("own => own.getBoundingClientRect().width / own.viewBox.baseVal.width")
    box = body.bounding_box() | {"width": 5 * pitch}
    picture = Image.open(BytesIO(page.screenshot(clip=box))).convert("RGB")
    for row, own in enumerate(found.output_words):
        cells = (picture.getpixel((at * pitch + 7, row * pitch + 7)) for at in range(5))
        assert [1 if red > blue else -1 for red, _, blue in cells] == own.weights[:5]


def test_other_browsers_set_probabilities_under_their_words(other_browser, tmp_path):
    figure(FOUND, "all").save(tmp_path / "figure.html")
    offsets = other_browser.goto(tmp_path / "figure.html").evaluate(
        """() => [...document.querySelectorAll('ruby')].map(ruby => {
          ruby.firstChild.click();
          const [word, chance] = [...ruby.children].map(own => own.getBoundingClientRect());
          return [chance.left + chance.right - word.left - word.right, chance.bottom - word.bottom,
            ruby.closest('.attention-written').querySelectorAll('[data-weight]').length];
        })"""
    )
    assert all(abs(across) < 12 and down > 6 for across, down, _ in offsets)
    assert [count for *_, count in offsets] == [*range(11, 18)] * 5


def test_a_long_inputs_tip_gets_its_rank_once_the_text_is_painted(show):
    found = traced(prose(250), prose(4))
    page = show(figure(found))
    page.locator(WORDS).last.hover()
    page.wait_for_timeout(200)
    page.locator("[data-weight]").nth(240).hover()
    assert f"weight {found.weights[240]:.3g}".replace("-", "−") in tip(page)
    page.wait_for_function("document.querySelector('.attention-tip').textContent.includes('rank')")
    assert tip(page).endswith(f"rank {found.order.index(240) + 1} of 250")


def ink(picture):
    """How many pixels are orange, and how many blue."""
    red, _, blue = np.asarray(Image.open(BytesIO(picture)).convert("RGB"), int).transpose(2, 0, 1)
    return [int((side > 100).sum()) for side in (red - blue, blue - red)]


@pytest.mark.parametrize("idiom", ["bar", "circle"])
def test_other_browsers_paint_the_shapes_that_a_download_has(other_browser, tmp_path, idiom):
    figure(traced("Marie (Curie) was born, هذا فيلم there"), idiom).save(tmp_path / "figure.html")
    page = other_browser.goto(tmp_path / "figure.html")

    def after(script):
        frames = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        page.evaluate(f"() => {{ {script}; return {frames}; }}")
        return ink(page.screenshot())

    painted = after("mkdocsAttention.attention.setPicker(document.querySelector('select'), 4)")
    shapes = after("document.querySelector('figure').classList.add('attention-tracing')")
    assert min(painted) > 300 and painted == pytest.approx(shapes, rel=0.15)
