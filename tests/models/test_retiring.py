"""Of what the first release stored, wrong results are retired and right ones keep their keys."""

import json
import shutil
from hashlib import sha256
from math import log

import huggingface_hub
import pytest

from mkdocs_attention.analyses.registry import METHODS
from mkdocs_attention.core.store import Store, content_key
from mkdocs_attention.engine.batch import Batch
from tests.models.families import END, VOCABULARY, Library, save
from tests.sites import block

TEXT = "a good film"
STORED = "12.3%"
COMMIT = "0" * 40
PAGE = block(text=TEXT, idiom="probabilities")
WRONG = [
    ("llama", {"pad": None}),
    ("llama", {"pad": END}),
    ("gpt2", {"pad": VOCABULARY["film"], "template": "$A"}),
    ("gemma3", {}),
    ("modernbert-decoder", {}),
    ("eurobert", {}),
    ("xlnet", {"summary_type": "mean"}),
    ("big_bird", {}),
]
RIGHT = [
    ("bert", {}),
    ("deberta-v2", {}),
    ("modernbert", {"classifier_pooling": "mean"}),
    ("llama", {}),
    ("llama", {"pad": END, "template": "<s> $A"}),
    ("gpt2", {"pad": None, "template": "$A"}),
    ("big_bird", {"attention_type": "original_full"}),
]


def store_as_first_released(site, source="m", state=None):
    """A model's record and a prediction, under that release's keys. No model gives its numbers."""
    site.settings["models"] = {"m": source}
    files = (site.root / source).glob("*")
    state = state or {path.name: sha256(path.read_bytes()).hexdigest() for path in files}
    info = {"labels": ["LABEL_0", "LABEL_1"], "multi_label": False, "has_attention": True}
    store = Store(site.store)
    store.put("models", content_key([source, None, None, None]), {"state": state, "info": info})
    key = content_key(content_key(state, "", False), TEXT, None, "first", 1)
    chunk = {"span": [0, len(TEXT)], "probabilities": [0.123, 0.877]}
    store.put("predictions", key, {"chunks": [chunk], "cut_short": False})


def shown(site):
    built = site.build(PAGE, fresh=True)
    assert built.warnings == []
    return built.soup.figure.text


@pytest.mark.parametrize(("family", "settings"), WRONG, ids=str)
def test_wrong_results_are_computed_again_and_then_serve_without_the_model(site, family, settings):
    folder = save(site.root / "m", family, **settings)
    store_as_first_released(site)
    fresh = shown(site)
    assert STORED not in fresh
    assert f"{max(Library(folder, TEXT).probabilities):.1%}" in fresh
    shutil.rmtree(folder)
    assert shown(site) == fresh


@pytest.mark.parametrize(("family", "settings"), RIGHT, ids=str)
def test_right_results_keep_their_keys_with_or_without_the_weights(site, family, settings):
    folder = save(site.root / "m", family, **settings)
    store_as_first_released(site)
    before = {path: path.read_bytes() for path in site.store.rglob("*.json")}
    assert STORED in shown(site)
    (folder / "model.safetensors").unlink()
    assert STORED in shown(site)
    assert {path: path.read_bytes() for path in site.store.rglob("*.json")} == before


@pytest.mark.parametrize("idiom", ["states", "factors"])
@pytest.mark.parametrize(("family", "results"), [("bert", 1), ("llama", 2)])
def test_a_bettered_view_is_found_again_only_where_the_model_is(site, idiom, family, results):
    folder = save(site.root / "m", family)
    site.settings["models"] = {"m": "m"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Batch, "_key", Batch._unrevised_key)
        first = site.figure(text=TEXT, idiom=idiom)
    (old,) = (site.store / idiom).rglob("*.json")

    def without(path):
        path.rename(away := site.root / "away")
        site.forget()
        found = site.figure(text=TEXT, idiom=idiom)
        away.rename(path)
        site.forget()
        return found

    assert without(folder) == without(folder / "model.safetensors") == first
    site.figure(text=TEXT, idiom=idiom)
    assert len([*(site.store / idiom).rglob("*.json")]) == results
    if results == 2:
        old.unlink()
    assert without(folder) == first


def test_a_rougher_integral_serves_only_for_want_of_the_model(site):
    folder, method = save(site.root / "m", "bert"), "integrated-gradients"
    site.settings["models"] = {"m": "m"}

    def results_after(idiom):
        """Each idiom is another figure, so none is kept from an earlier build."""
        site.forget()
        site.figure(text=TEXT, method=method, idiom=idiom)
        return len([*(site.store / "weights").rglob("*.json")])

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(vars(METHODS[method]), "revision", 2)
        assert results_after("bar") == 1
    away = folder.rename(site.root / "away")
    assert results_after("circle") == 1
    away.rename(folder)
    assert results_after("background") == 2


def test_wrong_results_do_not_serve_a_build_without_the_weights(site):
    save(site.root / "m", "llama", pad=None)
    store_as_first_released(site)
    (site.root / "m/model.safetensors").unlink()
    assert "run 'mkdocs-attention compute'" in site.error(text=TEXT, idiom="probabilities")


def test_wrong_results_stay_retired_when_the_record_is_lost(site):
    save(site.root / "m", "llama", pad=None)
    store_as_first_released(site)
    shutil.rmtree(site.store / "models")
    assert STORED not in shown(site)


def test_an_end_token_that_only_the_tokenizers_settings_add_counts_too(site):
    save(site.root / "m", "llama", pad=END, template="<s> $A")
    path = site.root / "m/tokenizer_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"add_eos_token": True}))
    store_as_first_released(site)
    assert STORED not in shown(site)


@pytest.mark.parametrize("with_weights", [True, False])
def test_a_recorded_regression_prints_no_probability(site, with_weights):
    save(site.root / "m", "bert", num_labels=1, problem_type="regression")
    store_as_first_released(site)
    if not with_weights:
        (site.root / "m/model.safetensors").unlink()
        assert "run 'mkdocs-attention compute'" in site.error(text=TEXT)
    else:
        said = site.figure(text=TEXT).text
        assert "Score" in said and "%" not in said


def test_a_hub_model_is_judged_by_its_download_and_never_asks_the_hub(site, tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", None)
    store_as_first_released(site, "some/model", {"commit": COMMIT})
    assert STORED in shown(site)
    snapshot = save(tmp_path / "hub/models--some--model/snapshots" / COMMIT, "llama", pad=None)
    assert huggingface_hub.try_to_load_from_cache("some/model", "config.json", revision=COMMIT)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: snapshot)
    site.build()  # As under `serve`, where what it draws is cached for later builds.
    assert STORED not in shown(site)


def test_a_rerankers_first_record_gains_its_task(site):
    save(site.root / "m", "bert", num_labels=1)
    store_as_first_released(site)
    (site.root / "m/model.safetensors").unlink()
    assert f"Score {log(0.877 / 0.123):.4g}" in site.figure(text=TEXT, idiom="probabilities").text
