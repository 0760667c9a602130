import io
import re
import sys
from xml.etree.ElementTree import fromstring

import pdfplumber
import pytest
from PIL import Image

from mkdocs_attention import AttentionError, figure
from mkdocs_attention.idioms.registry import IN_TEXT
from tests.export.checks import SVG, collisions, show, texts, weighted
from tests.export.conftest import COLUMN, EVERY_IDIOM, TEXTS


@pytest.fixture
def saved(tmp_path):
    def save(drawn, format, width=COLUMN):
        drawn.save(tmp_path / f"figure.{format}", width)
        return (tmp_path / f"figure.{format}").read_bytes()

    return save


def first_page(pdf):
    (page,) = pdfplumber.open(io.BytesIO(pdf)).pages
    return page


@pytest.mark.parametrize("name", EVERY_IDIOM)
def test_every_idiom_stands_alone(draw, tab, name):
    drawing = draw(**EVERY_IDIOM[name])
    for width, points in ((COLUMN, "237.6pt"), (700, "525pt")):
        svg = drawing.export("svg", width)
        assert fromstring(svg).get("width") == points
        assert not re.search(rb"var\(|oklch|currentColor|foreignObject|class=|<style|<script", svg)
        assert collisions(show(tab, svg)) == []
    page = first_page(drawing.export("pdf", COLUMN))
    assert page.width == pytest.approx(237.6)
    drawn = "".join(texts(drawing.export("svg", COLUMN)))
    assert set("".join(char["text"] for char in page.chars)) >= set(drawn) - {" "}
    assert drawing.export("csv").count(b"\r\n") > 1


@pytest.mark.parametrize("script", TEXTS)
@pytest.mark.parametrize("width", ["2in", COLUMN, "17cm"])
def test_no_word_overlaps_or_is_clipped(saved, tab, script, width):
    explanation = weighted(TEXTS[script], probabilities={TEXTS[script][:8]: 1.0})
    svg = saved(figure(explanation, [*IN_TEXT, "hierarchy", "ranking"]), "svg", width)
    assert collisions(show(tab, svg)) == []
    words = tab.locator("[data-weight]").all_text_contents()
    assert [word.replace("\u200f", "") for word in words] == explanation.words * 6


@pytest.mark.parametrize("script", TEXTS)
def test_measured_widths_are_the_browsers(saved, tab, script):
    show(tab, saved(figure(weighted(TEXTS[script])), "svg"))
    errors = tab.eval_on_selector_all(
        "text",
        """texts => texts.map(text => {
          const promised = +text.getAttribute('textLength');
          text.removeAttribute('textLength');
          text.style.textRendering = 'geometricPrecision';
          return Math.abs(text.getComputedTextLength() - promised) / Math.max(promised, 20);
        })""",
    )
    assert max(errors) < 0.06


@pytest.mark.parametrize("script", ["latin", "arabic", "cjk"])
def test_in_the_pdf_each_highlight_holds_its_word(saved, script):
    text = TEXTS[script].replace("🙂", "")
    page = first_page(saved(figure(weighted(text)), "pdf"))
    boxes = [box for box in page.curves if box["fill"] and 11.5 < box["height"] < 12]
    top, bottom = min(box["top"] for box in boxes), max(box["bottom"] for box in boxes)
    within = (c for c in page.chars if top < c["bottom"] and c["top"] < bottom)
    letters = [c for c in within if c["text"].isalpha() and c["adv"] > 0]
    assert len(letters) > 60
    for char in letters:
        assert any(
            box["x0"] - 0.5 <= char["x0"] <= char["x1"] <= box["x1"] + 0.5
            and box["top"] < page.height - char["matrix"][5] < box["bottom"]
            for box in boxes
        ), char["text"]


def test_at_a_columns_width_the_type_is_a_papers(draw):
    for keys, word, points in (
        ({"document": "a"}, "cast", 9),
        ({"document": "a", "idiom": "ranking"}, "cast", 7.9),
    ):
        page = first_page(draw(**keys).export("pdf", "8.5cm"))
        (found,) = page.search(word)
        assert found["chars"][0]["size"] == pytest.approx(points, abs=0.1)


def test_a_png_has_300_dots_to_the_inch_and_shows_the_marks(draw):
    image = Image.open(io.BytesIO(draw(document="a").export("png", COLUMN))).convert("RGB")
    assert image.width == 990 and image.getpixel((0, 0)) == (255, 255, 255)
    colours = image.getcolors(2**24)
    assert sum(n for n, (r, _, b) in colours if r - b > 100) > 3000
    assert sum(n for n, rgb in colours if max(rgb) < 80) > 3000


def test_the_same_figure_gives_the_same_bytes(draw):
    for format in ("svg", "pdf", "png"):
        assert draw(document="b").export(format) == draw(document="b").export(format)


def test_controls_go_and_what_must_be_said_stays(draw):
    drawing = draw(
        corpus="demo", documents="all", method="occlusion", id="it", caption="Of `attention:it.id`."
    )
    first = next(drawing.subject.cases("lexicon"))
    said = " ".join(texts(drawing.export("svg")))
    assert first.notice in said and "Document 1 of 30" in said and "Occlusion for" in said
    assert "Click" not in said and "Download" not in said


def test_the_caption_is_drawn_on_request_with_its_values(draw):
    drawing = draw(document="b", id="it", caption="*Surely* `attention:it.prediction` & <3")
    *picture, small_print = texts(drawing.export("svg"))
    assert small_print.startswith("Attention · ")
    captioned = texts(drawing.export("svg", caption=True))
    assert captioned == [*picture, "Surely", "bad", "& <3", small_print]
    assert "Surely" not in texts(drawing.export("svg"))


def test_a_long_unread_rest_is_left_out(saved):
    drawn = figure(weighted("good film " + "private " * 501, spans=[(0, 4)], weights=[1.0]))
    assert b"private" not in saved(drawn, "svg") + saved(drawn, "csv")
    assert "502 words" in " ".join(texts(saved(drawn, "svg")))


def test_markup_and_control_characters_stay_text(saved):
    text = '#panic() </text> $x$ \x02 "q" \\'
    drawn = figure(weighted(text, title="<b>\x01"))
    assert "</text>" in "".join(texts(saved(drawn, "svg")))
    assert "#panic()" in first_page(saved(drawn, "pdf")).extract_text()


def test_arabic_subwords_stay_joined(saved):
    drawn = figure(weighted("فيلم", spans=[(0, 2), (2, 4)], weights=[0.2, 0.8], unit="token"))
    written = (text for text in texts(saved(drawn, "svg")) if not text.isascii())
    first, second, *_ = (text.strip("\u200f") for text in written)
    assert (first, second) == ("في\u200d", "\u200dلم")


def test_a_wide_heatmap_is_scaled_and_then_refused(draw, tab):
    drawing = draw(corpus="demo", documents="all", idiom="heatmap", top=4)
    with pytest.raises(AttentionError, match=r"under 4 pt. Give it ([\d.]+in)") as refusal:
        drawing.export("svg", COLUMN)
    svg = drawing.export("svg", re.search(r"[\d.]+in", str(refusal.value))[0])
    assert collisions(show(tab, svg)) == []
    assert {text.lstrip("×") for text in texts(svg)} >= {str(n) for n in range(1, 31)}


def test_a_missing_font_is_named(saved):
    drawn = weighted("good \U000efffd film")  # Unicode has no such character.
    with pytest.raises(AttentionError, match=r"No font .*U\+EFFFD.* fonts-noto-cjk"):
        saved(figure(drawn), "pdf")
    assert "\U000efffd" in figure(drawn, layout="fixed").html


def test_a_fixed_figure_has_no_inline_style(draw):
    for keys in EVERY_IDIOM.values():
        svg = fromstring(draw(**keys | {"layout": "fixed"}).body)
        assert svg.findall(".//text") and not any("style" in shape.attrib for shape in svg.iter())


def test_without_the_extra_svg_works_and_pdf_says_what_to_install(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert fromstring(saved(figure(weighted("good film")), "SVG")).tag == f"{SVG}svg"
    with pytest.raises(AttentionError, match=r"mkdocs-attention\[export\]"):
        saved(figure(weighted("good film")), "pdf")


@pytest.mark.parametrize("width", ["8.89cm", "88.9 mm", "3.5IN", "252pt", "21pc", "336px", 336])
def test_widths_in_every_unit(saved, width):
    assert fromstring(saved(figure(weighted("good")), "svg", width)).get("width") == "252pt"


@pytest.mark.parametrize(
    ("format", "width", "said"),
    [
        ("svg", 3.3, "such as 8.5cm, 3.3in"),
        ("svg", "50%", "must be a length"),
        ("svg", float("nan"), "must be a length"),
        ("svg", "900in", "from 1.5in to 50in"),
        ("jpg", None, "end its name in one of '.svg'"),
    ],
)
def test_bad_requests_write_nothing(saved, tmp_path, format, width, said):
    with pytest.raises(AttentionError, match=said):
        saved(figure(weighted("good")), format, width)
    assert list(tmp_path.iterdir()) == []
