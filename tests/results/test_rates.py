"""Measures of decisions and paired differences, against scikit-learn, scipy and simulation."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from mkdocs_attention.idioms.statistics import rates

CLASSES = [frozenset(name) for name in "0123"]
RATES = {
    rates.ACCURACY: metrics.accuracy_score,
    rates.MACRO_F1: lambda t, p: metrics.f1_score(t, p, average="macro"),
    rates.recall("1"): lambda t, p: metrics.recall_score(t, p, labels=[1], average="macro"),
    rates.precision("1"): lambda t, p: metrics.precision_score(t, p, labels=[1], average="macro"),
    rates.passed_over("1"): lambda t, p: np.mean(np.array(p) != 1),
}


def verdicts(truth, predicted):
    return [rates.Verdict(CLASSES[t], CLASSES[p]) for t, p in zip(truth, predicted, strict=True)]


def drawn(random, size, shares, skills):
    """Two models, with a chance of being right for each class, that err on like documents."""
    truth = random.choice(len(shares), size, p=shares)
    wrong = (truth + random.integers(1, len(shares), size)) % len(shares)
    own, common = random.random((2, size)), random.random(size)
    hardness = np.where(random.random((2, size)) < 0.7, common, own)
    return truth, *np.where(hardness < np.array(skills)[:, truth], truth, wrong)


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), max_size=30))
def test_values_are_scikit_learns_and_lie_within_their_intervals(rows):
    truth, first, second = zip(*rows, (1, 1, 1), strict=True)
    pair = verdicts(truth, first), verdicts(truth, second)
    for rate, oracle in RATES.items():
        own, lead = rates.estimate(rate, Counter(pair[0])), rates.lead(rate, *pair)
        assert own.value == pytest.approx(expected := oracle(truth, first))
        assert lead.value == pytest.approx(expected - oracle(truth, second))
        assert 0 <= own.low <= own.value + 1e-9 and own.value - 1e-9 <= own.high <= 1
        assert -1 <= lead.low < lead.high <= 1
        back = rates.lead(rate, *reversed(pair))
        assert (back.low, back.high) == pytest.approx((-lead.high, -lead.low))


@given(st.integers(0, 40), st.integers(1, 40))
def test_a_share_has_wilsons_interval(hits, misses):
    found = Counter(verdicts([1] * (hits + misses), [1] * hits + [0] * misses))
    own = rates.estimate(rates.recall("1"), found)
    expected = stats.binomtest(hits, hits + misses).proportion_ci(method="wilson")
    assert (own.low, own.high) == pytest.approx(expected, abs=1e-9)
    assert rates.estimate(rates.recall("0"), found) is None


@pytest.mark.parametrize(
    ("counts", "ends"),
    [
        ((36, 12, 2, 0), (0.0569, 0.3404)),
        ((20, 12, 2, 16), (0.0562, 0.3292)),
        ((36, 14, 0, 0), (0.1528, 0.4167)),
        ((30, 0, 0, 24), (-0.0358, 0.0358)),
        ((54, 0, 0, 0), (-0.0664, 0.0664)),
    ],
)
def test_a_paired_difference_is_that_of_newcombes_table_3(counts, ends):
    first, second = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], counts, axis=0).T
    truth = [1] * len(first)
    lead = rates.lead(rates.ACCURACY, verdicts(truth, first), verdicts(truth, second))
    assert (lead.low, lead.high) == pytest.approx(ends, abs=6e-5)


def test_a_lead_in_macro_f1_is_near_scipys_paired_bootstrap():
    random = np.random.default_rng(0)
    rows = drawn(random, 1500, [0.6, 0.25, 0.15], [[0.9, 0.6, 0.7], [0.9, 0.5, 0.6]])

    def difference(truth, *models):
        matrices = (np.bincount(3 * truth + own, minlength=9).reshape(3, 3) for own in models)
        first, second = (np.mean(2 * m.diagonal() / (m.sum(0) + m.sum(1))) for m in matrices)
        return first - second

    resampled = stats.bootstrap(rows, difference, paired=True, n_resamples=2000, random_state=0)
    lead = rates.lead(rates.MACRO_F1, *(verdicts(rows[0], own) for own in rows[1:]))
    assert (lead.low, lead.high) == pytest.approx(resampled.confidence_interval, abs=0.003)


@pytest.mark.parametrize(
    ("size", "shares", "skills"),
    [
        (100, [0.95, 0.05], [[0.6, 0.95], [0.7, 0.9]]),
        (300, [0.86, 0.14], [[0.6, 0.97], [0.8, 0.9]]),
        (150, [0.6, 0.25, 0.15], [[0.9, 0.6, 0.7], [0.9, 0.55, 0.7]]),
    ],
)
def test_intervals_cover_the_truth_with_few_positives_too(size, shares, skills):
    random = np.random.default_rng(1)

    def estimates(count):
        truth, *models = drawn(random, count, shares, skills)
        pair = [verdicts(truth, own) for own in models]
        return [
            own
            for rate in RATES
            for own in (rates.estimate(rate, Counter(pair[0])), rates.lead(rate, *pair))
        ]

    truths, trials = estimates(50_000), [estimates(size) for _ in range(300)]
    for truth, *found in zip(truths, *trials, strict=True):
        assert np.mean([own.low <= truth.value <= own.high for own in found if own]) > 0.91
