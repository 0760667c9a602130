"""LIME and SHAP beside their libraries, their definitions, and games whose values are known."""

from itertools import permutations

import numpy as np
import pytest
import shap
from hypothesis import given, settings
from hypothesis import strategies as st
from lime.lime_text import LimeTextExplainer
from pytest import approx

from mkdocs_attention import explain
from mkdocs_attention.analyses.methods.lime import LIME
from mkdocs_attention.analyses.methods.shap import SHAPLEY
from mkdocs_attention.analyses.sampling import proxy, running, settling
from mkdocs_attention.analyses.sampling.subsets import Subsets
from mkdocs_attention.core.text.passage import Passage
from tests.methods.exact import lime_weights, shapley
from tests.methods.support import TEXT, logit, predict, run, scored, tiny

SAMPLED = ["lime", "shap"]
EXACT = {"lime": lambda *game: lime_weights(*game)[0], "shap": shapley}
NUMBERS = " ".join(map(str, range(1, 31)))
ABSTRACT = (
    "Forced swimming in mice: we gave forty male mice saline or ketamine for two weeks, and "
    "compared their immobility with that of controls. Then we randomised ninety adult patients "
    "with major depression to the drug or a placebo in a blinded trial. The treated group "
    "improved more at six weeks, though adverse events were common and the review of earlier "
    "studies in rats found no such effect."
)


def interacting(found):
    return 0.1 * sum(map(int, found)) ** 0.7 + 2 * ({"3", "7"} <= {*found}) - ("5" in found)


def counting(count):
    return " ".join(map(str, range(count)))


def playing(game):
    """A model whose words are their own places. `game` takes a set of them."""
    return scored(lambda found: game({*map(int, found)}))


def r(first, second):
    return np.corrcoef(first, second)[0, 1]


def attending(count, seed):
    """A mean of the words' values under attention, a few phrases, and a score that saturates."""
    random = np.random.default_rng(seed)
    values, heeds = random.normal(0, 3, count), np.exp(random.normal(0, 1, count))
    phrases = {(at, at + 1): random.normal() for at in random.integers(0, count - 1, 4).tolist()}

    def game(kept):
        at = list(kept)
        mean = values[at] @ heeds[at] / (heeds[at].sum() + 0.5)
        return 5 * np.tanh((mean + sum(v for own, v in phrases.items() if {*own} <= {*at})) / 4)

    return game


def phrases(count, random):
    """A phrase's value is shared evenly among its words."""
    own = [({*random.choice(count, 3).tolist()}, random.normal() / 3) for _ in range(count)]
    values = [sum(v / len(words) for words, v in own if at in words) for at in range(count)]
    return lambda kept: sum(value for words, value in own if words <= kept), values


def strongest(count, random):
    """The airport game: each rise is shared among the words that reach it."""
    heights = np.sort(random.exponential(1, count))
    values = np.cumsum(np.diff(heights, prepend=0) / np.arange(count, 0, -1))
    return lambda kept: heights[max(kept)] if kept else 0, values


def rare(count, random):
    """Only copies that are nearly whole show anything."""
    words = {*random.choice(count, 6, replace=False).tolist()}
    return lambda kept: 3 * (words <= kept), [0.5 * (at in words) for at in range(count)]


def test_lime_agrees_with_its_authors_library():
    def score(texts):
        return np.array([[interacting(text.replace("UNKWORDZ", "").split())] for text in texts])

    theirs = LimeTextExplainer(bow=False, random_state=0).explain_instance(
        NUMBERS, score, labels=[0], num_features=30, num_samples=4000
    )
    found = run(scored(interacting), NUMBERS, "lime", samples=4000)
    assert found.weights == approx([w for _, w in sorted(theirs.as_map()[0])], abs=0.08)
    assert found.evidence["fit"] == approx(theirs.score, abs=0.02)


@pytest.mark.parametrize("method", ["lime", "shap"])
def test_seeds_repeat_and_stability_grows_with_samples(method):
    model = tiny("lstm")
    text = " ".join([TEXT] * 4)
    few, many = (run(model, text, method, samples=samples) for samples in (40, 3000))
    assert few == run(model, text, method, samples=40)
    assert few.weights != run(model, text, method, samples=40, seed=1).weights
    assert few.evidence["stability"] < 0.8 and many.evidence["stability"] > 0.9


@pytest.mark.parametrize(
    "parts", [["a", "dull", "film", "not", "fun"], ["a", "bad", "dog", "runs"]]
)
def test_shap_is_exact_on_a_short_text(parts):
    model, count = tiny("bert"), len(parts)
    subsets = [[w for i, w in enumerate(parts) if mask >> i & 1] for mask in range(1, 2**count)]
    found = run(model, " ".join(parts), "shap", precision="float32")
    predictions = predict(model, [Passage(" ".join(kept)) for kept in subsets], "first")
    value = [found.evidence["baseline_log_odds"], *(logit(p.probabilities[1]) for p in predictions)]
    gains = []
    for order in permutations(range(count)):
        masks = np.cumsum([0, *(1 << index for index in order)])
        gains.append(np.diff(np.take(value, masks))[np.argsort(order)])
    assert found.weights == approx(np.mean(gains, axis=0), abs=1e-5)
    assert found.evidence["samples"] == 2**count


def test_sampled_shap_approaches_the_librarys_exact_values():
    parts = np.array(NUMBERS.split()[:12])

    def score(masks):
        return np.array([interacting(parts[mask > 0]) for mask in masks])

    exact = shap.KernelExplainer(score, np.zeros((1, 12)))
    expected = exact.shap_values(np.ones(12), nsamples=2**12, l1_reg=False, silent=True)
    found = run(scored(interacting), " ".join(parts), "shap", samples=3000)
    assert found.weights == approx(expected, abs=0.02)
    assert sum(found.weights) == approx(interacting(parts) - interacting([]))


def test_no_sample_is_run_twice():
    seen = []
    run(scored(lambda found: seen.append(tuple(found)) or 0), "a b c d", "lime")
    assert len(seen) == len(set(seen)) == 16


@pytest.mark.parametrize("method", SAMPLED)
@given(st.integers(2, 7), st.integers(0, 99))
@settings(max_examples=15, deadline=None, derandomize=True)
def test_any_short_game_is_solved_exactly(method, count, seed):
    table = np.random.default_rng(seed).normal(size=2**count)

    def game(kept):
        return table[sum(1 << at for at in kept)]

    found = run(playing(game), counting(count), method)
    assert found.weights == approx(EXACT[method](game, count), abs=1e-6)
    assert not any(found.errors) and found.evidence["samples"] == 2**count
    if method == "lime":
        assert found.evidence["fit"] == approx(lime_weights(game, count)[1], abs=1e-6)


@pytest.mark.parametrize("method", SAMPLED)
def test_estimates_converge_to_the_enumerated_values(method):
    game = attending(12, 0)
    expected = np.array(EXACT[method](game, 12))
    runs = [run(playing(game), counting(12), method, samples=n) for n in (100, 800, 3500, 4096)]
    misses = [np.abs(own.weights - expected).max() / np.abs(expected).max() for own in runs]
    assert misses == sorted(misses, reverse=True) and misses[2] < 0.01 and misses[3] < 1e-6
    assert [any(own.errors) for own in runs] == [True, True, True, False]


@pytest.mark.parametrize("kind", [phrases, strongest, rare])
@pytest.mark.parametrize("count", [25, 70])
def test_auto_settles_and_its_errors_are_true(kind, count):
    covered, ratios = [], []
    for seed in range(4):
        game, values = kind(count, np.random.default_rng(seed))
        found = run(playing(game), counting(count), "shap", seed=seed)
        assert r(found.weights, values) >= 0.97 and "unsettled" not in found.evidence
        misses = np.abs(np.subtract(found.weights, values))
        covered.extend(misses <= 2 * np.array(found.errors))
        ratios.append(misses @ misses / np.square(found.errors).sum())
    assert np.mean(covered) > 0.88 and 0.3 < np.mean(ratios) < 1.6


def test_limes_few_short_copies_do_not_stretch_a_dominant_word():
    rest = attending(11, 1)

    def game(kept):
        return 10 * (0 in kept) + rest(kept) / 5

    expected = lime_weights(game, 11)[0]
    runs = [run(playing(game), counting(11), "lime", seed=seed) for seed in range(20)]
    misses = np.abs([own.weights - expected for own in runs])
    assert misses.max() < 0.25
    assert np.mean(misses <= [2 * np.array(own.errors) for own in runs]) > 0.85


@pytest.mark.parametrize("method", SAMPLED)
def test_a_sum_of_words_is_found_exactly_and_the_rest_get_zero(method):
    model = playing(lambda kept: 4 * (3 in kept) - 2)
    for seed in range(6):
        found = run(model, counting(13), method, seed=seed)
        assert found.weights[3] == approx(4) and np.count_nonzero(found.weights) == 1


@pytest.mark.parametrize("method", SAMPLED)
def test_two_seeds_agree_on_the_demo_and_with_a_long_run(method):
    first, second = (explain("demo", ABSTRACT, method, seed=seed) for seed in (0, 1))
    long = explain("demo", ABSTRACT, method, samples=12_000, seed=2)
    assert first.weights != second.weights and r(first.weights, second.weights) >= 0.93
    assert min(r(own.weights, long.weights) for own in (first, second)) >= 0.97
    assert first.evidence["samples"] < 1500 and first.evidence["stability"] >= 0.97**2


@pytest.mark.parametrize("method", SAMPLED)
def test_the_proxys_effects_are_its_enumerated_ones(method):
    random, count = np.random.default_rng(0), 7
    values, heeds = random.normal(size=count), np.exp(random.normal(size=count + 1))

    def mean(kept):
        return heeds[[*kept]] @ values[[*kept]] / (heeds[[*kept]].sum() + heeds[-1])

    mass = np.pad({"lime": LIME, "shap": SHAPLEY}[method].mass(count)[1:-1], 1)
    slopes, noise = proxy._effects(values, heeds, mass / mass.sum(), 100_000, random)
    expected = np.array(EXACT[method](mean, count))
    assert np.abs((slopes - expected + expected.mean()) / np.sqrt(noise)).max() < 4
    assert np.sqrt(noise).max() < np.abs(expected).max() / 200


def test_the_proxy_saves_samples_where_words_cover_for_each_other(monkeypatch):
    def samples():
        model = playing(lambda kept: 4 * any(at < 6 for at in kept) + sum(kept) / 3000)
        runs = (run(model, counting(60), "shap", seed=seed) for seed in range(3))
        return sum(found.evidence["samples"] for found in runs)

    aided = samples()
    monkeypatch.setattr(settling, "LEAST_ROWS_PER_UNIT", 10**6)
    assert aided < 0.9 * samples()


@pytest.mark.parametrize("seed", range(6))
def test_a_phrase_of_most_of_a_short_text_is_found(seed):
    values = np.random.default_rng(seed).normal(0, 0.005, 12)
    model = playing(lambda kept: ({*range(9)} <= kept) + values[[*kept]].sum())
    found = run(model, counting(12), "shap", seed=seed)
    assert r(found.weights, values + (np.arange(12) < 9) / 9) >= 0.97


def test_a_short_text_stops_sooner_than_a_long_one():
    short, long = (run(playing(attending(n, 1)), counting(n), "shap") for n in (14, 120))
    assert short.evidence["samples"] < min(500, long.evidence["samples"])


@pytest.mark.parametrize("method", SAMPLED)
def test_a_game_of_noise_stops_at_the_bound_and_says_so(method, monkeypatch):
    monkeypatch.setattr(running, "MOST_AUTO_SAMPLES", 1500)
    seen = []

    def game(kept):
        seen.append(frozenset(kept))
        return np.random.default_rng(sorted(kept)).normal() * (5 < len(kept) < 35)

    found = run(playing(game), counting(40), method)
    assert found.evidence["unsettled"] == 1 and found.evidence["stability"] < 0.8
    assert len(seen) == len(set(seen)) == found.evidence["samples"] == 1500
    assert "unsettled" not in run(playing(game), counting(40), method, samples=200).evidence


@pytest.mark.parametrize("method", SAMPLED)
def test_words_that_are_all_alike_settle(method):
    found = run(playing(lambda kept: np.log1p(len(kept))), counting(60), method)
    assert found.evidence["samples"] < 3000 and "unsettled" not in found.evidence
    assert np.ptp(found.weights) < 0.1 * np.mean(found.weights)


def test_a_perfect_fit_to_samples_is_not_called_exact():
    assert all(run(playing(lambda kept: sum(kept) / 20), counting(12), "shap", samples=100).errors)


@pytest.mark.parametrize("method", SAMPLED)
@given(st.integers(1, 60), st.integers(10, 150), st.integers(0, 9))
@settings(max_examples=40, deadline=None, derandomize=True)
def test_any_budget_is_kept_and_gives_finite_weights(method, count, samples, seed):
    game = attending(count + 1, seed)
    found = run(playing(game), counting(count), method, samples=samples, seed=seed)
    assert found.evidence["samples"] == min(samples, 2**count)
    assert np.isfinite([found.weights, found.errors]).all()
    assert 0 <= found.evidence["stability"] <= 1
    if method == "shap":
        assert sum(found.weights) == approx(game(range(count)) - game([]), abs=1e-6)


@given(st.integers(2, 40), st.lists(st.integers(1, 200), min_size=1, max_size=3))
@settings(deadline=None, derandomize=True)
def test_subsets_are_distinct_over_all_rounds(count, rounds):
    subsets, density = Subsets(count, 0), np.pad(1 / np.arange(1, count) ** 2, 1)
    totals = np.unique(np.minimum(np.cumsum(rounds), 2**count - 2)).tolist()
    rows = np.vstack([subsets.draw(total, density) for total in totals])
    assert len(np.unique(rows, axis=0)) == len(rows) == totals[-1]
    assert rows.any(axis=1).all() and not rows.all(axis=1).any()
