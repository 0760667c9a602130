"""Against the real libraries, on a model whose right answers are known."""

import numpy as np
import pytest
import torch

from mkdocs_attention import AttentionError, from_captum, from_lime, from_shap, save_explanations
from tests import lexicon
from tests.sites import weights_of

TEXT = "🙂 A great cast, a dull plot; great"


def predict(texts):
    return np.array(lexicon.model.predict([str(text) for text in texts]))


@pytest.mark.parametrize("bow", [True, False])
def test_lime(site, bow):
    from lime.lime_text import LimeTextExplainer

    explainer = LimeTextExplainer(class_names=["bad", "good"], bow=bow, random_state=0)
    result = explainer.explain_instance(TEXT, predict, num_features=3, num_samples=200)
    found = from_lime(result, id="review")
    assert found.target == "good" and found.probabilities["good"] == predict([TEXT])[0, 1]
    assert found.words == ["A", "great", "cast", "a", "dull", "plot", "great"]
    assert {pair for pair in zip(found.words, found.weights, strict=True) if pair[1]} == set(
        result.as_list()
    )
    save_explanations([found], site.root / "lime.jsonl")
    site.settings = {"models": {"lime": "lime.jsonl"}}
    assert dict(weights_of(site.figure(document="review")))["dull"] < 0
    with pytest.raises(AttentionError, match="LIME explained 'good'"):
        from_lime(result, target="bad")


def test_shap():
    import shap

    result = shap.Explainer(predict, shap.maskers.Text(r"\W+"), output_names=["bad", "good"])(
        [TEXT[2:]]
    )
    found = from_shap(result[0], target="bad").regroup("word")
    assert found.text == TEXT[2:] and found.words[1] == "great"
    assert found.weights == pytest.approx(result.values[0][:, 0].tolist())
    assert found.probabilities["good"] == pytest.approx(predict([TEXT])[0, 1])
    with pytest.raises(AttentionError, match=r"result\[0\]"):
        from_shap(result)


def test_captum():
    from captum.attr import IntegratedGradients

    embeddings = torch.tensor([[[1.0, 0], [1, 1], [2, 1], [-2, -2]]])
    attributions = IntegratedGradients(lambda inputs: inputs.sum((1, 2))).attribute(embeddings)
    offsets = [(0, 0), (0, 2), (2, 6), (7, 11)]
    found = from_captum(attributions, text="unfair plot", offsets=offsets).regroup("word")
    assert found.words == ["unfair", "plot"] and found.weights == pytest.approx([5, -4])
    assert found.evidence["special_share"] == pytest.approx(0.1)
    with pytest.raises(AttentionError, match="3 offsets"):
        from_captum(attributions, text="unfair plot", offsets=offsets[1:])
