import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_attention.analyses.probes.links import quantise
from mkdocs_attention.core.errors import AttentionError
from tests import tiny_models
from tests.inside.support import FILM, data_of, drawn, weights_of

ROUNDING = 0.008
BART_SIZES = ("layers", "attention_heads", "ffn_dim")
ENGLISH = "translate English to French: The dog sleeps."


@pytest.fixture(scope="module")
def attentions(bert):
    """[layer, head, query, key] for [CLS] the un ##watch ##able plot is not good [SEP]."""
    network = transformers.AutoModel.from_pretrained(bert, attn_implementation="eager")
    inputs = transformers.AutoTokenizer.from_pretrained(bert)(FILM, return_tensors="pt")
    with torch.no_grad():
        return torch.cat(network(**inputs, output_attentions=True).attentions).numpy()


def test_heads_holds_every_head_of_the_library(inside, attentions):
    drawing = drawn(inside, model="bert", text=FILM, idiom="heads", unit="token")
    assert data_of(drawing, "links")["rows"][:5] == ["[CLS]", "the", "un", "watch", "able"]
    heads = attentions.reshape(6, 10, 10)
    assert weights_of(drawing, "deferred") == pytest.approx(heads, abs=ROUNDING)
    previous = [np.trace(head, -1) / 10 for head in heads]
    layer, head = divmod(int(np.argmax(previous)), 2)
    assert drawing.facts.text("previous.head") == f"layer {layer}, head {head}"
    assert int(drawing.facts.text("previous")[:-1]) == pytest.approx(100 * max(previous), abs=1)


def test_a_word_sums_its_tokens_as_a_key_and_averages_them_as_a_query(inside, attentions):
    drawing = drawn(inside, model="bert", text=FILM, idiom="matrix", layer=-2)
    (found,), mean = weights_of(drawing), attentions[1].mean(axis=0)
    assert data_of(drawing, "links")["columns"] == ["[CLS]", *FILM.split(), "[SEP]"]
    assert found[1, 2] == pytest.approx(mean[1, 2:5].sum(), abs=ROUNDING)
    assert found[2, 1] == pytest.approx(mean[2:5, 1].mean(), abs=ROUNDING)
    assert "layer 1 · mean of 2 heads" in drawing.html()


@given(st.integers(1, 300), st.floats(0, 8), st.integers(0, 99))
def test_every_decoded_row_sums_to_one_even_a_level_one(count, sharpness, seed):
    scores = np.exp(np.random.default_rng(seed).normal(size=(4, count)) * sharpness)
    weights = scores / scores.sum(axis=1, keepdims=True)
    cells = quantise(weights).astype(float)
    assert ((cells / 255) ** 2).sum(axis=1) == pytest.approx(1, abs=0.0101)
    assert np.abs(cells - 255 * np.sqrt(weights)).max() <= 1


def test_cross_attention_is_that_of_the_steps_that_wrote_the_translation(inside):
    name = inside.settings["models"]["t5"]
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, attn_implementation="eager")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    written = network.generate(
        **tokenizer(ENGLISH, return_tensors="pt"),
        max_new_tokens=20,
        output_attentions=True,
        return_dict_in_generate=True,
    )
    steps = np.array([step[2][0, 3, -1].numpy() for step in written.cross_attentions])
    french = tokenizer.decode(written.sequences[0], skip_special_tokens=True)
    keys = {"model": "t5", "text": ENGLISH, "idiom": "matrix", "layer": 2, "head": 3}
    drawing = drawn(inside, **keys, unit="token")
    assert drawing.facts.text("translation") == french
    assert weights_of(drawing)[0, [0, -1]] == pytest.approx(steps[[0, -1]], abs=ROUNDING)
    assert data_of(drawing, "links")["rows"][-1] == "</s>"


def test_a_translation_model_stores_nothing_of_a_corpus_in_plain_sight(inside):
    pairs = "id,text,text_pair\n1,The dog sleeps.,Le chien dort.\n2,{},\n"
    inside.write("pairs.csv", pairs.format(ENGLISH))
    inside.settings["corpora"] = {"pairs": "pairs.csv"}
    keys = {"model": "t5", "idiom": "matrix"}
    figure = inside.figure(**keys, document="1", part="decoder")
    assert (
        '"columns":["<pad>","Le","chien","dort","."]'
        in figure.select_one("[data-links]")["data-links"]
    )
    assert not np.triu(weights_of(drawn(inside, **keys, document="1", part="decoder"))[0], 1).any()
    assert "The model writes Le chien dorme." in inside.figure(**keys, document="2").text
    both = inside.figure(model="t5", idiom=["node-link", "matrix", "heads"], document="2")
    assert both.text.count("The model writes") == 1
    assert drawn(inside, **keys, document="2").facts.text("translation") == "Le chien dorme."
    assert "encoder's" in inside.figure(**keys, document="2", part="encoder").text
    stored = "".join(path.read_text() for path in inside.store.rglob("*.json"))
    assert "chien" not in stored and "sleeps" not in stored


def test_bart_links_a_given_pair_and_a_model_that_never_stops_is_cut_off(inside, tmp_path):
    folder = tiny_models.build(tmp_path / "bart", "roberta")
    sizes = {f"{side}_{name}": 2 for side in ("encoder", "decoder") for name in BART_SIZES}
    words = len(transformers.AutoTokenizer.from_pretrained(folder))
    config = transformers.BartConfig(
        vocab_size=words, d_model=8, max_position_embeddings=32, **sizes
    )
    network = transformers.BartForConditionalGeneration(config)
    network.final_logits_bias[0, -1] = 100
    network.generation_config.forced_eos_token_id = None
    network.save_pretrained(folder)
    inside.settings["models"] = {"bart": str(folder)}
    drawing = drawn(inside, text="a dull film", text_pair="bad plot", idiom="heads")
    assert data_of(drawing, "links")["rows"] == ["<s>", "bad", "plot", "</s>"]
    assert weights_of(drawing, "deferred").sum(axis=-1) == pytest.approx(np.ones((4, 4)), abs=0.011)
    endless = drawn(inside, text="a film", idiom="matrix", unit="token")
    assert len(data_of(endless, "links")["rows"]) == 30 and " …" in endless.html()


def test_what_was_not_read_is_counted(inside, tmp_path):
    inside.settings["models"]["short"] = str(tiny_models.build(tmp_path / "short", limit=6))
    assert "6 words not read" in drawn(inside, model="short", text="a " * 10, idiom="matrix").html()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"text": "a " * 299}, "at most 300 rows and columns, and this one would have 301"),
        ({"layer": 3}, "no layer 3: the model has 3 layers"),
        ({"head": 2}, "no head 2"),
        ({"part": "cross"}, "for a translation model"),
        ({"window": "chunks"}, "one window"),
        ({"model": "demo"}, "needs a transformer"),
        ({"idiom": "image"}, "from a .jsonl file"),
    ],
)
def test_refusals(inside, keys, message):
    with pytest.raises(AttentionError, match=message):
        drawn(inside, **{"model": "bert", "text": FILM, "idiom": "matrix"} | keys)
