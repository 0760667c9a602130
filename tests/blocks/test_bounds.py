"""Bounds in claims. The lexicon model gives document `a` a probability of 0.9975."""

import pytest

from tests.sites import block, line

METRICS = {"documents": "all", "idiom": "metrics"}
TWO_METHODS = {"document": "a", "method": ["attention", "occlusion"]}


def test_a_percentage_is_a_hundredth(site):
    assert site.figure(document="a", expect={"probability": {"min": "99.7%", "max": "100 %"}})
    error = site.error(document="a", expect={"probability": {"max": "60%"}})
    assert "at most 0.6, but it is 0.9975" in error
    assert site.figure(**METRICS, expect={"accuracy": {"min": "50%", "max": "50%"}})
    query = {"confidence": {"min": "99.7%"}}
    assert site.figure(documents=query, expect={"probability": {"min": 0.997}})


@pytest.mark.parametrize(
    ("keys", "claim", "bounds", "said"),
    [
        ({}, "probability", {"max": 60}, "For a percentage, write 60%."),
        ({}, "probability.bad", {"min": 0.001, "max": 60}, "write 60%"),
        ({}, "probability", {"min": 95}, "write 95%"),
        ({}, "probability", {"max": "160%"}, "cannot be 160%"),
        ({}, "probability", {"max": 1}, "checks nothing"),
        ({}, "probability", {"min": 0}, "checks nothing"),
        ({}, "probability", {"min": 0.9, "max": 0.1}, "'min' is above its 'max'"),
        ({}, "weight.good", {"max": 20}, "write 20%"),
        ({}, "rank.good", {"min": 1}, "checks nothing"),
        ({}, "rank.good", {"max": 0}, "always at least 1"),
        ({}, "documents", {"min": 0}, "checks nothing"),
        (METRICS, "mistakes", {"max": "10%"}, "whole number"),
        (METRICS, "mistakes", {"max": 0.1}, "whole number"),
        (METRICS, "recall.good", {"max": 90}, "write 90%"),
        (METRICS, "cut-short", {"max": 5}, "write 5%"),
        (TWO_METHODS, "agreement", {"min": -1}, "checks nothing"),
    ],
)
def test_a_bound_that_settles_nothing_is_refused(site, keys, claim, bounds, said):
    assert said in site.error(**keys or {"document": "a"}, expect={claim: bounds})


def test_a_query_s_bounds_are_held_to_the_same_rules(site):
    assert "write 60%" in site.error(documents={"confidence": {"max": 60}})
    assert "above its 'max'" in site.error(documents={"year": {"min": 2010, "max": 2001}})
    years = {"year": {"min": 2002, "max": "2015-06"}}
    assert site.figure(documents=years, expect={"matched": {"min": 2, "max": 2}})


def test_bounds_at_the_edge_and_on_unbounded_values_stand(site):
    claims = {"rank.good": {"max": 1}, "weight.good": {"max": 60}, "documents": {"max": 1}}
    assert site.figure(document="a", method="occlusion", expect=claims)


def test_an_undefined_agreement_is_neither_printed_nor_passed(site):
    flat = line("one two three", [0.2, 0.2, 0.2], id="x", method="flat")
    site.imported(line("one two three", id="x"), flat)
    keys = {"document": "x", "method": ["attention", "flat"], "id": "f"}
    built = site.build(
        "`attention:f.agreement`\n\n" + block(**keys, expect={"agreement": {"max": 0.1}})
    )
    assert ["is undefined" in warning for warning in built.warnings] == [True, True]
    assert not built.soup.select(".attention-value")


def test_a_whole_number_claims_just_that_count(site):
    assert site.figure(**METRICS, expect={"mistakes": 2, "count.good.bad": 0, "documents": 4})
    assert "expected mistakes to be 1, but it is 2" in site.error(**METRICS, expect={"mistakes": 1})
    assert "a whole number, or bounds" in site.error(**METRICS, expect={"mistakes": 1.5})
    assert "bounds such as {min: 0.8}" in site.error(**METRICS, expect={"accuracy": 1})
