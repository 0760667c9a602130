"""The table and the chart that compare models."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_attention.core.results.scores import Estimate
from mkdocs_attention.figures.estimates import Measure, Scored, estimate_table, lead_facts
from mkdocs_attention.figures.intervals import comparison_chart
from mkdocs_attention.render.html.parts import part_html
from tests.idioms.test_summaries import rows

MEASURES = [Measure("auc", "AUC"), Measure("saved", "Saved", percent=True)]
LEADS = {"auc": Estimate(0.1, 0.02, 0.18), "saved": Estimate(-0.0001, -0.1, 0.1)}
MODELS = [
    Scored("a", {"auc": Estimate(0.9, 0.85, 0.95), "saved": Estimate(0.5, 0.4, 0.6)}, {"N": "7"}),
    Scored("<b>", {"auc": Estimate(0.8, 0.7, 0.9), "saved": None}, {"N": "8"}, LEADS),
]


def drawn(part):
    return BeautifulSoup(part_html(part), "html.parser")


def test_the_table_has_each_model_and_then_each_difference():
    table = drawn(estimate_table("Model", MEASURES, MODELS)).table
    assert rows(table) == [
        ["a", "7", "0.900 0.850–0.950", "50.0% 40.0–60.0"],
        ["<b>", "8", "0.800 0.700–0.900", "none"],
        ["a − <b>", "", "+0.100 +0.020 to +0.180", "0.0% −10.0 to +10.0"],
    ]
    assert [own.text for own in table.select(".attention-strong")] == ["+0.100"]
    facts = dict(lead_facts(MODELS))
    assert facts["lead.auc"] == facts["lead.auc.<b>"] == LEADS["auc"]


@given(st.lists(st.floats(-1, 1), min_size=3, max_size=3).map(sorted))
def test_a_dot_and_its_line_stand_where_the_ticks_say(ends):
    low, value, high = ends
    chart = drawn(
        comparison_chart(MEASURES[:1], [Scored("a", {"auc": Estimate(value, low, high)})])
    )

    def across(mark, name):
        return float(mark.get(name, "0").rstrip("%")) / 100

    labels = chart.select("text.small")
    ticks = [float(tick.text.replace("−", "-")) for tick in labels]
    assert 2 <= len(ticks) <= 6
    start, length = across(labels[0], "x"), across(labels[-1], "x") - across(labels[0], "x")
    line, span = chart.select_one("rect.faded"), ticks[-1] - ticks[0]
    places = (
        across(line, "x"),
        across(chart.circle, "cx"),
        across(line, "x") + across(line, "width"),
    )
    assert all(-0.001 <= place <= 1.001 for place in places)
    read = [ticks[0] + span * (place - start) / length for place in places]
    assert read == pytest.approx(ends, abs=span / 100)
