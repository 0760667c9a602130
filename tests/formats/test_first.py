"""What format 1 wrote must always open whole."""

import json
import re
import shutil

import pytest

from mkdocs_attention import explain
from mkdocs_attention.analyses.base import Request
from mkdocs_attention.analyses.probes.registry import GRIDS, LINKS
from mkdocs_attention.core import store
from mkdocs_attention.engine import interchange
from mkdocs_attention.engine.imported import ImportedExplainer
from mkdocs_attention.hosts.sites import open_site
from mkdocs_attention.models.lstm import checkpoint
from mkdocs_attention.site.settings import model_options
from tests.formats.support import CHECKPOINT, FIRST
from tests.sites import parse, weights_of

TEXT = "The plot is dull, not great"
ATTENTION = [0.0694127, 0.0587313, 0.0545464, 0.0588884, 0.620997, 0.137425]


def test_the_current_format_has_its_fixtures():
    kinds = {checkpoint: "model", store: "store", interchange: "explanations.jsonl"}
    for module, name in kinds.items():
        assert (FIRST.with_name(str(module.FORMAT)) / name).exists()


def test_the_checkpoint():
    found = checkpoint.read_checkpoint(CHECKPOINT)
    info = found.info
    assert (info.labels, info.threshold, info.positive) == (("bad", "good"), 0.4, "good")
    assert found.max_words == 12 and info.card.confusion == [[3, 1], [2, 4]]
    assert info.splits == {"train": ["212380a142bf"], "test": ["19660d19dba6"]}
    explained = explain(CHECKPOINT, TEXT)
    assert explained.weights == pytest.approx(ATTENTION, rel=1e-4)
    assert explained.probabilities["bad"] == pytest.approx(0.955381, rel=1e-4)


def test_every_entry_of_the_store():
    paths = list((FIRST / "store").rglob("*.json"))
    assert len(paths) == 12
    for path in paths:
        value = store.Store(FIRST / "store").get(path.parts[-3], path.parent.name + path.stem)
        assert value == json.loads(path.read_bytes())["value"]


@pytest.mark.parametrize("format", ["1", "2", "3"])
def test_the_store_draws_its_figures_without_the_weights(tmp_path, format):
    """Raising the revision of a method or probe rightly retires its results. Then take the block
    that uses it out of the fixture's page, and leave the store as it is."""
    shutil.copytree(
        FIRST, tmp_path / "site", ignore=shutil.ignore_patterns("*.safetensors", "store", "sampled")
    )
    shutil.copytree(FIRST.with_name(format) / "store", tmp_path / "site/store")
    site = open_site(tmp_path / "site/settings.yml")
    ((_, page),) = site.visit("")
    assert site.warnings == []
    words = weights_of(parse(page.placed[0].html("")).select_one(".attention-text"))
    assert [word for word, _ in words] == TEXT.replace(",", "").split()
    assert [weight for _, weight in words] == pytest.approx(ATTENTION, rel=5e-3)
    occluded = parse(page.placed[1].html("")).select_one("[data-without]")
    verdicts = json.loads(occluded["data-without"])
    assert len(verdicts) == 16 and all(re.fullmatch(r"bad [89]\d\.\d%", v) for v in verdicts)


def test_the_explanations():
    path = FIRST / "explanations.jsonl"
    (_, record), *_ = interchange.read_records(path)
    assert json.loads(interchange.from_record(record).to_json()).items() >= record.items()
    given = ImportedExplainer("given", path, model_options(path))
    documents = given.documents()
    ((_, case, links),) = given.findings(Request(LINKS), [documents["matrix"]], 1)
    assert [token.text for token in links.over(case.text).columns] == ["trama", "sosa"]
    ((_, case, grids),) = given.findings(Request(GRIDS), [documents["grid"]], 1)
    assert (case.text, grids.names, grids.weights) == ("A white field", ["look"], [[0, 1, 3, 0]])
    assert grids.picture.is_file()
