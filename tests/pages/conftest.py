import pytest

from mkdocs_attention.idioms.registry import IN_TEXT
from tests.sites import MATERIAL, Site, block

MIXED = "هذا فيلم New York رائع"
PAGES = {
    "index": "Notice [the cast](attention:one) and [this](attention:one/plot).\n\n"
    + block(document="a", id="one", caption="A [link](#one).", reveal=True)
    + '=== "First"\n\n    Text\n\n=== "Second"\n\n    ```attention\n'
    + "    document: b\n    id: tabbed\n    ```\n",
    "in-text": "".join(block(document="d", idiom=name, id=name) for name in IN_TEXT)
    + block(document="c", idiom="all", method="occlusion", id="signed")
    + block(text="great film", idiom="font-luminance", id="shades")
    + block(text="great i a", idiom="bar", id="room")
    + block(
        text="Café 🙂 İyi 👩‍👩‍👧 good Good https://example.org/" + "x" * 300, idiom="all", id="odd"
    ),
    "pickers": block(documents=["a", "b", "c"], idiom=["bar", "circle"], id="both")
    + block(document="c", method="occlusion", target="all", id="targets")
    + block(document="c", method=["attention", "occlusion"], id="linked")
    + block(document="d", idiom="chunks", id="chunks")
    + block(documents="all", idiom="metrics", id="metrics"),
    "mixed": "".join(block(text=MIXED, idiom=name, id=name) for name in IN_TEXT),
    "heatmap": block(
        documents="all",
        idiom="heatmap",
        cell="all",
        words=["plot", "cast", "good", "awful"],
        id="small",
    )
    + block(corpus="demo", documents="all", idiom="heatmap", top=40, id="wide"),
    "summaries": block(
        document="c", idiom=["hierarchy", "ranking", "probabilities"], layout="columns"
    )
    + block(document="d", idiom="circle", layout="columns")
    + block(documents="all", idiom=["ranking", "position", "faithfulness"], method="occlusion"),
}


@pytest.fixture(scope="session")
def gallery(tmp_path_factory):
    """A Material site of every kind of figure; the path of a page by its name."""
    site = Site(
        tmp_path_factory.mktemp("gallery"),
        theme=MATERIAL,
        use_directory_urls=False,
        markdown_extensions=[{"pymdownx.tabbed": {"alternate_style": True}}],
    )
    for name, page in PAGES.items():
        site.write(f"docs/{name}.md", f"# {name}\n\n{page}")
    built = site.build()
    assert built.warnings == []
    return lambda name: built.folder / f"{name}.html"
