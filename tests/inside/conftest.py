import json
from pathlib import Path

import pytest
from PIL import Image

from tests import tiny_models
from tests.inside.support import FILM, GRID, MATRIX, TAGGED
from tests.sites import MATERIAL, Site, block


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return tiny_models.build(tmp_path_factory.mktemp("bert"), labels=("bad", "good"), limit=400)


def furnish(site, bert: Path):
    site.write("tagged.csv", TAGGED)
    site.write("given.jsonl", "".join(json.dumps(line) + "\n" for line in (MATRIX, GRID)))
    Image.new("RGB", (60, 40), "white").save(site.root / "white.png")
    site.settings = {
        "models": {"bert": str(bert), "given": "given.jsonl", "t5": "google-t5/t5-small"},
        "corpora": {"tagged": "tagged.csv"},
    }
    return site


@pytest.fixture
def inside(site, bert):
    return furnish(site, bert)


PAGES = {
    "links": block(model="given", document="cats", idiom="matrix", head=0, id="matrix")
    + block(model="given", document="cats", idiom="node-link", head=0, id="lines")
    + block(model="bert", text=FILM, idiom="heads", id="heads")
    + block(model="bert", text=FILM, idiom=["matrix", "node-link"], layer=1, head=1, id="one")
    + block(model="given", document="square", idiom="image", mode=["soft", "hard"], id="image"),
    "states": block(
        model="bert",
        documents="all",
        idiom="states",
        select="not good",
        threshold=0.2,
        tracks="pos",
        id="states",
    ),
    "rest": block(model="bert", text=FILM, idiom="factors", factors=3, id="factors")
    + block(model="bert", documents="all", idiom="projection", id="map"),
}


@pytest.fixture(scope="session")
def views_site(tmp_path_factory, bert):
    site = Site(tmp_path_factory.mktemp("inside"), theme=MATERIAL, use_directory_urls=False)
    furnish(site, bert)
    for name, page in PAGES.items():
        site.write(f"docs/deep/{name}.md", f"# {name}\n\n{page}")
    assert site.build("# Home").warnings == []
    return site


@pytest.fixture(scope="session")
def views(views_site):
    """A Material site of every view; the path of a page by its name."""
    return lambda name: views_site.root / "site" / "deep" / f"{name}.html"
