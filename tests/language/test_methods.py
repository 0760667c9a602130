"""Every method on language models, against brute force, Captum and the library's own pass."""

from functools import cache

import numpy as np
import pytest
import torch
from captum.attr import IntegratedGradients
from pytest import approx

from mkdocs_attention import explain
from mkdocs_attention.analyses import weights as running
from mkdocs_attention.core.errors import AttentionError
from tests.language.support import Library, decoder
from tests.methods.exact import lime_weights, shapley

TEXT, OUTPUT = "plot is dull", "not quite good"
WORDS, SAID = TEXT.split(), OUTPUT.split()
EXACT = {"abs": 3e-4}
PROMPTED = {"prompt": "Say:\n{text}\nSo:", "labels": ["so odd", "not at all", "so"]}
AIMS = {
    "next token": {"target": "so odd"},
    "contrast": {"target": "so odd", "against": "not at all"},
    "prompted": PROMPTED | {"target": "so odd"},
}


def library():
    return Library(decoder("llama"))


def pieces(words):
    return [library().ids(" " * bool(at) + word) for at, word in enumerate(words)]


def flat(lists):
    return [item for own in lists for item in own]


def frame(aim):
    return map(library().ids, ("Say:\n", "\nSo:") if aim == "prompted" else ("", ""))


def embed(ids):
    return library().network.get_input_embeddings()(torch.tensor(ids, dtype=torch.int64))


def log_probability(embeddings, ids):
    """Of `ids`, for embeddings [row, token, dimension] that end with theirs."""
    logs = library().network(inputs_embeds=embeddings).logits.double().log_softmax(-1)
    return logs[:, -len(ids) - 1 : -1][:, range(len(ids)), ids].sum(1)


def score(embeddings, aim):
    def of(text):
        ids = library().ids(f" {text}")
        after = embed(ids).expand(len(embeddings), -1, -1)
        return log_probability(torch.cat([embeddings, after], 1), ids)

    if aim == "next token":
        return of("so odd") - (-of("so odd").expm1()).log()
    if aim == "contrast":
        return of("so odd") - of("not at all")
    return of("so odd") - of("not at all").logaddexp(of("so"))


@cache
def word_score(said, kept):
    """That of the output's word at `said`, after the words kept. An empty input reads as id 0."""
    own = pieces(WORDS + SAID)
    start = [] if kept and kept[0] < len(WORDS) else [0]
    return library().logs(start + flat(own[at] for at in kept), own[len(WORDS) + said]).sum()


def by_word(values, own):
    return [float(part.sum()) for part in np.split(values, np.cumsum([*map(len, own)]))[:-1]]


def trace(word):
    return [*word.weights, *word.output_weights]


@pytest.mark.parametrize(("samples", "exact"), [(32, 3), (16, 2), (10, 1)])
def test_shap_is_exact_for_each_word_that_the_samples_cover(samples, exact):
    found = explain(decoder("llama"), TEXT, "shap", output=OUTPUT, samples=samples)
    for at, word in enumerate(found.output_words):
        count = len(WORDS) + at
        change = word_score(at, tuple(range(count))) - word_score(at, ())
        assert sum(trace(word)) == approx(change, **EXACT) and trace(word)[-1] == 0
        if at < exact:
            expected = shapley(lambda kept, at=at: word_score(at, kept), count)
            assert trace(word)[:-1] == approx(expected, **EXACT)
    assert (found.evidence["stability"] == 1) == (exact == len(SAID))


def test_lime_fits_each_word_to_the_words_before_it():
    found, fits = explain(decoder("llama"), TEXT, "lime", output=OUTPUT), []
    for at, word in enumerate(found.output_words):
        weights, fit = lime_weights(lambda kept, at=at: word_score(at, kept), len(WORDS) + at)
        assert trace(word) == approx([*weights, 0], **EXACT)
        fits.append(fit)
    assert found.evidence["fit"] == approx(min(fits), abs=1e-3)


@pytest.mark.parametrize("method", ["lime", "shap"])
def test_an_output_settles_word_by_word_and_whole(method):
    keys = {"output": f"{OUTPUT} but fun", "method": method}
    text = "the plot is dull and the cast is bad"
    found = explain(decoder("llama"), text, **keys)
    exact = explain(decoder("llama"), text, samples=2**13, **keys)
    assert found.evidence["samples"] < 2**13 and not any(exact.errors)
    traces = [np.concatenate([*map(trace, own.output_words)]) for own in (found, exact)]
    assert min(np.corrcoef(*traces)[0, 1], np.corrcoef(found.weights, exact.weights)[0, 1]) > 0.97
    misses = np.abs(np.subtract(found.weights, exact.weights)) / found.errors
    assert 0.2 < np.sqrt(np.mean(misses**2)) < 2


def test_each_words_gradients_are_the_librarys_and_captums():
    slopes = explain(decoder("llama"), TEXT, "gradient", output=OUTPUT)
    paths = explain(decoder("llama"), TEXT, "integrated-gradients", output=OUTPUT, steps=12)
    for at in range(len(SAID)):
        own = pieces(WORDS + SAID[: at + 1])
        inputs = embed(flat(own))[None].requires_grad_()
        (gradient,) = torch.autograd.grad(log_probability(inputs, own[-1]), inputs)
        expected = by_word((gradient * inputs).sum(-1)[0].detach(), own)
        assert trace(slopes.output_words[at]) == approx(expected, **EXACT)
        captum = IntegratedGradients(lambda x, ids=own[-1]: log_probability(x, ids))
        path = captum.attribute(inputs, embed([0] * inputs.shape[1])[None], n_steps=12)
        expected = by_word(path.sum(-1)[0].detach(), own)
        assert trace(paths.output_words[at]) == approx(expected, **EXACT)


def test_integrated_gradients_are_complete_for_each_word_and_the_whole():
    found = explain(decoder("llama"), TEXT, "integrated-gradients", output=OUTPUT)
    changes = []
    for at in range(len(SAID)):
        ids = flat(own := pieces(WORDS + SAID[: at + 1]))
        end, start = log_probability(embed([ids, [0] * len(ids)]), own[-1]).tolist()
        changes.append(end - start)
    sums = [sum(trace(word)) for word in found.output_words]
    misses = np.abs(np.divide([*sums, sum(sums)], [*changes, sum(changes)]) - 1)
    assert found.evidence["residual"] == approx(misses.max(), abs=1e-3) and misses.max() < 0.02


@pytest.mark.parametrize("method", ["attention", "rollout"])
@pytest.mark.parametrize("keys", [{}, {"output": OUTPUT}])
def test_attention_is_that_of_the_steps_that_write_a_word(method, keys):
    found = explain(decoder("llama"), TEXT, method, **keys)
    own = pieces(WORDS + SAID)
    ids = flat(own)
    layers = library().network(torch.tensor([ids]), output_attentions=True).attentions
    table = layers[-1][0].mean(0).numpy()
    if method == "rollout":
        first, last = ((layer[0].mean(0).numpy() + np.eye(len(ids))) / 2 for layer in layers)
        table = last @ first
    starts = np.cumsum([*map(len, own)])[len(WORDS) - 1 :] - 1
    if not keys:
        assert found.weights == approx(by_word(table[starts[0]], own[:3]), **EXACT)
    for at, word in enumerate(found.output_words):
        shares = table[starts[at] : starts[at + 1]].mean(0)
        assert trace(word) == approx(by_word(shares, own[: len(WORDS) + at + 1]), **EXACT)
        assert sum(trace(word)) == approx(1, **EXACT)


@pytest.mark.parametrize("aim", AIMS)
def test_shap_on_one_prediction(aim):
    before, after = frame(aim)

    @cache
    def value(kept):
        ids = [*before, *(i for at in kept for i in pieces(WORDS)[at]), *after]
        return float(score(embed([ids or [0]]), aim))

    found = explain(decoder("llama"), TEXT, "shap", **AIMS[aim])
    assert found.weights == approx(shapley(value, len(WORDS)), **EXACT)
    found = explain(decoder("llama"), TEXT, "lime", **AIMS[aim])
    assert found.weights == approx(lime_weights(value, len(WORDS))[0], **EXACT)


@pytest.mark.parametrize("aim", AIMS)
def test_gradients_of_one_prediction(aim):
    (before, after), own = frame(aim), pieces(WORDS)
    inputs = embed([[*before, *flat(own), *after]]).requires_grad_()
    (gradient,) = torch.autograd.grad(score(inputs, aim), inputs)
    expected = by_word((gradient * inputs).sum(-1)[0, len(before) :].detach(), own)
    assert explain(decoder("llama"), TEXT, "gradient", **AIMS[aim]).weights == approx(
        expected, **EXACT
    )
    baseline = embed([[*before, *[0] * len(flat(own)), *after]])
    path = IntegratedGradients(lambda x: score(x, aim)).attribute(inputs, baseline, n_steps=12)
    found = explain(decoder("llama"), TEXT, "integrated-gradients", steps=12, **AIMS[aim])
    assert found.weights == approx(by_word(path.sum(-1)[0, len(before) :].detach(), own), **EXACT)


@pytest.mark.parametrize("method", ["lime", "shap", "occlusion", "integrated-gradients"])
def test_one_word_in_and_one_out(method):
    found = explain(decoder("llama"), "plot", method, output="good")
    change = library().logs("plot", " good").sum() - library().logs([0], " good").sum()
    assert len(found.weights) == len(found.output_words) == 1
    if method != "integrated-gradients":
        assert found.weights == approx([change], **EXACT)


def test_too_large_a_job_is_refused(monkeypatch):
    with pytest.raises(AttentionError, match="too many to fit"):
        explain(decoder(), "is " * 20, "shap", output="is " * 70, samples=100_000)
    monkeypatch.setattr(running, "MOST_TRACED", 10)
    with pytest.raises(AttentionError, match="too long to trace"):
        explain(decoder(), TEXT, "attention", output="is is is")
