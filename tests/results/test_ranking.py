import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from mkdocs_attention.core.results import resampling
from mkdocs_attention.core.results.ranking import Ranking

MEASURES = ("auc", "average-precision", "work-saved")
tied_rows = st.lists(st.tuples(st.booleans(), st.integers(0, 6)), min_size=2, max_size=40)


def screened(generator, sought, others, gap=2.5):
    truth = np.arange(sought + others) < sought
    return truth, generator.normal(size=len(truth)) + gap * truth


@given(tied_rows, st.sampled_from([0.5, 0.8, 0.95, 1]))
def test_values_are_scikit_learns_with_ties(rows, recall):
    truth, scores = map(np.array, zip(*rows, strict=True))
    assume(0 < truth.sum() < len(truth))
    ranking = Ranking(truth, scores)
    assert ranking.value("auc") == pytest.approx(metrics.roc_auc_score(truth, scores))
    expected = metrics.average_precision_score(truth, scores)
    assert ranking.value("average-precision") == pytest.approx(expected)
    _, recalls, thresholds = metrics.roc_curve(truth, scores, drop_intermediate=False)
    unread = (scores < thresholds[recalls >= recall - 1e-9][0]).mean()
    assert ranking.value("work-saved", recall) == pytest.approx(unread - (1 - recall))


@pytest.mark.parametrize(("sought", "insights"), [(20, 0.543), (100, 0.436), (300, 0.24)])
def test_work_saved_is_within_half_a_paper_of_asreview_insights(sought, insights):
    """The values are from its version 1.6.1, whose chance reader rounds to the nearest paper."""
    ranks = np.arange(1_000)
    truth = np.isin(ranks, np.arange(sought) + np.arange(sought) ** 3 * 500 // sought**3)
    found = Ranking(truth, -ranks).value("work-saved")
    assert found == pytest.approx(insights, abs=0.5 / sought + 0.003)


def test_intervals_of_many_rows_are_scipys():
    generator = np.random.default_rng(0)
    truth, scores = screened(generator, 200, 300, gap=1.2)
    rival = scores + generator.normal(size=len(scores))

    def scipys(measure):
        def statistic(sought, others):
            return measure(np.concatenate([sought, others]).astype(int))

        samples = np.flatnonzero(truth), np.flatnonzero(~truth)
        found = stats.bootstrap(
            samples, statistic, n_resamples=400, method="basic", random_state=generator
        )
        return pytest.approx(tuple(found.confidence_interval), abs=0.01)

    def precision(rows, own=scores):
        return metrics.average_precision_score(truth[rows], own[rows])

    own = Ranking(truth, scores).average_precision()
    assert (own.low, own.high) == scipys(precision)
    lead = Ranking(truth, scores).lead(Ranking(truth, rival), "average-precision")
    assert (lead.low, lead.high) == scipys(lambda rows: precision(rows) - precision(rows, rival))


@pytest.mark.parametrize("measure", MEASURES)
def test_intervals_hold_the_true_value_with_few_rows_sought(measure, monkeypatch):
    monkeypatch.setattr(resampling, "ROUNDS", 200)
    generator = np.random.default_rng(0)
    true = Ranking(*screened(generator, 28_000, 170_000)).value(measure)
    found = [Ranking(*screened(generator, 28, 170)).estimate(measure) for _ in range(200)]
    assert np.mean([own.low <= true <= own.high for own in found]) >= 0.9


@pytest.mark.parametrize("measure", MEASURES)
def test_a_perfect_ranking_is_not_certain_and_leads_itself_by_nothing(measure):
    ranking = Ranking([True] * 10 + [False] * 90, range(100, 0, -1))
    found, lead = ranking.estimate(measure), ranking.lead(ranking, measure)
    assert found.low < found.value <= found.high
    assert (lead.low, lead.value, lead.high) == (0, 0, 0)


@pytest.mark.parametrize("measure", MEASURES)
def test_the_order_of_the_rows_changes_nothing(measure):
    truth, scores = screened(np.random.default_rng(1), 20, 80)
    forwards, backwards = Ranking(truth, scores), Ranking(truth[::-1], scores[::-1])
    assert forwards.estimate(measure) == backwards.estimate(measure)
