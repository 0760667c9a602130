"""The stops, the curve and the axis, against counting by hand and scikit-learn."""

import math
import random
from decimal import Decimal
from itertools import pairwise

import numpy as np
import pytest
from sklearn import metrics

from mkdocs_attention.idioms.threshold.charts import MOST_SEGMENTS, simplified
from mkdocs_attention.idioms.threshold.score_axis import ScoreAxis
from tests.threshold.support import sweep_of

KINDS = {
    "spread": lambda z: 1 / (1 + math.exp(-z)),
    "tied": lambda z: round(1 / (1 + math.exp(-z)), 1),
    "saturated": lambda z: 1 / (1 + math.exp(-25 * z)),
    "near zero": lambda z: math.exp(z - 18),
    "near one": lambda z: 1 - math.exp(-z - 18),
    "narrow": lambda z: 0.5 + z / 1000,
    "votes": lambda z: float(z > 0),
    "constant": lambda z: 0.5,
}


def sample(kind, count, seed=0):
    chance = random.Random(seed)
    truth = [at % 7 == 0 for at in range(count)]
    return truth, [KINDS[kind](chance.gauss(2 * own - 1, 1.2)) for own in truth]


def typed(text):
    """The number that a reader would copy."""
    if "⁻" not in text:
        return float(Decimal(text[:-1]) / 100)
    digits, _, power = text.rpartition("10⁻")
    return float(
        f"{digits[:-1] or 1}e-{power.translate(str.maketrans('⁰¹²³⁴⁵⁶⁷⁸⁹', '0123456789'))}"
    )


@pytest.mark.parametrize("count", [2, 60, 4000])
@pytest.mark.parametrize("kind", KINDS)
def test_the_threshold_that_is_shown_gives_the_counts_that_are_shown(kind, count):
    truth, scores = map(np.array, sample(kind, count))
    sweep = sweep_of(truth.tolist(), scores.tolist())
    for stop in sweep.stops:
        read = scores > 0.5 if stop is sweep.own else scores >= typed(stop.text)
        assert (stop.read, stop.found) == (read.sum(), (read & truth).sum())
    reads = [stop.read for stop in sweep.stops]
    assert reads == sorted(set(reads), reverse=True) and reads[0] == count and len(reads) < 700
    assert sweep.hindsight[0] in reads
    if count < 600:
        assert {(scores >= score).sum() for score in scores} <= set(reads)


@pytest.mark.parametrize("kind", KINDS)
def test_the_curve_is_the_roc_curve_in_counts(kind):
    truth, scores = sample(kind, 200)
    alarms, recalls, _ = metrics.roc_curve(truth, scores, drop_intermediate=False)
    found, passed = np.rint(recalls * sum(truth)), np.rint(alarms * (200 - sum(truth)))
    assert sweep_of(truth, scores).curve == list(zip(found + passed, found, strict=True))


@pytest.mark.parametrize("count", [60, 4000])
def test_the_drawn_curve_is_short_and_within_a_pixel_or_two(count):
    sweep = sweep_of(*sample("spread", count))
    points = [(read / count, found / sweep.sought) for read, found in sweep.curve]
    corners = simplified(points)
    xs, ys = np.array(points).T
    # Measured across the diagonal, along which the curve always rises.
    drawn = np.interp(xs + ys, [x + y for x, y in corners], [y - x for x, y in corners])
    assert len(corners) <= MOST_SEGMENTS + 1 and abs(drawn - (ys - xs)).max() < 0.006


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("votes", "constant")])
def test_crowded_scores_are_spread_over_the_axis_and_its_ticks_keep_apart(kind):
    _, scores = sample(kind, 500)
    axis = ScoreAxis.around(scores, None)
    assert len(set(map(axis.bin, scores))) >= 10
    places = [place for place, _ in axis.ticks()]
    assert len(places) >= 2 and all(b - a > 0.08 for a, b in pairwise(places))
