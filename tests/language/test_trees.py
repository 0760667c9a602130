"""However a decoder shares its work, the numbers are those of the library's pass over each text."""

from functools import cache

import numpy as np
import pytest
import torch
from pytest import approx

from mkdocs_attention import explain
from mkdocs_attention.core.targets import Continuations
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.models import products
from mkdocs_attention.models.language import decoder
from mkdocs_attention.models.language.rows import Row
from mkdocs_attention.models.language.tree import Tree
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.transformer import arithmetic
from mkdocs_attention.models.transformer.loading import read_pretrained
from tests.language.support import TEXT, Library, save_decoder

SMALL = {"intermediate_size": 24, "num_key_value_heads": 1, "head_dim": 8}
MIXED = {"sliding_window": 5, "layer_types": ["sliding_attention", "full_attention"]}
# A family, its settings, and whether it reads a tree of any depth.
CASES = {
    "gpt2": ("gpt2", {}, True),
    "gpt2, scaled by layer": ("gpt2", {"scale_attn_by_inverse_layer_idx": True}, True),
    "llama": ("llama", {}, True),
    "qwen2": ("qwen2", MIXED | {"use_sliding_window": True}, True),
    "qwen3": ("qwen3", {}, True),
    "gemma": ("gemma", {}, True),
    "gemma2": ("gemma2", {"attn_logit_softcapping": 0.5}, True),
    "gemma3": ("gemma3_text", MIXED, True),
    "mistral": ("mistral", {"sliding_window": 9}, True),
    "mixtral": ("mixtral", SMALL | {"num_local_experts": 4}, True),
    "gpt_neo": (
        "gpt_neo",
        {"attention_types": [[["global", "local"], 1]], "window_size": 20},
        False,
    ),
    "gptj": ("gptj", {"rotary_dim": 4}, None),
    "bloom": ("bloom", {}, False),
    "falcon": ("falcon", {"alibi": True}, False),
    "mpt": ("mpt", {}, False),
    "mamba": ("mamba", {"state_size": 4}, False),
    "lfm2": ("lfm2", SMALL | {"layer_types": ["conv", "full_attention"]}, False),
}


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    @cache
    def loaded(case):
        family, settings, _ = CASES[case]
        folder = save_decoder(tmp_path_factory.mktemp(family), family, **settings)
        options = ModelOptions(source=str(folder), prompt="Say if it is good:\n{text}\nSo:")
        pretrained = read_pretrained(folder, "AutoModelForCausalLM", "text-generation")
        return decoder.Decoder(pretrained, options), Library(folder), folder

    return loaded


def related_rows(seed, count=14):
    """Removals from two texts with one start, with outputs that may start alike too."""
    random = np.random.default_rng(seed)
    texts = np.column_stack(
        [np.tile(random.integers(1, 99, 6), (2, 1)), random.integers(1, 99, (2, 22))]
    )
    outputs = [random.integers(1, 3, random.integers(1, 5)) for _ in range(count)]
    kept = random.random((count, texts.shape[1])) > random.choice([0, 0.05, 0.5], (count, 1))
    return [
        Row(texts[at % 2][kept[at]], output, int(random.integers(len(output))))
        for at, output in enumerate(outputs)
    ]


@pytest.mark.parametrize("seed", range(10))
def test_a_node_sees_just_the_tokens_before_it(seed):
    sequences = [np.concatenate([row.context, row.output]) for row in related_rows(seed)]
    tree = Tree(sequences)
    starts = {tuple(own[: end + 1]) for own in sequences for end in range(len(own))}
    assert len(tree.ids) == len(starts)
    nodes = np.arange(len(tree.ids))
    visible = tree.mask(nodes, nodes)[0, 0].numpy() == 0
    for sequence, path in zip(sequences, tree.paths, strict=True):
        for end, node in enumerate(path):
            assert tree.ids[visible[node]].tolist() == sequence[: end + 1].tolist()


@pytest.mark.parametrize("case", CASES)
@torch.no_grad()
def test_rows_have_the_librarys_probabilities(case, load, monkeypatch):
    model, library, _ = load(case)
    if (is_tree := CASES[case][2]) is not None:
        assert (model._tree_reach == np.inf) == is_tree
    rows = related_rows(len(case))
    expected = np.concatenate([library.logs(row.context, row.output)[row.first :] for row in rows])
    for size in (9, 512):
        monkeypatch.setattr(decoder, "TREE_TOKENS", size)
        assert model.log_probabilities(rows, "float32").numpy() == approx(expected, abs=2e-4)
    rough = model.log_probabilities(rows, "bfloat16").numpy()
    assert 0 < np.median(np.abs(rough - expected)) < 0.05
    monkeypatch.setattr(decoder, "LEAST_TREE_TOKENS", np.nan)
    assert model.log_probabilities(rows, "float32").numpy() == approx(expected, abs=2e-4)


@pytest.mark.parametrize("case", CASES)
def test_answers_share_a_pass_and_a_prompt_needs_no_gradient(case, load, monkeypatch):
    monkeypatch.setattr(products, "LEAST_PRODUCT", 0)
    model, library, _ = load(case)
    answers = ((5, 6, 7), (5, 8, 9), (4,), (5, 6))
    window = next(model.focused_windows(Passage(TEXT), Continuations(answers)))
    skipped, inputs = model.reusable(window), model.embed(window)[0].requires_grad_()
    assert CASES[case][2] in (None, skipped > 0)
    found = model.from_embeddings(window, inputs[skipped:].expand(2, -1, -1), "float32")[1]
    plain = torch.stack(
        [
            model.from_embeddings(
                next(model.focused_windows(Passage(TEXT), Continuations((own,)))),
                inputs[None],
                decoder.LIBRARY,
            )[0, 0]
            for own in answers
        ]
    )
    expected = [library.logs(window.ids, own).sum() for own in answers]
    assert found.tolist() == approx(expected, abs=3e-4)
    ours, theirs = (torch.autograd.grad(x.sum(), inputs)[0][skipped:] for x in (found, plain))
    assert (ours - theirs).abs().max() < 1e-3 * theirs.abs().max()


def test_occlusion_reads_nothing_twice_and_few_logits(load, monkeypatch):
    read, scored, run = [], [], decoder.logits_at

    def counting(network, own, rows, places):
        with network.get_input_embeddings().register_forward_pre_hook(
            lambda _, inputs: read.append(inputs[0].numel())
        ):
            scored.append(len(places))
            return run(network, own, rows, places)

    model, _, _ = load("llama")
    assert model._tree_reach
    monkeypatch.setattr(decoder, "logits_at", counting)
    text = np.arange(1, 61)
    model.log_probabilities([Row(np.delete(text, at), text[:2]) for at in range(60)], "float32")
    assert sum(read) < 60 * 60 * 0.55 and max(read) <= decoder.TREE_TOKENS
    assert sum(scored) == 120


def test_many_words_of_output_have_the_gradients_of_few(load):
    folder = load("gpt2")[2]
    many, few = (
        explain(folder, TEXT, "gradient", output=" ".join((TEXT.split() * 5)[:count]))
        for count in (40, 15)
    )
    for first, second in zip(many.output_words, few.output_words, strict=False):
        assert first.weights == approx(second.weights, abs=1e-4)
        assert first.output_weights == approx(second.output_weights, abs=1e-4)


@pytest.mark.parametrize("case", ["gemma3", "mamba"])
def test_a_document_is_the_same_alone_and_among_others(case, load):
    keys = {"prompt": "Say if it is good:\n{text}\nSo:", "labels": ["so odd", "not at all"]}
    texts = [TEXT, "The plot", f"{TEXT} fun", "awful", TEXT]
    together = explain(load(case)[2], texts, "gradient", **keys)
    for text, found in zip(texts, together, strict=True):
        alone = explain(load(case)[2], text, "gradient", **keys)
        assert found.probabilities == approx(alone.probabilities, rel=1e-3)


@pytest.mark.parametrize(
    "keys", [{"is_causal": True}, {"attn_mask": torch.eye(5, dtype=torch.bool).flip(0), "scale": 2}]
)
def test_attention_by_two_products_is_torchs(keys):
    query, key, value = torch.randn(3, 2, 4, 5, 8, generator=torch.Generator().manual_seed(0))
    given = query, key[:, :2] + 3, value[:, :2]
    expected = torch.nn.functional.scaled_dot_product_attention(*given, enable_gqa=True, **keys)
    found = arithmetic._attention(*given, enable_gqa=True, **keys)
    assert torch.allclose(found, expected, atol=1e-5)
