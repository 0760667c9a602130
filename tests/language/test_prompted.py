"""A prompted language model on a site, against the library's own pass."""

import numpy as np
import pytest
import torch

from mkdocs_attention import explain, figure
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.prompts import Unanswered
from mkdocs_attention.site.project import Project
from tests.language.support import TEXT, Library, decoder
from tests.sites import MATERIAL, block, parse

PROMPT = "Review <b>: {text}\nVerdict:"
LABELS = {"bad": "dull", "good": "fun"}


@pytest.fixture
def prompted(site):
    site.settings["models"]["lm"] = {"source": str(decoder()), "prompt": PROMPT, "labels": LABELS}
    return site


def answers(text):
    library, context = Library(decoder()), PROMPT.replace("{text}", text)
    return np.exp([library.logs(context, f" {word}").sum() for word in LABELS.values()])


def test_the_figure_reveals_the_prompt_and_warns_of_what_went_unanswered(prompted):
    page = block(model="lm", text=TEXT, id="f") + "`attention:f.unanswered` `attention:f.on-prompt`"
    built = prompted.build(page)
    shown, share = built.soup.figure, numbers.share(1 - answers(TEXT).sum())
    assert built.warnings == [] and shown.select_one(".attention-listing").text == PROMPT
    assert "good is the answer “fun”" in shown.text and not shown.select("b")
    library = Library(decoder())
    ids = library.ids(PROMPT.replace("{text}", TEXT))
    output = library.network(torch.tensor([ids]), output_attentions=True)
    likeliest = library.tokenizer.decode(output.logits[0, -1].argmax()).strip()
    warning = shown.select_one(".attention-warning").text
    assert warning.startswith(f"{share} of the model's probability fell on none of the answers")
    assert f"rather start with “{likeliest}” (" in warning
    start, shares = len(library.ids("Review <b>: ")), output.attentions[-1][0, :, -1].mean(0)
    own = numbers.share(1 - shares[start : start + len(library.ids(TEXT))].sum().item())
    assert f"{own} on the prompt" in shown.text
    assert built.soup.main.find_all("p")[-1].text == f"{share} {own}"


def test_a_chat_template_is_revealed_for_a_next_token_and_an_output(site):
    site.settings["models"] = {"lm": str(decoder(chat=True))}
    for keys in ({}, {"output": "good"}, {"idiom": "heads"}):
        listing = site.figure(text=TEXT, **keys).select_one(".attention-listing")
        assert listing.text == "<|start|>user\n{text}<|end|>\n<|start|>assistant\n"
    assert not site.figure(text=TEXT, chat=False).select(".attention-listing")


def test_metrics_queries_and_a_threshold(prompted):
    texts = {
        document.id: (document.passage.text, document.labels)
        for document in Project(prompted.settings, prompted.root).corpus("reviews")
        if document.labels
    }
    chances = {id: answers(text) for id, (text, _) in texts.items()}
    good = {id: own[1] / own.sum() for id, own in chances.items()}
    threshold = float(np.median(list(good.values())))
    prompted.settings["models"]["lm"] |= {"threshold": threshold, "positive": "good"}
    wrong = [id for id, (_, truth) in texts.items() if (good[id] >= threshold) != ("good" in truth)]
    mean = np.mean([1 - own.sum() for own in chances.values()])
    claims = {
        "mistakes": {"min": len(wrong), "max": len(wrong)},
        "unanswered": {"min": float(mean - 1e-6), "max": float(mean + 1e-6)},
    }
    shown = prompted.figure(model="lm", documents="all", idiom="metrics", expect=claims)
    assert shown.text.startswith(f"On average, {numbers.share(mean)} of the model's")
    claims = {"documents": {"min": len(wrong), "max": len(wrong)}}
    assert wrong and prompted.figure(model="lm", documents={"correct": False}, expect=claims)


def test_beside_another_classifier_it_is_named_and_explains_the_same_class(prompted):
    shown = prompted.figure(model=["lexicon", "lm"], document="b", method="occlusion")
    assert [own.text for own in shown.select(".attention-summary")][:3] == [
        "lexicon: Occlusion for bad · log-odds · baseline: removal",
        "lm: Occlusion for bad · log-odds · baseline: removal",
        "The prompt of lm, with the answers “dull” and “fun”",
    ]
    assert "of lm's probability" in shown.select_one(".attention-warning").text


def test_a_block_the_settings_and_python_agree(prompted):
    prompted.settings["models"]["bare"] = str(decoder())
    keys = {"text": TEXT, "method": "occlusion"}
    own = prompted.figure(model="bare", prompt=PROMPT, labels=LABELS, **keys)
    assert own.text == prompted.figure(model="lm", **keys).text
    found = explain(decoder(), TEXT, prompt=PROMPT, labels=LABELS)
    assert found.unanswered == pytest.approx(1 - answers(TEXT).sum(), abs=1e-6)


def test_python_sets_two_prompts_side_by_side_and_draws_what_needs_the_model():
    prompts = [PROMPT, "{text} It was"]
    made = [explain(decoder(), TEXT, prompt=own, labels=LABELS) for own in prompts]
    for idiom in ("background", "probabilities", "faithfulness", "heads"):
        listings = parse(figure(made, idiom).html).select(".attention-listing")
        assert [own.text for own in listings] == prompts


def test_the_keyboard_opens_a_long_prompt_and_a_phone_holds_it(prompted, visit):
    prompted.config = {"theme": MATERIAL}
    built = prompted.build(block(model="lm", text="good", prompt="w" * 90 + " {text}"))
    page = visit(built.index, 360)
    listing = page.locator(".attention-listing")
    assert not listing.is_visible()
    page.locator("figure summary", has_text="Prompt").press("Enter")
    assert listing.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert listing.evaluate("own => own.scrollWidth <= own.clientWidth")


def test_a_view_without_the_text_names_no_token_that_the_text_has():
    instead = {"Yes": 0.4, "Secret": 0.3, "Maybe": 0.1, "yes": 0.01}
    case = Case(text="a secret, yes", answers=("yes", "no"), unanswered=0.9, instead=instead)
    assert Unanswered([case, case]).line().runs.endswith("start with “Yes” or “Maybe”.")
    assert "“Secret” (30.0%)" in Unanswered([case], quotes=True).line().runs
    calm = Unanswered([case, Case(text="a", unanswered=0.0)]).line()
    assert calm.role == "note" and "45%" in calm.runs and "for 1 of the 2 documents" in calm.runs


def test_a_blocks_prompt_goes_to_the_models_that_can_take_it(site):
    site.settings["models"]["lm"] = str(decoder())
    keys = {"text": TEXT, "prompt": PROMPT, "labels": LABELS, "method": "occlusion"}
    built = site.build(block(model=["lm", "lexicon", "demo"], **keys))
    assert built.warnings == []
    chances = answers(TEXT)
    assert numbers.probability(chances.max() / chances.sum()) in built.soup.figure.text
    lines = [own.text for own in built.soup.select(".attention-summary")]
    assert [own.split(": ")[0] for own in lines if "Occlusion" in own] == ["lm", "lexicon", "demo"]
    assert sum(own.startswith("The prompt") for own in lines) == 1
    (warning,) = site.build(block(model=["lexicon", "demo"], **keys)).warnings
    assert "The model 'lexicon': 'prompt' is only for a Hugging Face model" in warning
