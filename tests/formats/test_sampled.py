"""What the first estimators of LIME and SHAP stored serves until the model can do better."""

import json
import shutil

import pytest

from mkdocs_attention.hosts.sites import open_site
from tests.formats.support import FIRST
from tests.sites import parse, weights_of


def figures(folder, format, *left_out):
    ignored = shutil.ignore_patterns("store", "sampled", *left_out)
    shutil.copytree(FIRST, folder, ignore=ignored, dirs_exist_ok=True)
    shutil.copy(FIRST / "sampled/index.md", folder / "docs")
    shutil.copytree(FIRST.with_name(format) / "sampled/store", folder / "store")
    site = open_site(folder / "settings.yml")
    ((_, page),) = site.visit("")
    drawn = [parse(own.html("")) for own in page.placed]
    assert site.warnings == [] and len(drawn) == 4
    return drawn


@pytest.mark.parametrize("format", ["1", "2"])
def test_they_serve_a_build_that_lacks_the_model(tmp_path, format):
    entries = (FIRST.with_name(format) / "sampled/store/weights").rglob("*.json")
    values = [json.loads(path.read_bytes())["value"] for path in entries]
    stored = {own["evidence"]["samples"]: own["weights"] for own in values}
    drawn = figures(tmp_path, format, "*.safetensors")
    for own, samples in zip(drawn, (1000, 40, 1016), strict=False):
        assert [weight for _, weight in weights_of(own)] == stored[samples]
        assert "two halves of the samples" in own.text and "±" not in own.text


def test_they_are_computed_again_when_the_model_is_there(tmp_path):
    for own in figures(tmp_path, "2")[:3]:
        assert "two halves" not in own.text
        assert "two seeds" in own.text or "The weights are exact" in own.text
