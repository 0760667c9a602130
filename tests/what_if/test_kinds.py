"""Every kind of model explains each version for what it explains in the first."""

import pytest
from pytest import approx

from mkdocs_attention import explain
from tests.language.kinds import KINDS, PAIRED, furnish
from tests.tasks.support import TAGS, Library, log_odds
from tests.what_if.support import drawn, grouped, weights

FIRST, SECOND, PAIR = "the plot is good", "the plot is not very dull", "a fun film was launch pad"


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"backbone", "tagger"}))
def test_a_version_has_the_weights_of_its_text_for_the_first_one_s_target(site, kind):
    keys = furnish(site, kind) | ({"text_pair": PAIR} if kind in PAIRED else {})
    settings = dict(site.settings["models"]["m"])
    source = settings.pop("source")
    first = explain(source, FIRST, "occlusion", **settings, **keys)
    held = dict(keys)
    if first.output:
        held = {"output": first.output.text}
    elif first.score is None:
        held.setdefault("target", first.typed.get(first.target, first.target))
    alone = explain(source, SECOND, "occlusion", **settings, **held)
    for column, more in {
        "variant": {"text": FIRST, "swap": {"good": "not very dull"}},
        "document": {"text": [FIRST, SECOND]},
    }.items():
        made = drawn(site, method="occlusion", **keys, **more)
        _, rows = grouped(made.export("csv"), column).values()
        assert weights(rows)[: len(alone.weights)] == approx(alone.weights, abs=2e-4)
        assert made.html() and made.export("svg")


def test_a_tagger_keeps_its_word_and_its_tag(site):
    furnish(site, "tagger")
    swap = {"good": ["plot is a"], "cast": ["dog"]}
    made = drawn(site, text="good cast plot", target="plot", swap=swap, method="occlusion")
    table = grouped(made.export("csv"), "variant")
    (tag,) = {row["target"] for rows in table.values() for row in rows}

    def chance(text, word):
        logits = Library(site.settings["models"]["m"]["source"])(text).logits
        return logits[0, 1 + word].softmax(-1)[TAGS.index(tag)].item()

    rows = table["good=plot is a+cast=dog"]
    whole = chance("plot is a dog plot", 4)
    assert float(rows[0]["probability"]) == approx(whole, abs=1e-4)
    without = log_odds(chance("is a dog plot", 3))
    assert weights(rows)[0] == approx(log_odds(whole) - without, abs=2e-4)
    followed = drawn(site, text="good cast plot", target="cast", swap=swap, method="occlusion")
    rows = grouped(followed.export("csv"), "variant")["cast=dog"]
    assert float(rows[0]["probability"]) > 0
    assert "lacks the words" in site.error(text="good cast", target="cast", swap={"cast": ""})
