import gzip
import json
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mkdocs_attention
from mkdocs_attention.engine.interchange import from_record
from mkdocs_attention.figures.scale import CURVES, Scale
from mkdocs_attention.idioms.registry import IN_TEXT
from mkdocs_attention.models.sources import DEMO_FOLDER
from mkdocs_attention.site.assets import asset_text
from tests.sites import line, parse, strengths_of, weights_of

HOSTILE = '<s> a<b>c &amp; <br /> </script> *x* {{y}} "q" \x02wzxhzdk:0\x03 </figure>'


def drawn(record, idiom="background", **keys):
    return parse(mkdocs_attention.figure(from_record(record), idiom, **keys).html).figure


def sizes(figure):
    """Of the words' shapes, in `em`."""
    return [float(svg["width"].removesuffix("em")) for svg in figure.select("[data-weight] > svg")]


def test_a_figure_shows_the_models_weights_and_verdict(site):
    figure = site.figure(document="c", idiom="bar")
    text = figure.select_one(".attention-text")
    assert figure["data-idiom"] == "bar"
    assert text.text == "Mixed feelings The cast is great but the plot is dull"
    assert dict(weights_of(text))["great"] == pytest.approx(4 / 15.5, rel=1e-3)
    header = figure.select_one(".attention-header").get_text(" ", strip=True)
    assert header == "Prediction good 81.8% × wrong Ground truth bad Reason boring"


@pytest.mark.parametrize("idiom", [*IN_TEXT, "hierarchy"])
@pytest.mark.parametrize("layout", ["flow", "columns"])
def test_hostile_text_stays_text(site, idiom, layout):
    chances = {HOSTILE: 0.9, "other": 0.1}
    record = line(
        f"{HOSTILE} body", id=HOSTILE, title=HOSTILE, label=HOSTILE, probabilities=chances
    )
    figure = site.imported(record, line("more", id="2")).figure(
        documents="all", idiom=idiom, layout=layout
    )
    assert figure.select_one(".attention-text").text == f"{HOSTILE} body"
    assert HOSTILE in figure.select_one(".attention-header").text
    ranked = site.figure(documents="all", idiom=[idiom, "probabilities"], layout=layout)
    assert ranked.select_one(".attention-title").text == HOSTILE
    assert not figure.select("s, b, script, em")


@given(
    st.text(st.characters(exclude_characters="\0\r", exclude_categories=["Cs"]), max_size=30),
    st.sampled_from([*IN_TEXT, "hierarchy"]),
    st.sampled_from(["flow", "columns"]),
    st.integers(1, 4),
)
def test_the_text_content_is_the_text(text, idiom, layout, read):
    text = f"({text} word {text}"
    record = line(text)
    record |= {"spans": record["spans"][:read], "weights": record["weights"][:read]}
    figure = drawn(record, idiom, layout=layout)
    assert figure.select_one(".attention-text").text == text
    words = [word.text for word in figure.select("[data-weight]")]
    assert words == [text[start:end] for start, end in record["spans"]]


def test_a_circles_area_is_proportional():
    diameters = sizes(drawn(line("a b c", [0.1, 0.4, 0.9]), "circle"))
    assert [(d / diameters[2]) ** 2 for d in diameters] == pytest.approx(
        [1 / 9, 4 / 9, 1], abs=0.005
    )


@pytest.mark.parametrize(("word", "full"), [("seven77", 7), ("antidisestablishment", 12)])
def test_a_full_bar_is_the_longest_word_up_to_twelve(word, full):
    characters = [2 * em for em in sizes(drawn(line(f"a {word}", [0.8, 0.2]), "bar"))]
    assert characters == pytest.approx([full, full / 4], abs=0.011)


@pytest.mark.parametrize(
    ("scale", "expected"),
    [("linear", 0.25), ("sqrt", 0.5), ("quadratic", 0.06), ("log", 0.71), ("exponential", 0.02)],
)
def test_scales_change_the_marks_and_never_the_data(scale, expected):
    record = line("a b c", [0, 0.1, 0.4])
    assert strengths_of(drawn(record, scale=scale)) == [0, expected, 1]
    inverted = drawn(record, scale=scale, invert=True)
    assert strengths_of(inverted) == pytest.approx([1, 1 - expected, 0])
    assert weights_of(inverted) == [("a", 0), ("b", 0.1), ("c", 0.4)]


@given(st.sampled_from(list(CURVES)), st.floats(1e-9, 1e9), st.floats(0, 1), st.floats(0, 1))
def test_scales_rise_and_are_symmetric(curve, top, first, second):
    scale, (low, high) = Scale(top, True, curve), sorted([first * top, second * top])
    assert 0 <= scale(low) <= scale(high) + 1e-12 <= 1 + 1e-9
    assert scale(-high) == scale(high)
    assert -scale.samples()[0] == scale.samples()[-1] == pytest.approx(0.8 * top, rel=0.26)


@pytest.mark.parametrize(
    ("domain", "expected"),
    [("", [1, 1]), ("shared", [1, 0.25]), ("document", [1, 1]), (0.4, [1, 0.5])],
)
def test_domains(site, domain, expected):
    site.imported(line("a", [0.8], id="1"), line("b", [0.2], id="2"))
    figure = site.figure(documents="all", **({"domain": domain} if domain else {}))
    assert strengths_of(figure) == expected
    assert ("≥ 0.4" in figure.text) == (domain == 0.4)
    assert ("scaled to this document" in figure.text) == (expected == [1, 1])


@pytest.mark.parametrize("idiom", [*IN_TEXT, "hierarchy", "ranking", "heatmap", "position"])
@pytest.mark.parametrize("weights", [[1.0], [0.5, 0.5], [0, 0], [1e-300, -1e-320], [1e29, -1e29]])
def test_degenerate_weights_give_a_sound_figure(idiom, weights):
    body = drawn(line("alpha beta", weights), idiom).select_one(".attention-body")
    if idiom == "position":
        assert body.select("[data-tip] rect")
    else:
        assert any(mark.text == "alpha" for mark in body.select("[data-weight], text"))
    assert not re.search(r"(?<![a-z])(nan|inf)(?![a-z])", str(body), re.IGNORECASE)


def test_nan_is_a_located_error(site):
    error = site.imported(line("a", [1]), line("a b", [1, math.nan])).error(document="1")
    assert "given.jsonl:2: weight 2 is nan" in error


def test_unread_words_are_marked_and_have_no_weight(site):
    figure = site.figure(document="d")
    assert figure.select_one(".attention-unread").text == " until the cast turns awful"
    assert len(weights_of(figure)) == 12
    assert "did not read the 5 words" in figure.text


def test_many_unread_words_give_way_to_their_count():
    assert drawn(line("read " + "rest " * 500, [1])).text.count("rest") == 500
    figure = drawn(line("read " + "rest " * 501, [1]))
    assert "rest" not in str(figure) and "501 words" in figure.text


def test_a_mostly_unknown_text_says_so():
    figure = mkdocs_attention.figure(mkdocs_attention.explain("demo", "zzqx vvkw qqpl patients"))
    assert "75% of this text is unknown" in parse(figure.html).select_one(".attention-warning").text


def test_a_sentence_weighs_the_sum_of_its_words():
    figure = drawn(line("One two. Three four.", [0.1, 0.2, 0.3, 0.4]), "hierarchy")
    tips = [mark["data-tip"] for mark in figure.select("[data-tip]")]
    assert tips == ["Sentence 1\nweight 0.3", "Sentence 2\nweight 0.7"]


def test_sentences_as_units(site):
    site.imported(line("One two. Three.", [0.1, 0.2, 0.7]))
    assert weights_of(site.figure(document="1", unit="sentence")) == [
        ("One two.", 0.1 + 0.2),
        ("Three", 0.7),
    ]


def test_a_pairs_boundary_is_drawn(site):
    text = site.figure(text="A good start", text_pair="a dull end").select_one(".attention-text")
    assert text.text == "A good start a dull end"
    assert text.select_one(".attention-pair").find_next_sibling("span").text == "a"


@pytest.mark.parametrize("idiom", IN_TEXT)
def test_a_figure_of_150_words_is_light(idiom):
    specimens = (DEMO_FOLDER.parents[1] / "mkdocs_attention/demo/specimens.jsonl").read_text()
    texts = [json.loads(row)["abstract"] * 2 for row in specimens.splitlines()]
    for found in mkdocs_attention.explain("demo", texts):
        explanation = mkdocs_attention.explain("demo", found.text[: found.spans[-1][1]])
        html = mkdocs_attention.figure(explanation, idiom).html.encode()
        assert len(explanation.spans) == 150
        assert len(html) <= 22_000 and len(gzip.compress(html)) <= 3_500


def test_the_script_is_light():
    assert len(gzip.compress(asset_text("attention.js").encode())) <= 6_000
