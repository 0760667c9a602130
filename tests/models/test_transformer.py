import sys

import numpy as np
import pytest
import torch
from pytest import approx
from safetensors.torch import load_file
from transformers import AutoTokenizer

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.models import products
from tests.methods.support import (
    TEXT,
    as_passage,
    chances,
    library,
    logit,
    prediction,
    run,
    tiny,
    words,
)
from tests.tiny_models import FAMILIES, build, edit_json, load_transformer


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("text", [TEXT, "한국 film", " A naïve  café\n", ("a dog runs", "the man")])
def test_probabilities_are_the_librarys(family, text):
    network, tokenizer = library(family)
    inputs = tokenizer(*([text] if isinstance(text, str) else text), return_tensors="pt")
    expected = network(**inputs).logits.softmax(-1)[0].tolist()
    assert chances(tiny(family), text) == approx(expected, abs=1e-5)


@pytest.mark.parametrize("family", FAMILIES)
def test_special_tokens_in_a_text_are_text(family):
    text = "good [SEP] </s> <pad> <mask> <|endoftext|> bad"
    _, tokenizer = library(family)
    for window in tiny(family).windows(as_passage(text)):
        in_text = {id_ for id_, span in zip(window.ids, window.spans, strict=True) if span}
        assert not in_text & set(tokenizer.all_special_ids)
    assert "SEP" in words(text, run(tiny(family), text, "attention"))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_true_limit_is_read(family):
    assert library(family)[1].model_max_length > 1e20
    assert len(next(tiny(family).windows(as_passage("a" + " good" * 50))).ids) == 32
    assert prediction(tiny(family), "a" + " good" * 50).cut_short


def test_a_tokenizers_lower_limit_wins(tmp_path):
    edit_json(build(tmp_path) / "tokenizer_config.json", model_max_length=10)
    assert len(run(load_transformer(tmp_path, None), "good " * 50, "attention").spans) == 8


def test_chunks_split_between_words():
    text = "unwatchable " * 7 + "a " + "unwatchable " * 7
    spans = [chunk.span for chunk in prediction(tiny("bert"), text, "chunks").chunks]
    assert [len(text[start:end].split()) for start, end in spans] == [10, 5]


def test_an_accent_that_the_tokenizer_strips_stays_with_its_word():
    assert words("cafe\u0301", run(tiny("bert"), "cafe\u0301", "attention")) == ["cafe\u0301"]


@pytest.mark.parametrize(
    ("lengths", "read"), [((50, 3), (26, 3)), ((3, 50), (3, 26)), ((50, 40), (15, 14))]
)
def test_a_long_pair_keeps_both_segments(lengths, read):
    pair = ("good " * lengths[0], "bad " * lengths[1])
    for unit in ("word", "sentence"):
        shown = " ".join(words(pair, run(tiny("bert"), pair, "attention", unit=unit)))
        assert (shown.count("good"), shown.count("bad")) == read
    assert prediction(tiny("bert"), pair).cut_short
    assert len(run(tiny("bert"), pair, "attention", window="chunks").spans) == sum(lengths)


def raw_logits(model):
    ids = torch.tensor([next(model.windows(as_passage(TEXT))).ids])
    return model.network(ids).logits[0]


def test_a_one_logit_head_is_a_sigmoid(tmp_path):
    model = load_transformer(build(tmp_path, labels=["toxic"]), None, "cpu")
    chance = raw_logits(model).sigmoid().item()
    assert model.info.labels == ("not toxic", "toxic")
    assert chances(model, TEXT) == approx((1 - chance, chance), abs=1e-6)
    assert run(model, TEXT, "lrp").evidence["log_odds"] == approx(logit(chance), abs=1e-5)


def test_a_multi_label_head_is_a_sigmoid_for_each(tmp_path):
    build(tmp_path, labels="abc", problem_type="multi_label_classification")
    model = load_transformer(tmp_path, None, "cpu")
    assert chances(model, TEXT) == approx(raw_logits(model).sigmoid().tolist(), abs=1e-6)
    for method in ("occlusion", "gradient"):
        score = run(model, TEXT, method, target=2).evidence["log_odds"]
        assert score == approx(raw_logits(model)[2].item(), abs=1e-5)
    assert sum(chances(load_transformer(tmp_path, False), TEXT)) == approx(1)


def as_pickle(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


def without_head(folder):
    edit_json(build(folder, head=False) / "config.json", architectures=None)


def with_own_code(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    edit_json(folder / "config.json", model_type="own", auto_map={"AutoConfig": "own.Config"})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (as_pickle, "convert it"),
        (without_head, "no trained head.*classifier.bias"),
        (with_own_code, "never run"),
        (lambda folder: (folder / "config.json").unlink(), "no config.json"),
        (lambda folder: (folder / "config.json").write_text("{"), "Cannot load"),
        (lambda folder: (folder / "model.safetensors").write_text("cut"), "Cannot load"),
        (lambda folder: edit_json(folder / "config.json", hidden_size=32), "sizes"),
        (lambda folder: [file.unlink() for file in folder.glob("tokenizer*")], "no tokenizer"),
    ],
)
def test_an_unusable_folder_is_refused_in_one_line(tmp_path, damage, message):
    damage(build(tmp_path))
    with pytest.raises(AttentionError, match=message) as caught:
        load_transformer(tmp_path, None)
    assert "\n" not in str(caught.value) and not (tmp_path / "ran").exists()


def test_a_token_without_an_embedding_is_a_clear_error(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(build(tmp_path))
    tokenizer.add_tokens(["novel"])
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(AttentionError, match="resize_token_embeddings"):
        prediction(load_transformer(tmp_path, None), "a novel")


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(AttentionError, match="pip install transformers"):
        load_transformer(tmp_path, None)


def test_loading_and_running_print_nothing(tmp_path, capfd):
    build(tmp_path, "gpt2")
    capfd.readouterr()
    run(load_transformer(tmp_path, None), TEXT, "integrated-gradients")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("method", ["integrated-gradients", "lime", "shap"])
def test_bfloat16_is_close_and_never_gives_the_stated_score(method):
    exact, quick = (run(tiny("bert"), TEXT, method, precision=p) for p in ("float32", "bfloat16"))
    assert quick.weights != exact.weights and quick.evidence["precision"] == "bfloat16"
    assert np.corrcoef(exact.weights, quick.weights)[0, 1] > 0.99
    assert quick.evidence["log_odds"] == approx(exact.evidence["log_odds"], abs=1e-5)


@pytest.mark.parametrize(("native", "expected"), [(True, "bfloat16"), (False, "float32")])
def test_auto_precision_follows_the_processor(monkeypatch, native, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert tiny("bert").precision("auto") == expected
    assert tiny("lstm").precision("bfloat16") == "float32"


@pytest.mark.parametrize("family", [*FAMILIES, "lstm"])
@pytest.mark.parametrize("method", ["occlusion", "gradient", "lrp"])
def test_the_kernels_for_large_products_give_the_same_weights(monkeypatch, family, method):
    found = []
    for least in (0, np.inf):
        monkeypatch.setattr(products, "LEAST_PRODUCT", least)
        found.append(run(tiny(family), TEXT, method).weights)
    assert found[0] == approx(found[1], abs=2e-5)
