import json
import shutil
from pathlib import Path

import pytest
import yaml
from PIL import Image

from mkdocs_attention.idioms.registry import IDIOMS
from mkdocs_attention.site.page import Page
from mkdocs_attention.site.project import Project
from tests.sites import Site, line

COLUMN = "3.3in"
TEXTS = {
    "latin": 'Café <s> a<b>c &amp; "q" isn\'t COVID-19, 3.5 :( 🙂 internationalisation '
    "https://example.org/" + "x" * 120 + " and then\nthe end.",
    "arabic": "هذا فيلم New York رائع جداً (good)، ولكن القصة مملة 3.5 مرات؟ " * 3,
    "cjk": "这部电影不好看，但是演员很 great。「映画」は面白い！한국 영화 " * 3,
    "hindi": "हिन्दी फ़िल्म बहुत अच्छी है। " * 4,
}
_MARKED = {
    "b": "The plot is dull and the cast is awful",
    "c": "The cast is great but the plot is dull",
}
_SEVERAL = {"documents": "all"}
_GPT2 = {"model": "gpt2", "text": "The keys to the cabinet"}
GPT2_STORE = Path(__file__).with_name("gpt2_store")
"""It stands in for the model, whose last digits depend on the processor. See remake_store."""
_KEYS = {
    "heatmap": _SEVERAL | {"cell": "text-luminance"},
    "metrics": _SEVERAL,
    "threshold": _SEVERAL,
    "position": _SEVERAL,
    "edits": _SEVERAL | {"prepend": ["great", "awful"]},
    "plausibility": _SEVERAL | {"rationale": "marks", "method": ["attention", "occlusion"]},
    **{name: {"model": "given", "document": "links"} for name in ("matrix", "node-link", "heads")},
    "image": {"model": "given", "document": "grid", "mode": ["soft", "hard"]},
    "states": {
        "model": "demo",
        "text": "Adults were randomly assigned to tea or water",
        "matches": 2,
    },
    "factors": {"model": "demo", "text": "Mice drank tea, and slept for six weeks", "factors": 3},
    "projection": _SEVERAL | {"model": "demo", "corpus": "demo"},
    "layers": _GPT2 | {"target": "are", "against": "is"},
}
EVERY_IDIOM = {name: {"idiom": name} | _KEYS.get(name, {"document": "d"}) for name in IDIOMS} | {
    "classes": _SEVERAL | {"idiom": "ranking", "min_documents": 1, "top": 4},
    "columns": {"document": "d", "idiom": "circle", "layout": "columns"},
    "compared": {"document": "c", "method": ["attention", "occlusion"], "idiom": "font-luminance"},
    "sink": _GPT2 | {"idiom": ["matrix", "node-link"], "layer": 5},
    "pair": {"text": "A good premise", "text_pair": "a dull claim", "idiom": "bar"},
}
"""A block for every idiom of the registry, and for other arrangements."""
EVERY_IDIOM = {name: {"model": "lexicon"} | keys for name, keys in EVERY_IDIOM.items()}


def full_site(folder, **config):
    """A site with all that `EVERY_IDIOM` needs."""
    site, names = Site(folder, **config), ["the", "فيلم", "电影", "good"]
    heads = [[[(h + r * c) % 4 / 4 + 0.1 for c in range(4)] for r in range(4)] for h in range(4)]
    lines = [
        {"format": 1, "id": "links", "rows": names, "matrix": [heads[:2], heads[2:]]},
        {"format": 1, "id": "grid", "image": "picture.png", "grid": heads[1]},
    ]
    Image.radial_gradient("L").save(folder / "picture.png")
    site.write("given.jsonl", "\n".join(map(json.dumps, lines)))
    marks = (line(text, [0, 0, 0, 1], id=id, probabilities={}) for id, text in _MARKED.items())
    site.write("marks.jsonl", "\n".join(map(json.dumps, marks)))
    site.settings["models"] |= {"marks": "marks.jsonl"}
    site.settings["models"] |= {"given": "given.jsonl", "gpt2": "openai-community/gpt2"}
    shutil.copytree(GPT2_STORE, site.store)
    return site


@pytest.fixture(scope="session")
def draw(tmp_path_factory):
    """A block's drawing, from its keys."""
    site = full_site(tmp_path_factory.mktemp("drawings"))
    project = Project(site.settings, site.root)

    def drawn(**keys):
        source = yaml.safe_dump({"model": "lexicon"} | keys)
        return Page(lambda: project, pytest.fail).add(source, str).drawing

    return drawn


@pytest.fixture(scope="session")
def tab(browser):
    page = browser.new_page()
    yield page
    page.close()
