import csv
from copy import deepcopy

import numpy as np
import pytest
import torch
from captum.attr import InputXGradient, IntegratedGradients
from pytest import approx

from benchmarks.integral import error, integrate
from mkdocs_attention.analyses.methods import quadrature
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.models.lstm.model import load_lstm
from tests.conftest import REPOSITORY
from tests.methods.support import (
    TEXT,
    chances,
    folder_of,
    library,
    logit,
    run,
    tiny,
    tiny_lstm,
)
from tests.tiny_models import FAMILIES, load_transformer

ALL = ["lstm", *FAMILIES]


def for_captum(family, text):
    """The log-odds as a function of embeddings, the input, the baseline and the words' places."""
    if family == "lstm":
        network = tiny(family).network
        ids = torch.tensor([[tiny(family).vocabulary.id_of(word) for word in text.split()]])
        embed, is_word, padding = network.embedding, torch.ones_like(ids).bool(), 0

        def logits(inputs):
            return network.from_embeddings(inputs, torch.full((len(inputs),), ids.shape[1]))
    else:
        network, tokenizer = library(family)
        ids = tokenizer(text, return_tensors="pt")["input_ids"]
        embed, padding = network.get_input_embeddings(), tokenizer.pad_token_id or 0
        is_word = ~torch.isin(ids, torch.tensor(tokenizer.all_special_ids))

        def logits(inputs):
            return torch.cat([network(inputs_embeds=row[None]).logits for row in inputs])

    def score(inputs):
        return logits(inputs).softmax(-1)[:, 1].logit()

    return score, embed(ids).requires_grad_(), embed(ids.where(~is_word, padding)), is_word


@pytest.mark.parametrize("family", ALL)
def test_gradient_agrees_with_captum(family):
    score, inputs, _, is_word = for_captum(family, TEXT)
    expected = InputXGradient(score).attribute(inputs).sum(-1)[is_word]
    assert run(tiny(family), TEXT, "gradient").weights == approx(expected.tolist(), abs=1e-5)


@pytest.mark.parametrize("family", ALL)
def test_integrated_gradients_agree_with_captum(family):
    # "pad" is a word here; the baseline is the padding token.
    text = "a launch pad is not fun"
    score, inputs, baseline, is_word = for_captum(family, text)
    expected = IntegratedGradients(score).attribute(inputs, baseline, n_steps=40).sum(-1)[is_word]
    fixed = run(tiny(family), text, "integrated-gradients", steps=40, precision="float32")
    assert fixed.weights == approx(expected.tolist(), abs=1e-4)
    assert abs(fixed.weights[2]) > 1e-4
    found = run(tiny(family), text, "integrated-gradients", precision="float32")
    assert np.corrcoef(found.weights, fixed.weights)[0, 1] > 0.995
    evidence = found.evidence
    assert evidence["log_odds"] == approx(logit(chances(tiny(family), text)[1]), abs=1e-5)
    assert evidence["baseline_log_odds"] == approx(score(baseline).item(), abs=1e-5)
    change = evidence["log_odds"] - evidence["baseline_log_odds"]
    assert evidence["residual"] == approx(abs(sum(found.weights) / change - 1), abs=1e-6)
    assert evidence["residual"] < 0.02


def test_a_narrow_decision_is_found_with_few_points():
    def probe(points):
        rise = np.tanh(150 * (points - 0.43))
        return 5 * rise + points, np.column_stack([750 * (1 - rise**2), np.ones_like(points)])

    weights, scores = quadrature.adaptive(probe, 0)
    assert weights == approx([10, 1], rel=0.03) and len(scores) < 30
    assert quadrature.residual(quadrature.gauss_legendre(probe, 30), 11) > 0.3


def test_a_cliff_too_steep_for_any_point_is_shared_as_its_flanks_are():
    def probe(points):
        away = (points - 0.0337) / 1e-7
        slope = 1e7 / (1 + away**2) / np.pi
        tokens = [3 * slope, -slope, np.full_like(points, 0.5)]
        return 2 * np.arctan(away) / np.pi + points / 2, np.column_stack(tokens)

    assert quadrature.adaptive(probe, 0)[0] == approx([3, -1, 0.5], abs=0.05)


@pytest.mark.parametrize("seed", range(20))
def test_cliffs_with_long_flanks_are_integrated_for_each_token(seed):
    """As an LSTM's are: the slope falls as one over the distance, and has a swell beneath it."""
    random = np.random.default_rng(seed)
    places, cores = random.uniform(0.01, 0.3, 3), 10 ** random.uniform(-12, -3, 3)
    shares = random.normal(0.02, 0.03, (3, 30)) * random.choice([-1, 1], (3, 1))
    heights, rates = random.normal(0, 0.2, 30), random.uniform(1, 8, 30)

    def sums(points):
        rises = np.arcsinh((points[:, None] - places) / cores) / 5
        return rises @ shares + heights * np.sin(rates * points[:, None])

    def probe(points):
        slopes = 1 / np.hypot(points[:, None] - places, cores) / 5 @ shares
        return sums(points).sum(axis=1), slopes + heights * rates * np.cos(rates * points[:, None])

    expected = np.diff(sums(np.array([0.0, 1.0])), axis=0)[0]
    assert error(quadrature.adaptive(probe, 0)[0], expected) < 0.02


@pytest.mark.parametrize("row", [0, 1])
def test_the_demo_on_real_abstracts_is_close_to_a_converged_integral(real_data, row):
    with (real_data / "studytypeteller" / "val.csv").open(encoding="utf-8") as lines:
        text = [own["abstract"] for own in csv.DictReader(lines)][row]
    model = load_lstm(REPOSITORY / "model" / "screening", "cpu")
    network = deepcopy(model.network).double()
    ids = torch.tensor(next(model.windows(Passage(text))).ids)

    def sample(points):
        # The padding's embedding is zero, so a token's slope is the gradient of its scale.
        scales = torch.tensor(points)[:, None].repeat(1, len(ids)).requires_grad_()
        inputs = scales[..., None] * network.embedding(ids)
        scores = network.from_embeddings(inputs, torch.full(points.shape, len(ids))).diff()
        return np.hstack([scores.detach(), *torch.autograd.grad(scores.sum(), scales)])

    expected = integrate(sample, 1e-3)
    assert max(expected.residual, expected.doubling) < 0.003
    assert (
        error(np.array(run(model, text, "integrated-gradients").weights), expected.weights) < 0.02
    )


def test_an_integral_that_cannot_converge_stops_and_shows_its_residual():
    def jump(points):
        return (points > 0.3) * 1.0, np.zeros((len(points), 2))

    weights, scores = quadrature.adaptive(jump, 0)
    assert len(scores) <= quadrature.MOST_POINTS and quadrature.residual(weights, 1) == 1
    assert run(tiny("bert"), TEXT, "integrated-gradients", steps=1).evidence["residual"] > 0.02


def without_biases(network):
    for name, parameter in network.named_parameters():
        if "bias" in name:
            parameter.zero_()


@pytest.mark.parametrize("family", [name for name in FAMILIES if name != "gpt2"])
def test_lrp_conserves_a_transformers_score(family):
    model = load_transformer(folder_of(family), True, "cpu")
    without_biases(model.network)
    inputs, logits = model.linearised(next(model.windows(Passage(TEXT))))
    relevance = (torch.autograd.grad(logits[0, 1], inputs)[0] * inputs).sum(-1).detach()
    assert relevance.sum().item() == approx(logit(chances(model, TEXT)[1]), abs=1e-4)
    found = run(model, TEXT, "lrp")
    assert found.weights == approx(relevance[1:-1].tolist(), abs=1e-6)
    share = relevance[[0, -1]].abs().sum() / relevance.abs().sum()
    assert found.evidence["special_share"] == approx(share.item(), abs=1e-5)


@pytest.mark.parametrize("family", ["lstm", "bert", "distilbert", "roberta"])
def test_lrp_explains_the_unchanged_model(family):
    expected = logit(chances(tiny(family), TEXT)[1])
    assert run(tiny(family), TEXT, "lrp").evidence["log_odds"] == approx(expected, abs=1e-5)


def epsilon_rule(lstm, inputs, relevance):
    """Arras et al.'s backward pass, written out: relevance of the states to that of the words."""
    w_input, w_state, b_input, b_state = (value.double() for value in lstm.parameters())
    signal = slice(2 * lstm.hidden_size, 3 * lstm.hidden_size)
    state = cell = torch.zeros(lstm.hidden_size).double()
    trace = []
    for word in inputs:
        summed = w_input @ word + w_state @ state + b_input + b_state
        admit, retain, _, emit = summed.sigmoid().chunk(4)
        old, new = retain * cell, admit * summed[signal].tanh()
        trace.append((word, state, summed[signal], old, new))
        cell = old + new
        state = emit * cell.tanh()
    found, on_cell, on_state = [], 0, 0
    for (word, before, summed, old, new), given in reversed(
        list(zip(trace, relevance, strict=True))
    ):
        on_cell = on_cell + on_state + given
        ratio = on_cell * new / (old + new) / summed
        on_cell, on_state = on_cell * old / (old + new), before * (ratio @ w_state[signal])
        found.append((word * (ratio @ w_input[signal])).sum())
    return torch.stack(found[::-1])


@pytest.mark.parametrize("attention", [True, False])
def test_lrp_on_the_lstm_follows_the_published_rules(attention):
    model = tiny_lstm(attention, ("no", "yes"))
    network, lengths = model.network, torch.tensor([7])
    inputs = network.embedding(torch.tensor(next(model.windows(Passage(TEXT))).ids))
    states = network.states(inputs[None], lengths)
    shares = torch.zeros_like(states[0])
    if attention:
        shares += network.weights(states, lengths).T
    else:
        shares[-1, :6] = shares[0, 6:] = 1
    relevance = shares * states[0] * (network.output.weight[1] - network.output.weight[0])
    right, left = relevance.double().chunk(2, dim=1)
    expected = epsilon_rule(network.rightward, inputs.double(), right)
    expected += epsilon_rule(network.leftward, inputs.double().flip(0), left.flip(0)).flip(0)
    assert run(model, TEXT, "lrp").weights == approx(expected.tolist(), abs=1e-4)


@pytest.mark.parametrize("method", ["gradient", "integrated-gradients", "lrp"])
def test_gradients_work_where_the_caller_turned_them_off(method):
    expected = run(tiny("bert"), TEXT, method).weights
    with torch.no_grad():
        assert run(tiny("bert"), TEXT, method).weights == expected
