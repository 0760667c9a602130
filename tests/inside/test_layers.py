"""The logit lens, against a model that is cut short and run by the library alone."""

import json
import shutil
from copy import deepcopy
from dataclasses import replace
from textwrap import indent

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_attention import explain, figure
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.idioms.inside.layer_chart import _ratios
from mkdocs_attention.site.figure import Figure
from tests import tiny_models
from tests.inside.support import FILM, drawn
from tests.language import halves
from tests.language.support import DECODERS, TEXT, Library, decoder, save_decoder
from tests.models import families
from tests.pages.checks import records, saved, serious_findings, sideways_scroll, tip
from tests.sites import MATERIAL, block, parse
from tests.tasks.support import NLI, PAIR, TAGS

AIM = {"text": "a dull plot is", "target": "good", "against": "bad"}


def lens(site, source, model_keys=None, **keys):
    site.settings["models"]["own"] = {"source": str(source)} | (model_keys or {})
    return drawn(site, model="own", idiom="layers", **keys)


def rows_of(drawing, **where):
    found = records(drawing.export("csv"))
    return [row for row in found if all(row[name] == own for name, own in where.items())]


def column(rows, name):
    return [row[name] for row in rows]


def cut_short(network, depth):
    """Copies of the network with its first layer, its first two, and so on."""
    for count in range(1, depth + 1):
        own = deepcopy(network)
        stack = own.get_decoder() if own.config.is_encoder_decoder else own.base_model
        lists = (each for each in stack.modules() if isinstance(each, torch.nn.ModuleList))
        del next(lists)[count:]
        stack.config.num_hidden_layers = count
        yield own.eval()


def next_logs(library, ids, depth=2):
    """[layer, position, vocabulary]."""
    passes = (
        own(torch.tensor([ids]), use_cache=False) for own in cut_short(library.network, depth)
    )
    return torch.cat([own.logits for own in passes]).double().log_softmax(-1)


def check_positions(rows, logs, wanted, tokenizer):
    assert rows
    for row in rows:
        own, id_ = logs[int(row["layer"]), int(row["position"]) - 1], wanted(int(row["position"]))
        assert row["target probability"] == pytest.approx(own[id_].exp().item(), rel=1e-3)
        assert row["target rank"] == own.argsort(descending=True).tolist().index(id_) + 1
        assert row["top probability"] == pytest.approx(own.max().exp().item(), rel=1e-3)
        if (top := tokenizer.decode([own.argmax()]).strip()).isalpha() and top.isascii():
            assert row["top"] == top


@pytest.mark.parametrize("family", DECODERS)
def test_each_layer_reads_as_the_model_would_if_it_ended_there(site, tmp_path, family):
    # This OPT projects its last state to a narrower one.
    more = {"word_embed_proj_dim": 8} if family == "opt" else {}
    source = save_decoder(tmp_path / family, family, num_hidden_layers=3, **more)
    library, drawing = Library(source), lens(site, source, **AIM)
    ids, (good,), (bad,) = map(library.ids, (AIM["text"], " good", " bad"))
    logs, rows = next_logs(library, ids, 3), rows_of(drawing)
    assert len(rows) == 3 * len(ids)
    check_positions(rows, logs, lambda _: good, library.tokenizer)
    ratios = (logs[:, -1, good] - logs[:, -1, bad]).tolist()
    assert column(rows_of(drawing, position=len(ids)), "score") == pytest.approx(ratios, abs=1e-4)
    (case,) = drawing.subject.cases("own")
    last = drawing.view.facts["probability.layer-2"]
    assert last == pytest.approx(case.probabilities["good"], rel=1e-4)


def test_gpt2_settles_on_the_plural_where_its_own_norm_and_head_say(site):
    source, text = "openai-community/gpt2", "The keys to the cabinet"
    drawing = lens(site, source, text=text, target="are", against="is")
    library = Library.__wrapped__(source)
    network, (are, is_) = library.network, library.ids(" are is")
    *early, last = network(torch.tensor([library.ids(text)]), output_hidden_states=True)[
        "hidden_states"
    ][1:]
    states = torch.cat([*map(network.transformer.ln_f, early), last])
    logs = network.lm_head(states).double().log_softmax(-1)
    check_positions(rows_of(drawing), logs, lambda _: are, library.tokenizer)
    leads = drawing.view.facts["leads"]
    ahead = (logs[:, -1, are] > logs[:, -1, is_]).tolist()
    assert all(ahead[leads:]) and not ahead[leads - 1]
    assert f"“are” leads “is” from layer {leads} on" in parse(drawing.html()).text


def test_a_target_of_several_tokens_is_charted_whole_and_ranked_token_by_token(site):
    library = Library(decoder("llama"))
    drawing = lens(site, decoder("llama"), text=TEXT, target="very good fun", against="bad")
    ids, said, (bad,) = map(library.ids, (TEXT, " very good fun", " bad"))
    logs = next_logs(library, ids + said)
    wanted = lambda number: said[max(0, number - len(ids))]  # noqa: E731
    check_positions(rows_of(drawing), logs, wanted, library.tokenizer)
    whole = logs[:, range(len(ids) - 1, len(ids) + 2), said].sum(1) - logs[:, len(ids) - 1, bad]
    scores = column(rows_of(drawing, position=len(ids)), "score")
    assert scores == pytest.approx(whole.tolist(), abs=1e-4)
    assert "“very good fun” is 3 tokens and “bad” is 1 token." in parse(drawing.html()).text


def test_an_output_has_a_column_for_each_of_its_first_tokens(site):
    library = Library(decoder())
    ids, said = library.ids(TEXT), library.ids(" not very good")
    drawing = lens(site, decoder(), text=TEXT, output="not very good", positions=2)
    rows, logs = rows_of(drawing), next_logs(library, ids + said)
    assert column(rows, "target token") == ["not", "very"] * 2
    check_positions(rows, logs, lambda number: said[number - len(ids)], library.tokenizer)
    whole = library.logs(ids, said).sum()
    assert drawing.view.facts["score.layer-1"] == pytest.approx(whole, abs=1e-4)
    assert "1 more token" in parse(drawing.html()).text
    written = lens(site, decoder(), text=TEXT, generate=4)
    assert set(column(rows_of(written, layer=1), "target rank")) == {1}


@pytest.mark.parametrize("family", ["t5", "bart"])
def test_an_encoder_decoder_shows_its_decoders_layers(site, family):
    library = halves.Library(halves.halves(family))
    drawing = lens(site, halves.halves(family), text=FILM, output="a good film")
    labels = library.before + library.ids("a good film")
    inputs = library.tokenizer(FILM, return_tensors="pt").input_ids
    passes = (
        own(inputs, labels=torch.tensor([labels]), use_cache=False).logits
        for own in cut_short(library.network, 3)
    )
    logs, rows = torch.cat(list(passes)).double().log_softmax(-1), rows_of(drawing)
    assert len(rows) == 3 * (len(labels) - len(library.before))
    check_positions(rows, logs, lambda number: labels[number - 1], library.tokenizer)
    assert "3 decoder layers" in drawing.html()


def test_a_chat_templates_tokens_get_no_columns_but_the_last(site):
    source = decoder("llama", chat=True)
    drawing = lens(site, source, text="a good film", target="!")
    assert column(rows_of(drawing, layer=0), "token") == ["a", "good", "film", "↵"]
    assert "tokens of the prompt" in drawing.html()


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "gpt2"])
def test_a_classifiers_head_gives_a_verdict_after_each_layer(site, tmp_path, family):
    source = tiny_models.build(tmp_path / family, family, labels=("a", "b", "c"))
    drawing = lens(site, source, text=FILM, target="b")
    network = transformers.AutoModelForSequenceClassification.from_pretrained(source)
    inputs = transformers.AutoTokenizer.from_pretrained(source)(FILM, return_tensors="pt")
    network.config.use_cache = False
    logits = torch.cat([own(**inputs).logits for own in cut_short(network, 3)]).detach()
    rows = rows_of(drawing)
    found = [[row[f"probability.{name}"] for name in "abc"] for row in rows]
    np.testing.assert_allclose(found, logits.softmax(-1), atol=1e-5)
    assert column(rows, "prediction") == ["abc"[at] for at in logits.argmax(-1)]
    assert rows[-1]["prediction"] == drawing.facts.text("prediction")


HEADS = {
    "tag": ({"head": "TokenClassification", "labels": TAGS}, {"target": "dull"}),
    "answer": ({"head": "QuestionAnswering"}, {"text_pair": PAIR}),
    "score": ({"labels": ("stars",), "problem_type": "regression"}, {}),
    "reranker": ({"labels": ("LABEL_0",)}, {"text_pair": PAIR}),
    "similarity": ({"head": False}, {"text_pair": PAIR, "task": "sentence-similarity"}),
    "entailment": ({"labels": NLI}, {"hypothesis": "it is {}", "labels": ["good", "not fun"]}),
}


@pytest.mark.parametrize("kind", HEADS)
def test_any_head_reads_a_layer_as_it_does_in_a_model_that_ends_there(tmp_path, kind):
    settings, keys = HEADS[kind]
    source = tiny_models.build(tmp_path / "whole", **settings)
    whole = explain(source, TEXT, **keys)
    figure(whole, "layers").save(tmp_path / "layers.csv")
    rows = records((tmp_path / "layers.csv").read_bytes())
    for depth, row in enumerate(rows, 1):
        short = shutil.copytree(source, tmp_path / str(depth))
        tiny_models.edit_json(short / "config.json", num_hidden_layers=depth)
        aim = {"target": whole.target} if kind == "answer" else {}
        own = explain(short, TEXT, **keys | aim)
        if own.score is not None:
            assert row["score"] == pytest.approx(own.score, abs=1e-4)
        elif aim:
            assert row["probability"] == pytest.approx(own.probabilities[own.target], abs=1e-4)
        else:
            found = {name: row[f"probability.{name}"] for name in own.probabilities}
            assert found == pytest.approx(own.probabilities, abs=1e-4)
    assert len(set(column(rows, "score"))) == 3


def test_layers_that_share_one_module_are_told_apart(site, tmp_path):
    source = families.save(tmp_path / "deep", "albert", num_hidden_layers=3)
    found = column(rows_of(lens(site, source, text="a good film")), "probability.LABEL_1")
    for depth, chance in enumerate(found, 1):
        tiny_models.edit_json(source / "config.json", num_hidden_layers=depth)
        own = families.Library(source, "a good film").probabilities[1]
        assert chance == pytest.approx(own, abs=1e-5)
    assert len(found) == 3


def test_a_prompted_classifier_scores_each_whole_answer_after_each_layer(site):
    library, labels = Library(decoder()), {"Yes": "very good", "No": "bad"}
    keys = {"prompt": "{text} It is", "labels": labels}
    drawing = lens(site, decoder(), keys, text="a dull plot.", target="yes")
    ids, said, (bad,) = map(library.ids, ("a dull plot. It is", " very good", " bad"))
    logs = next_logs(library, ids + said)
    odds = logs[:, [len(ids) - 1, len(ids)], said].sum(1) - logs[:, len(ids) - 1, bad]
    found = column(rows_of(drawing), "probability.Yes")
    assert found == pytest.approx(odds.sigmoid().tolist(), abs=1e-5)


def test_documents_targets_and_models_each_get_their_own_view(site, bert):
    site.settings["models"] = {"a": str(decoder()), "b": str(decoder("llama")), "c": str(bert)}
    keys = {"idiom": "layers", "documents": ["a", "b"], "positions": 1}
    drawing = drawn(site, model=["a", "b"], target=["good", "bad"], **keys)
    views = {tuple(row[n] for n in ("model", "target", "document")) for row in rows_of(drawing)}
    assert len(views) == 8
    assert all(row["target"] == row["target token"] for row in rows_of(drawing))
    assert {"leads.a", "leads.b"} <= set(drawing.view.facts)
    # Its method is attention, which takes no target of its own.
    both = drawn(site, model="c", target="all", **keys)
    assert set(column(rows_of(both), "target")) == {"bad", "good"}


def test_the_python_interface_draws_the_blocks_figure_and_checks_claims(site):
    text, *aim = AIM.items()
    found, own = explain(decoder(), text[1], **dict(aim)), lens(site, decoder(), **AIM)
    rank = own.view.facts["rank.layer-0"]
    made = figure(found, "layers", expect={"rank.layer-0": {"min": rank, "max": rank}})
    grids = (parse(html).select_one(".attention-layers").text for html in (made.html, own.html()))
    assert next(grids) == next(grids)
    with pytest.raises(AttentionError, match="A claim is false"):
        figure(found, "layers", expect={"rank.layer-0": {"min": rank + 1}})


def test_the_store_cannot_spell_the_document_and_serves_without_the_model(site):
    source = save_decoder(site.root / "own")
    site.settings["models"] = {"own": "own"}
    page = block(document="b", idiom="layers", target="good")
    before = site.build(page).soup.select_one("figure")
    (stored,) = (site.store / "layers").rglob("*.json")
    assert isinstance(json.loads(stored.read_text())["value"], str)
    (source / "model.safetensors").unlink()
    assert site.build(page).soup.select_one("figure") == before and "dull" in before.text


def test_what_has_no_layers_or_too_many_cells_is_refused(site, tmp_path, monkeypatch):
    for model in ("demo", "lexicon"):
        with pytest.raises(AttentionError, match="needs a Hugging Face transformer") as caught:
            drawn(site, model=model, text=FILM, idiom="layers")
        assert caught.value.key == "model"
    with pytest.raises(AttentionError, match="no trained head"):
        lens(site, tiny_models.build(tmp_path / "bare", head=False), text=FILM)
    monkeypatch.setattr("mkdocs_attention.core.results.layers.MOST_CELLS", 20)
    with pytest.raises(AttentionError, match="at most 20 cells"):
        lens(site, decoder(), documents="all")


@given(st.lists(st.floats(-3000, 3000), min_size=1, max_size=8))
def test_the_axis_of_ratios_holds_every_column_and_tells_its_ticks_apart(logs):
    axis = _ratios(logs)
    assert all(0 <= axis.share(value) <= 1 for value in [*logs, *axis.labelled])
    rising = [axis.show(tick) for tick in axis.labelled if tick >= 0]
    assert rising[0] == "even" and len(set(rising)) == len(rising) <= 9


def test_a_phone_starts_at_the_prediction_and_keys_reach_every_cell(site, visit, tmp_path):
    drawing = lens(site, decoder(), text="the <b> plot is dull but the cast is", target="good")
    Figure(replace(drawing, download=True), str).save(tmp_path / "page.html")
    page = visit(tmp_path / "page.html", 360)
    assert sideways_scroll(page) <= 1 and serious_findings(page) == []
    cells = page.locator(".attention-pinned [data-tip]")
    assert cells.first.bounding_box()["x"] < 0 < cells.last.bounding_box()["x"] < 330
    page.focus(".attention-body")
    page.keyboard.press("Home")
    assert tip(page).startswith("After layer 0\n“good”: ")
    page.keyboard.press("Tab")
    assert tip(page).startswith("Layer 1, after “t”")
    page.keyboard.press("End")
    page.keyboard.press("ArrowUp")
    rank = drawing.view.facts["rank.layer-1"]
    assert tip(page).startswith("Layer 1, after “is”") and f"“good”: rank {rank}," in tip(page)
    assert records(saved(page, "figure", "csv").path().read_bytes()) == rows_of(drawing)


def test_other_browsers_start_at_the_end_with_the_layers_named(site, other_browser, tmp_path):
    Figure(lens(site, decoder(), text=" ".join([TEXT] * 3)), str).save(tmp_path / "page.html")
    frame, names, cells = other_browser.goto(tmp_path / "page.html", 800).evaluate(
        """() => [...document.querySelectorAll('.attention-layers, .attention-pinned div div')]
          .slice(0, 3).map(part => part.getBoundingClientRect().toJSON())"""
    )
    assert cells["left"] < 0
    assert [names["left"], cells["right"]] == pytest.approx([frame["left"], frame["right"]], abs=20)


def test_in_a_printed_tab_the_chart_fits_the_sheet_and_the_grid_shows_its_end(site, visit):
    site.settings["models"] = {"own": str(decoder())}
    tabs = ["pymdownx.superfences", {"pymdownx.tabbed": {"alternate_style": True}}]
    site.config = {"theme": MATERIAL, "markdown_extensions": tabs}
    inner = indent(block(text=" ".join([TEXT] * 3), idiom="layers"), "    ")
    page = visit(site.build(f'=== "A"\n\n{inner}').index, 800)
    page.emulate_media(media="print")
    frame, grid = (page.locator(f".attention-{n}").bounding_box() for n in ("from-end", "pinned"))
    assert frame["width"] > 700 and frame["x"] + frame["width"] <= 800
    assert grid["x"] + grid["width"] == pytest.approx(frame["x"] + frame["width"], abs=2)
