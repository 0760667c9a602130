"""Idioms that sum up. The lexicon predicts good for a, c, d and e, and bad for b."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_attention.engine.interchange import from_record
from mkdocs_attention.idioms.position import profile
from tests.sites import block, line, strengths_of, weights_of


def tips(figure):
    return [mark["data-tip"] for mark in figure.select("[data-tip]")]


def rows(table):
    return [[cell.text for cell in row.children] for row in table.select("tbody tr")]


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def test_a_ranking_orders_occurrences_by_size(site):
    site.imported(line("good cast not good plot", [0.2, 0, -0.9, 0.5, 0.1], method="lime"))
    found = tips(site.figure(document="1", idiom="ranking", top=3))
    assert [tip.split(" · ")[0] for tip in found] == [
        "not\nweight −0.9",
        "good-2\nweight 0.5",
        "good-1\nweight 0.2",
    ]


def test_one_outlier_cannot_win_a_class_ranking(site):
    site.imported(
        line("steady spike rare", [0.3, 9.0, 99.0], id="1"),
        line("steady spike", [0.2, 0.01], id="2"),
        line("steady spike", [0.4, 0.02], id="3"),
    )
    found = tips(site.figure(documents="all", idiom="ranking", expect={"top-1.yes": ["steady"]}))
    # Each is a multiple of its document's mean: 0.2 / 0.105, and 0.02 / 0.21.
    assert [tip.split(" · ")[0] for tip in found] == [
        "steady\nmedian 1.9×",
        "spike\nmedian 0.0952×",
    ]
    assert tips(site.figure(documents="all", idiom="ranking", min_documents=1))[0].startswith(
        "rare"
    )
    assert "lower 'min_documents'" in site.error(documents="all", idiom="ranking", min_documents=4)


def test_probabilities(site):
    assert tips(site.figure(document="c", idiom="probabilities")) == ["good\n81.8%", "bad\n18.2%"]


@given(
    st.lists(st.floats(-1, 1).filter(lambda x: abs(x) > 1e-6), min_size=1, max_size=12),
    st.integers(2, 9),
)
def test_a_profile_equals_counting_equal_slices(weights, bins):
    slices = [abs(weight) for weight in weights for _ in range(bins)]
    expected = [
        sum(slices[at : at + len(weights)]) / sum(slices)
        for at in range(0, len(slices), len(weights))
    ]
    assert profile(from_record(line("a " * len(weights), weights)), bins) == pytest.approx(expected)


def test_metrics_count_only_labelled_documents_and_list_each_cell(site):
    figure = site.figure(documents="all", idiom="metrics")
    bad, good = ([cell.split(" ")[0] for cell in row] for row in rows(figure.table))
    assert bad == ["bad", "3", "1.000", "0.333", "0.500"]
    assert good == ["good", "1", "0.333", "1.000", "0.500"]
    assert "Left out: 1 document without a label" in figure.text
    assert "50%Cut short" in figure.text
    mistakes = figure.select_one("[data-when]:not([hidden])").text
    assert "Mixed feelings" in mistakes and "Long one" in mistakes and "A good film" not in mistakes
    assert "cast" not in str(figure)


def test_metrics_without_documents_come_from_the_card(site):
    assert "has no card" in site.error(idiom="metrics")
    scores, rivals = site.figure(idiom="metrics", model="demo").select("table")
    assert [row[0] for row in rows(scores)] == ["Not Relevant", "Relevant"]
    assert any("forest" in row[0] for row in rows(rivals))


def test_multi_label_metrics_are_per_label(site):
    def tagged(name, label, x, y):
        return line("text", id=name, label=label, multi_label=True, probabilities={"x": x, "y": y})

    site.imported(
        tagged("1", ["x", "y"], 0.9, 0.8),
        tagged("2", "x; y", 0.9, 0.1),
        tagged("3", ["y"], 0.6, 0.7),
    )
    x, y = (
        [cell.split(" ")[0] for cell in row]
        for row in rows(site.figure(documents="all", idiom="metrics").table)
    )
    assert x == ["x", "2", "0.667", "1.000", "0.800"]
    assert y == ["y", "3", "1.000", "0.667", "0.800"]
    assert "Prediction x 90.0%, y 80.0%" in site.figure(document="1").text


def test_chunks_cover_the_text_and_average(site):
    figure = site.figure(document="d", idiom="chunks")
    assert figure.text.count("Long one") == 1
    first, second = figure.select(".attention-text")
    assert (
        first.text + second.text
        == "Long one The plot is fine and so on and so forth until the cast turns awful"
    )
    assert tips(figure) == ["Chunk 1\ngood 62.2%\nbad 37.8%", "Chunk 2\nbad 95.3%\ngood 4.7%"]
    assert (
        f"bad {1 - (12 * sigmoid(0.5) + 5 * sigmoid(-3)) / 17:.1%} (mean of 2 chunks)"
        in figure.text
    )
    assert sum(weight for _, weight in weights_of(figure)) == pytest.approx(1, abs=1e-3)


def test_faithfulness_scores_follow_eraser(site):
    # Each bin removes at least one word, so all five remove `great`, and keep it.
    figure = site.figure(
        text="great a b c", idiom="faithfulness", method=["attention", "occlusion"]
    )
    attention, occlusion, chance = rows(figure.table)
    assert attention[1:] == occlusion[1:] == [f"{sigmoid(3) - 0.5:.3f}", "0.000"]
    assert chance[0] == "random" and float(chance[1]) < float(attention[1])


def test_methods_side_by_side_have_their_own_scales_and_evidence(site):
    figure = site.figure(document="c", method=["attention", "occlusion"])
    attention, occlusion = (dict(weights_of(text)) for text in figure.select(".attention-text"))
    assert (occlusion["great"], occlusion["dull"]) == (3, -1.5) and attention["dull"] > 0
    assert [strengths_of(text).count(1) for text in figure.select(".attention-text")] == [1, 1]
    assert rows(figure.table)[0][0] == "attention and occlusion"
    assert "Occlusion for good · log-odds · baseline: removal" in figure.text


def test_a_page_publishes_only_what_it_shows(site):
    built = site.build(
        block(documents={"secret": "SECRET-a"}) + block(documents="all", idiom="position")
    )
    everything = b"".join(built.files().values()).decode(errors="ignore")
    assert "A good film" in built.soup.text and "A dull film" not in built.soup.text
    assert not any(word in everything for word in ("SECRET", "A dull film", "awful", "2001"))


def test_a_cell_lists_its_surest_documents_wherever_they_stand(site):
    rows = "".join(f"{n},Row {n},fine,bad\n" for n in range(60))
    site.write("reviews.csv", f"id,title,text,label\n{rows}last,Worst,great,bad\n")
    listed = site.figure(documents="all", idiom="metrics").select(
        ".attention-list .attention-plain"
    )
    assert len(listed) == 50 and "Worst" in listed[0].text


@pytest.mark.parametrize("idiom", ["ranking", "heatmap"])
def test_excerpts_are_never_whole_sentences(site, idiom):
    assert "not sentences" in site.error(documents="all", idiom=idiom, unit="sentence")
