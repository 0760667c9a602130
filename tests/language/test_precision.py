"""When a language model runs in bfloat16, what is then said, and what stays in float32."""

import numpy as np
import pytest
from pytest import approx

from mkdocs_attention import explain
from mkdocs_attention.analyses import precision
from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.analyses.registry import METHODS, Arithmetic
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.models.language import decoder as decoding
from mkdocs_attention.models.transformer import arithmetic
from tests.language.support import TEXT, decoder
from tests.tiny_models import WORDS

OUTPUT = "not quite good but the plot is fun"
CHECKED = {"occlusion": {}, "gradient": {}, "lime": {"samples": 60}, "shap": {"samples": 60}}


@pytest.fixture
def large(monkeypatch):
    """A tiny model and its work count as large, on a processor with bfloat16."""
    monkeypatch.setattr(arithmetic, "has_native_bfloat16", lambda _: True)
    monkeypatch.setattr(arithmetic, "LEAST_PARAMETERS", 0)
    monkeypatch.setattr(precision, "LEAST_TOKENS", 1)


def traced(method, **keys):
    return explain(decoder(), TEXT, method, output=OUTPUT, **CHECKED[method], **keys)


@pytest.mark.parametrize("method", CHECKED)
def test_auto_is_bfloat16_until_the_check_faults_it(method, large, monkeypatch):
    exact, quick = traced(method, precision="float32"), traced(method)
    assert (exact.evidence["precision"], quick.evidence["precision"]) == ("float32", "bfloat16")
    assert quick.weights != exact.weights and np.corrcoef(quick.weights, exact.weights)[0, 1] > 0.99
    assert quick.evidence["log_odds"] == approx(exact.evidence["log_odds"], abs=1e-3)
    assert quick.output == exact.output
    monkeypatch.setattr(precision, "MOST_NOISE", 1e-9)
    again = traced(method)
    assert (again.weights, again.evidence) == (exact.weights, exact.evidence)
    assert traced(method, precision="bfloat16").weights == quick.weights


def test_a_small_model_stays_in_float32(monkeypatch):
    monkeypatch.setattr(precision, "LEAST_TOKENS", 1)
    assert traced("occlusion").evidence["precision"] == "float32"


def test_what_must_be_exact_stays_in_float32(large):
    for method in ("occlusion", "gradient", "integrated-gradients", "shap"):
        assert explain(decoder(), TEXT, method, target="good").evidence["precision"] == "float32"


def test_no_probability_comes_from_bfloat16():
    exact, quick = (explain(decoder(), TEXT, precision=own) for own in ("float32", "bfloat16"))
    assert exact.without and not quick.without and quick.probabilities == exact.probabilities


@pytest.mark.parametrize("name", ["occlusion", "gradient"])
def test_float32_keeps_its_key_and_unchecked_bfloat16_is_no_auto(name):
    def key(asked, used):
        return METHODS[name].key(Request(METHODS[name], Arithmetic(asked)), Job(Passage("a")), used)

    format_1 = ("first", [name, 1, {"precision": None}], "word", 0, None)
    assert key("auto", "float32") == key("float32", "float32") == format_1
    assert format_1 != key("auto", "bfloat16") != key("bfloat16", "bfloat16")


@pytest.mark.parametrize("family", ["gpt2", "llama", "gemma2"])
def test_a_long_context_s_ending_is_read_in_float32(family, monkeypatch):
    text = " ".join(np.random.default_rng(0).choice(WORDS[:16], 100))

    def weights(own):
        return np.array(explain(decoder(family), text, output="good fun", precision=own).weights)

    exact, quick = weights("float32"), weights("bfloat16")
    monkeypatch.setattr(decoding, "NEAR", 1000)
    assert 0 < (quick - exact).std() < (weights("bfloat16") - exact).std() / 2


def test_a_long_job_gives_up_bfloat16_early(large, monkeypatch):
    monkeypatch.setattr(precision, "PILOT_TOKENS", 1)
    exact, quick = traced("lime", precision="float32"), traced("lime")
    assert quick.evidence["precision"] == "bfloat16"
    assert np.corrcoef(quick.weights, exact.weights)[0, 1] > 0.99
    narrow, run = [], precision.scores_keeping

    def counting(model, instance, keep, asked="float32"):
        narrow.extend(keep if asked == "bfloat16" else [])
        return run(model, instance, keep, asked)

    monkeypatch.setattr(precision, "scores_keeping", counting)
    monkeypatch.setattr(precision, "MOST_NOISE", 1e-12)
    assert traced("lime").weights == exact.weights and 0 < len(narrow) < 20
