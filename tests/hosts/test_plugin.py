import shutil
import time

import pytest

from tests.hosts.other_sites import live_server
from tests.sites import MATERIAL, block


@pytest.mark.parametrize("theme", [MATERIAL, {"name": "mkdocs"}])
def test_figures_stay_out_of_search_and_other_pages_load_nothing(site, theme):
    site.config["theme"], site.plugins = theme, ["search"]
    site.write("docs/plain.md", "# Plain")
    built = site.build("# Home\n\nBefore\n\n" + block(document="b") + "Afterwards")
    index = (built.folder / "search/search_index.json").read_text()
    assert "Before" in index and "Afterwards" in index and "awful" not in index
    assert "awful" in built.soup.figure.text
    assert "assets/attention" not in (built.folder / "plain/index.html").read_text()
    assert sorted(p.name.split(".")[0] for p in built.folder.glob("assets/attention/*")) == [
        "attention",
        "attention",
        "download",
    ]


def test_serve_follows_models_and_corpora_and_survives_errors(site):
    site.write("weights/score.txt", "2")
    site.write(
        "counted.py",
        "import pathlib\nfrom lexicon import SCORES, model\nhere = pathlib.Path(__file__).parent\n"
        "SCORES['good'] = float((here / 'weights/score.txt').read_text())\n"
        "with open(here / 'loads.log', 'a') as log: log.write('x')\n",
    )
    site.settings["models"] = {"m": {"source": "counted:model", "files": ["weights"]}}
    site.write("reviews.csv", "id,text\na,good film\n")
    site.configure(block(document="a"))
    with live_server("mkdocs", site.root) as await_text:
        await_text('data-weight="0.75"')
        site.write("reviews.csv", "id,text\na,good long film\n")
        await_text('data-weight="0.6"')
        site.write("docs/index.md", block(document="zz"))
        await_text("attention-error")
        site.write("docs/index.md", block(text="good for us all"))
        await_text('data-weight="0.5"')
        assert (site.root / "loads.log").read_text() == "x"
        for score, weight in (("6", "0.7"), ("11", "0.8")):
            shutil.rmtree(site.root / "weights")
            time.sleep(0.7)
            site.write("weights/score.txt", score)
            await_text(f'data-weight="{weight}"')


def test_the_summary_counts_what_was_computed(site, caplog):
    caplog.set_level("INFO")
    for computed in ("2 results", "0 results"):
        site.build(block(document="a"))
        assert f"attention: 1 figure, {computed} computed\n" in caplog.text


def test_the_summary_names_a_model_whose_results_it_cannot_count(site, caplog):
    caplog.set_level("INFO")
    site.settings["models"] = {"m": "lexicon:model"}
    site.build(block(document="a"))
    assert "0 results computed, besides those of 'm', which are not stored" in caplog.text
