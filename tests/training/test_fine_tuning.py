"""`train --base`, on tiny encoders with random weights."""

import random
import shutil

import numpy as np
import pytest
import torch
from sklearn.metrics import confusion_matrix
from transformers import AutoModel, pipeline

from mkdocs_attention import explain
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.store import Store
from mkdocs_attention.corpus.source import open_corpus
from mkdocs_attention.engine.model_handle import ModelHandle
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.training import tuner
from tests import tiny_models

FILLER = ["a", "the", "it", "is", "was", "and", "film", "plot", "cast", "man"]


def reviews(count):
    chance = random.Random(0)
    for number in range(count):
        words = chance.choices(FILLER, k=7)
        words.insert(chance.randint(0, 7), "dull" if number % 3 else "fun")
        label = "Exclude" if number % 3 else "Include"
        yield {"id": f"r{number}", "text": " ".join(words), "decision": label}


def info_of(folder):
    handle = ModelHandle(ModelOptions(str(folder)), folder, Store(None))
    handle.refresh()
    return handle


def base_in(folder, family="bert", **settings):
    return tiny_models.build(folder / "base", family, num_hidden_layers=2, **settings)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, write_csv):
    return write_csv(tmp_path_factory.mktemp("corpus") / "reviews.csv", list(reviews(120)))


@pytest.fixture(scope="module")
def tuned(corpus, run_train):
    base, out = base_in(corpus.parent, head=False), corpus.parent / "tuned"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tuner, "RATE", 1e-2)  # Random weights have far to go.
        goal = "--recall", 0.8, "--positive", "Include"
        printed = run_train(corpus, "--base", base, "--out", out, "--epochs", 20, *goal)
    return out, printed


def test_the_card_is_what_transformers_finds_in_the_folder(tuned, corpus):
    handle = info_of(tuned[0])
    tests = handle.info.splits["test"]
    rows = [r for r in open_corpus({"source": corpus}, corpus) if r.digest in tests]
    found = pipeline("text-classification", str(tuned[0]), top_k=None)([r.body for r in rows])
    chances = [{each["label"]: each["score"] for each in row}["Include"] for row in found]
    predicted = ["Include" if p >= handle.info.threshold else "Exclude" for p in chances]
    matrix = confusion_matrix([row.labels[0] for row in rows], predicted)
    assert matrix.tolist() == handle.info.card.confusion
    assert matrix.trace() >= 0.85 * len(rows)
    ours = explain(tuned[0], rows[0].body)
    assert ours.probabilities["Include"] == pytest.approx(chances[0], abs=1e-5)
    assert (ours.threshold, ours.positive) == (handle.info.threshold, "Include")
    assert "Fine-tuned base" in tuned[1] and "logistic regression" in tuned[1]
    suffixes = {path.suffix for path in tuned[0].rglob("*.*")}
    assert suffixes <= {".json", ".safetensors", ".md", ".txt"}


@pytest.mark.parametrize("method", ["occlusion", "integrated-gradients", "lrp", "lime"])
def test_methods_find_the_word_that_it_learned(tuned, method):
    assert explain(tuned[0], "the cast was fun and the plot is", method).top(1) == ["fun"]


def test_either_kind_replaces_the_other_and_has_the_same_splits(tuned, corpus, run_train, tmp_path):
    out, quick = tmp_path / "model", ("--epochs", 1, "--force")
    run_train(corpus, "--out", out, *quick)
    lstm = {path.name for path in out.iterdir()}
    assert info_of(out).info.splits == info_of(tuned[0]).info.splits
    (out / "notes.md").write_text("mine")
    run_train(corpus, "--out", out, "--base", corpus.parent / "base", *quick)
    assert {p.name for p in out.iterdir()} == {"notes.md", *(p.name for p in tuned[0].iterdir())}
    with pytest.raises(AttentionError, match="already holds a model"):
        run_train(corpus, "--out", out)
    run_train(corpus, "--out", out, *quick)
    assert {path.name for path in out.iterdir()} == {"notes.md", *lstm}


@pytest.mark.parametrize("family", ["distilbert", "roberta", "electra"])
def test_a_base_keeps_its_encoder_and_loses_its_head(family, corpus, run_train, tmp_path):
    base = base_in(tmp_path, family, labels=("x", "y", "z"))
    outs = tmp_path / "one", tmp_path / "two"
    for out in outs:
        run_train(corpus, "--base", base, "--out", out, "--epochs", 1, "--words", 4)
    assert len({(out / "model.safetensors").read_bytes() for out in outs}) == 1
    before, after = (AutoModel.from_pretrained(folder).state_dict() for folder in (base, outs[0]))
    moved = {n: float((before[n] - after[n]).abs().max()) for n in before if "pooler" not in n}
    assert moved["embeddings.word_embeddings.weight"] == 0
    assert np.median(list(moved.values())) > 1e-5 and max(moved.values()) < 1e-2
    found = explain(outs[0], "the cast was fun and the plot is dull and it is a film")
    assert list(found.probabilities) == ["Exclude", "Include"] and found.cut_short
    assert info_of(outs[0]).info.card.cut_short == sum(
        map(sum, info_of(outs[0]).info.card.confusion)
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--no-attention"], "--no-attention is for the LSTM"),
        (["--second-target", "id"], "--second-target is for the LSTM"),
        (["--vectors", __file__], "--vectors is for the LSTM"),
        (["--device", "tpu"], "Unknown device"),
        (["--base", ""], "needs a hub id"),
        (["--base", "./no/such/folder"], "neither a folder nor a hub id"),
    ],
)
def test_what_cannot_work_is_refused(options, message, tuned, corpus, run_train, tmp_path):
    with pytest.raises(AttentionError, match=message):
        run_train(corpus, "--out", tmp_path / "m", "--base", corpus.parent / "base", *options)
    assert not (tmp_path / "m").exists()


def test_a_base_may_not_have_seen_the_held_out_rows(tuned, corpus, run_train, tmp_path):
    with pytest.raises(AttentionError, match="of the rows that are held out here"):
        run_train(corpus, "--out", tmp_path / "m", "--base", tuned[0], "--seed", 1)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_a_gpu_trains_what_a_processor_runs(tuned, corpus, run_train, tmp_path):
    run_train(corpus, "--out", tmp_path, "--base", tuned[0], "--epochs", 1, "--device", "cuda")
    assert explain(tmp_path, "the cast was fun", "occlusion", device="cpu").top(1) == ["fun"]


def test_a_writer_and_a_pickle_are_no_base(corpus, run_train, tmp_path):
    writer = tiny_models.build(tmp_path / "writer", "gpt2", head="CausalLM")
    with pytest.raises(AttentionError, match="takes an encoder"):
        run_train(corpus, "--out", tmp_path / "m", "--base", writer)
    (base_in(tmp_path) / "model.safetensors").unlink()
    torch.save({}, tmp_path / "base/pytorch_model.bin")
    with pytest.raises(AttentionError, match="is a pickle"):
        run_train(corpus, "--out", tmp_path / "m", "--base", tmp_path / "base")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "Upgrade"), ({"labels": ["a", "b"]}, "damaged"), ({"card": 1}, "damaged")],
)
def test_a_faulty_memory_is_refused(change, message, tuned, tmp_path):
    folder = shutil.copytree(tuned[0], tmp_path / "copy")
    tiny_models.edit_json(folder / "mkdocs_attention.json", **change)
    with pytest.raises(AttentionError, match=message):
        info_of(folder)
