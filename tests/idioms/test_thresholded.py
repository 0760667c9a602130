"""A model that predicts from a threshold must read sensibly in every figure and sentence."""

import random

import pytest

from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.figures.thresholds import beside_threshold, threshold_text
from mkdocs_attention.figures.verdicts import with_probability
from mkdocs_attention.idioms.statistics.sought import sought_class
from tests.sites import block


@pytest.fixture
def cautious(site):
    site.settings["models"]["lexicon"] |= {"threshold": 0.1, "positive": "good"}
    return site


def printed(site, names, **keys):
    built = site.build(
        " | ".join(f"`attention:x.{n}`" for n in names) + "\n\n" + block(id="x", **keys)
    )
    assert built.warnings == []
    return built.soup.p.text.split(" | ")


def test_a_verdict_gives_its_grounds(site):
    assert printed(site, ["verdict"], text="good") == ["good (88.1%)"]
    site.settings["models"]["lexicon"] |= {"threshold": 0.1, "positive": "good"}
    assert printed(site, ["verdict"], text="dull") == ["good (18.2%, over the threshold of 10.0%)"]
    assert printed(site, ["verdict"], text="awful") == [
        "bad (4.7% for good, under the threshold of 10.0%)"
    ]


@pytest.mark.parametrize(
    ("threshold", "text"),
    [(0.5, "50.0%"), (0.1024, "10.2%"), (0.01, "1.0%"), (3.1e-5, "0.0031%"), (0.9995, "99.950%")],
)
def test_a_threshold_keeps_its_digits_near_either_end(threshold, text):
    assert threshold_text(threshold) == text


def test_a_probability_is_never_printed_on_the_wrong_side_of_its_threshold():
    chance = random.Random(0)
    for _ in range(2000):
        small = 10 ** chance.uniform(-9, -0.3)
        threshold = chance.choice([small, 1 - small])
        own = min(
            max(threshold + chance.uniform(-1, 1) * small * 10 ** chance.uniform(-4, 1), 0), 1
        )
        shown, limit = (float(text.strip("<>%")) for text in beside_threshold(own, threshold))
        assert 0 < shown < 100 and (shown > limit) == (own > threshold) and shown != limit


@pytest.mark.parametrize("name", ["1", "LABEL_1", "5+", "10%"])
def test_a_class_that_ends_like_a_number_is_kept_from_its_probability(name):
    assert with_probability(name, 0.955) == f"{name} (95.5%)"


@pytest.mark.parametrize(
    ("positive", "support", "sought"),
    [
        ("a", {"a": 9, "b": 1}, "a"),
        (None, {"Relevant": 9, "Not Relevant": 1}, "Relevant"),
        (None, {"0": 1, "1": 9}, "1"),
        (None, {"keep": 1, "drop": 9}, "keep"),
        (None, {"a": 5, "b": 0, "c": 2}, "c"),
    ],
)
def test_the_class_that_is_sought_by_default(positive, support, sought):
    assert sought_class(ModelInfo(list(support), positive=positive), support)[0] == sought


def test_a_prediction_under_one_half_is_printed_with_its_reason(cautious):
    names = ["probability", "probability.good", "threshold"]
    claims = {"probability": {"max": 0.2}, "threshold": {"max": 0.1}}
    found = printed(cautious, names, text="dull", expect=claims)
    assert found == ["18.2% (good needs 10.0%)", "18.2%", "10.0%"]


def test_chunks_give_no_second_verdict(cautious):
    figure = cautious.figure(text="dull " + "so " * 12 + "awful", idiom="chunks")
    assert [option.text for option in figure.select("option")] == [
        "1 of 2 · 18.2% for good, over the threshold",
        "2 of 2 · 4.7% for good, under the threshold",
    ]
    assert "threshold 10.0%" in figure.select_one(".attention-legend").text
    assert "bad" not in figure.text


def test_the_map_opens_on_a_miss_and_names_it(site):
    site.settings["models"] = {"m": {"source": "demo", "threshold": 1e-9, "positive": "Relevant"}}
    keys = {"corpus": "demo", "documents": "all", "idiom": "projection"}
    figure = site.figure(**keys)
    assert "false alarm (" in figure.select_one(".attention-legend").text
    assert not figure.select(".frame") and "× missed" not in figure.text
    site.settings["models"]["m"]["threshold"] = 0.5
    figure = site.figure(**keys)
    header = figure.select_one("[data-when]:not([hidden]) .attention-header")
    misses = sum(own.text == "× missed" for own in figure.select(".attention-wrong"))
    assert "× missed" in header.text and f"missed ({misses})" in figure.text
    assert len(figure.select(".attention-picture .frame")) == misses
    assert "missed" in [label.text for label in figure.select("svg text")]
