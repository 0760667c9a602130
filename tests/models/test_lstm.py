import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from scipy.special import softmax
from torch import nn

from mkdocs_attention.analyses.instance import Instance
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.iterators import batched
from mkdocs_attention.core.results.model_info import Card, ModelInfo
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.models.base import Window
from mkdocs_attention.models.lstm.checkpoint import Checkpoint, checkpoint_files
from mkdocs_attention.models.lstm.model import load_lstm
from mkdocs_attention.models.lstm.network import Network, Shape
from mkdocs_attention.models.lstm.vocabulary import UNKNOWN, Vocabulary

WORDS = ["a", "dull", "plot", "don't", "café", "pad", "00-year-old", "19"]
FILES = ["classifier.json", "vocabulary.json", "splits.json", "weights.safetensors"]
texts = st.lists(st.sampled_from([*WORDS, "zzz"]), min_size=1, max_size=6).map(" ".join)


def write_model(folder, attention=True):
    torch.manual_seed(0)
    vocabulary = Vocabulary(WORDS)
    network = Network(Shape(len(vocabulary), 3, 5, 4, attention))
    info = ModelInfo(("x", "y", "z"), False, attention, 0.25, "y", {"test": ["ab"]}, card=Card("d"))
    for name, content in checkpoint_files(Checkpoint(network, vocabulary, 6, info)).items():
        (folder / name).write_bytes(content)
    return info


@pytest.fixture(scope="module", params=[True, False], ids=["attention", "last states"])
def model(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lstm")
    write_model(folder, request.param)
    return load_lstm(folder)


def window(model, text):
    return next(model.windows(Passage(text)))


def by_the_book(network, ids):
    """Torch's own bidirectional LSTM, and then the published formulas."""
    lstm = nn.LSTM(5, 4, bidirectional=True).requires_grad_(False)
    leftward = {f"{name}_reverse": value for name, value in network.leftward.state_dict().items()}
    lstm.load_state_dict(network.rightward.state_dict() | leftward)
    states, (last, _) = lstm(network.embedding.weight[ids])
    p = {name: value.numpy() for name, value in network.state_dict().items()}
    alpha, pooled = None, last.flatten().numpy()
    if network.shape.attention:
        u = np.tanh(states.numpy() @ p["projection.weight"].T + p["projection.bias"])
        alpha = softmax(u @ p["context.weight"][0])
        pooled = alpha @ states.numpy()
    return p["output.weight"] @ pooled + p["output.bias"], alpha


@given(batch=st.lists(texts, min_size=1, max_size=4))
def test_a_document_in_any_batch_follows_the_formulas(model, batch):
    windows = [window(model, text) for text in batch]
    expected = [by_the_book(model.network, list(each.ids)) for each in windows]
    np.testing.assert_allclose(model.logits(windows), [row for row, _ in expected], atol=1e-6)
    if model.info.has_attention:
        for weights, (_, alpha) in zip(model.attention(windows), expected, strict=True):
            assert weights.shape == (1, 1, len(alpha))
            np.testing.assert_allclose(weights[0, 0], alpha, atol=1e-6)


def test_a_window_without_words_gives_the_bias(model):
    empty = Window(Passage(""), [], [])
    bias = model.network.output.bias.numpy()
    np.testing.assert_allclose(model.logits([empty])[0], bias)
    np.testing.assert_allclose(model.logits([window(model, "a dull plot"), empty])[1], bias)


@given(text=st.text(max_size=80))
def test_windows_cover_every_word_once(model, text):
    windows = list(model.windows(Passage(text)))
    assert [span for each in windows for span in each.spans] == list(find_words(text))
    assert all(len(each.ids) == 6 for each in windows[:-1])


def test_words_are_folded_and_rare_numbers_share_an_entry(model):
    typed = window(model, "DON’T Cafe\u0301 34-year-old 19 zzz")
    assert typed.ids == (*window(model, "don't café 00-year-old 19").ids, UNKNOWN)
    assert typed.unknown == 1


def test_no_text_spells_the_padding(model):
    assert 0 not in window(model, "a launch pad <pad> [PAD]").ids


def test_a_checkpoint_keeps_its_info(tmp_path):
    assert write_model(tmp_path) == load_lstm(tmp_path).info


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", ["missing", "halved", b"", b"[]", b"null", b"\xff\xfe\x00"])
def test_a_damaged_file_is_named_in_one_line(tmp_path, name, damage):
    write_model(tmp_path)
    path = tmp_path / name
    content = path.read_bytes()
    path.unlink()
    if damage != "missing":
        path.write_bytes(content[: len(content) // 2] if damage == "halved" else damage)
    with pytest.raises(AttentionError, match=name) as caught:
        load_lstm(tmp_path)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2.*Upgrade"),
        ({"labels": ["x", "y"]}, "damaged"),
        ({"max_words": 0}, "damaged"),
        ({"positive": "w"}, "damaged"),
    ],
)
def test_unusable_settings_are_refused(tmp_path, change, message):
    write_model(tmp_path)
    path = tmp_path / "classifier.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(AttentionError, match=message):
        load_lstm(tmp_path)


def test_weights_that_are_not_numbers_are_refused(tmp_path):
    write_model(tmp_path)
    path = tmp_path / "weights.safetensors"
    weights = {name: value.clone() for name, value in load_file(path).items()}
    weights["output.bias"][0] = torch.nan
    save_file(weights, path)
    with pytest.raises(AttentionError, match="damaged"):
        load_lstm(tmp_path)


def test_loading_imports_no_training_library():
    code = "import sys, mkdocs_attention.models.lstm.model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "torch" in loaded
    assert not {"sklearn", "scipy", "transformers"} & set(loaded)


PIECES = [*"a1 .,'-:)(<3@#\n_é\u0301\u200d\u0600🙂🇫这", "www.", "don't"]


@given(text=st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_its_windows_hold_the_words_that_grouping_would_find(model, text):
    passage, words = Passage(text), list(find_words(text))
    windows = list(model.windows(passage))
    assert [list(own.spans) for own in windows] == list(batched(words, model.max_words))
    assert [own.goes_on for own in windows] == [own is not windows[-1] for own in windows]
    for own in windows:
        plain = Window(passage, own.spans, own.ids)
        assert own.extent == plain.extent
        assert Instance(own, "word", None).units == Instance(plain, "word", None).units
