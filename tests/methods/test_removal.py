from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from mkdocs_attention.analyses.base import Request
from mkdocs_attention.analyses.kinds import DELETIONS
from mkdocs_attention.core.errors import AttentionError
from tests.methods.support import (
    TEXT,
    chances,
    job,
    logit,
    prediction,
    run,
    scored,
    tiny,
    words,
)

REMOVAL = ["occlusion", "lime", "shap"]
NUMBERS = " ".join(map(str, range(1, 31)))


def additive(found):
    return sum(int(word) % 7 - 3 for word in found) / 10


@pytest.mark.parametrize("family", ["lstm", "bert", "xlm-roberta"])
def test_occlusion_is_the_prediction_without_each_word(family):
    model, parts = tiny(family), ["a", "good", "unwatchable", "film", "not", "good"]
    found = run(model, " ".join(parts), "occlusion")
    whole = logit(chances(model, " ".join(parts))[1])
    for index, weight in enumerate(found.weights):
        without = chances(model, " ".join(parts[:index] + parts[index + 1 :]))
        assert found.without[index] == approx(without[1], abs=1e-6)
        assert weight == approx(whole - logit(without[1]), abs=1e-5)


@pytest.mark.parametrize("family", ["lstm", "bert"])
def test_unread_words_do_not_slide_into_the_window(family):
    read = "good " + "film " * 29
    found = run(tiny(family), read + "bad bad", "occlusion")
    assert len(found.spans) == 30
    assert found.without[0] == approx(chances(tiny(family), "film " * 29)[1], abs=1e-6)


def test_removal_keeps_the_boundary_of_a_pair():
    found = run(tiny("bert"), ("a dog runs", "the man sleeps"), "occlusion")
    assert found.without[2] == approx(
        chances(tiny("bert"), ("a dog", "the man sleeps"))[1], abs=1e-6
    )
    assert found.without[3] == approx(
        chances(tiny("bert"), ("a dog runs", "man sleeps"))[1], abs=1e-6
    )


def test_a_word_in_every_chunk_is_removed_from_them_all():
    model, premise = tiny("bert"), "good " * 27 + "bad " * 20
    found = run(model, (premise, "dull film"), "occlusion", window="chunks")
    assert len(found.spans) == 49
    shorter = [chances(model, (piece, "film")) for piece in ("good " * 27, "bad " * 20)]
    assert found.without[47] == approx(np.average(shorter, 0, [27, 20])[1], abs=1e-6)
    one = [chances(model, (piece, "dull film")) for piece in ("good " * 26, "bad " * 20)]
    assert found.without[0] == approx(np.average(one, 0, [27, 20])[1], abs=1e-6)


@pytest.mark.parametrize("method", REMOVAL)
@pytest.mark.parametrize("offset", [0, 30])
def test_an_additive_model_is_recovered_even_when_near_certain(method, offset):
    found = run(scored(lambda found: additive(found) + offset), NUMBERS, method)
    expected = [additive([word]) for word in NUMBERS.split()]
    assert found.weights == approx(expected, abs=1e-6)
    assert found.evidence.get("fit", 1) > 0.999 and found.evidence.get("stability", 1) > 0.999


@pytest.mark.parametrize("method", REMOVAL)
def test_each_occurrence_has_its_own_weight(method):
    model = scored(lambda found: found.count("good") - 3 * ("not good" in " ".join(found)))
    text = "good cast, not good plot"
    found = run(model, text, method)
    assert words(text, found) == ["good", "cast", "not", "good", "plot"]
    assert found.weights[0] > 0.5 and found.weights[3] < 0


@pytest.mark.parametrize("method", REMOVAL)
@pytest.mark.parametrize("text", ["one", TEXT, NUMBERS])
def test_a_constant_model_gives_zeros(method, text):
    found = run(scored(lambda _: 2), text, method)
    assert not any(found.weights) and found.evidence.get("stability", 1) == 1


@pytest.mark.parametrize("method", REMOVAL)
def test_work_too_large_to_hold_is_refused(method):
    with pytest.raises(AttentionError, match="max_words"):
        run(scored(len), "word " * 61_000, method)


def curves(model, text, attribution, window="first"):
    tested = replace(job(model, text), ranking=attribution and attribution.weights)
    return next(DELETIONS.run(model, Request(DELETIONS, window=window), [tested]))


def test_deletion_curves_by_hand():
    model = scored(lambda found: sum(map(int, found)) / 100 - 1)
    text = " ".join(map(str, [*range(11, 21), *range(1, 11)]))
    found = curves(model, text, run(model, text, "occlusion"))
    assert {0, 0.01, 0.05, 0.1, 0.2, 0.5, 1} <= set(found.shares)
    for share, top in [(0, 0), (0.01, 20), (0.05, 20), (0.1, 39), (0.5, 155), (1, 210)]:
        at = found.shares.index(share)
        assert logit(found.kept[at]) == approx(top / 100 - 1)
        assert logit(found.removed[at]) == approx((210 - top) / 100 - 1)
    random = curves(model, text, None)
    assert random == curves(model, text, None)
    assert all(np.greater(random.removed, found.removed)[1:-1])


def test_deletion_over_chunks_starts_from_the_mean():
    model, text = tiny("lstm"), " ".join([TEXT] * 9)
    found = curves(model, text, run(model, text, "lrp", window="chunks"), "chunks")
    whole = prediction(model, text, "chunks").probabilities[1]
    assert (found.removed[0], found.kept[-1]) == approx((whole, whole))
