"""Blocks, captions, references and faults in Sphinx's HTML."""

import os

import pytest
from click.testing import CliRunner
from sphinx.errors import ConfigError

from mkdocs_attention.cli.main import main
from tests.hosts.sphinx_sites import SphinxSite, directive
from tests.inside.support import MATRIX
from tests.sites import REVIEWS, Site, block, line, parse, weights_of

TOCTREE = "```{toctree}\n:glob:\n\n*\n```\n\n"


@pytest.fixture
def site(tmp_path):
    return SphinxSite(tmp_path / "project")


def page_of(built, name):
    return parse((built.folder / f"{name}.html").read_text())


def test_every_way_to_write_a_block_gives_the_figure_that_mkdocs_draws(site, tmp_path):
    site.write(
        "rest.rst",
        "Rest\n====\n\n"
        + directive("code-block:: attention", "", "document: b")
        + directive("attention-figure::", "", "document: b")
        + directive("attention-figure::", "document: b")
        + directive("attention:: Mind the gap.")
        + directive("code-block:: yaml", "", "document: b"),
    )
    built = site.build(
        f"# Home\n\n{TOCTREE}{block(document='b')}"
        "> ~~~ attention\n> document: b\n> ~~~\n\n"
        "```{attention-figure}\ndocument: b\n```\n\n"
        "```{attention}\nMind the gap.\n```\n\n"
        f"````markdown\n{block(document='b')}````\n"
    )
    assert built.warnings == []
    expected = Site(tmp_path / "mkdocs").figure(document="b")
    for page in (built.soup, page_of(built, "rest")):
        assert page.select("figure") == [expected] * 3
        assert "Mind the gap." in page.select_one(".admonition.attention").text
        assert "document" in page.pre.text


def test_captions_are_numbered_and_references_find_them(site):
    site.write(
        "rest.rst",
        "Rest\n====\n\n.. _outer:\n\n"
        + directive(
            "attention-figure::", "", "document: a", "id: one", "caption: See :doc:`index`."
        )
        + directive("code-block:: attention", ":caption: By *option*", ":name: opt", "", "text: ok")
        + ":numref:`one` :numref:`outer` :numref:`opt` :numref:`index/one` :ref:`Two`\n",
    )
    built = site.build(
        f"# Home\n\n## One\n\n{block(document='b', id='one', caption='A *dull* [one](rest.rst)')}"
        + block(document="c", id="Two", caption="Sure: `attention:Two.probability`")
        + f"{{numref}}`one` [](#two) {{numref}}`opt` [cast](attention:one)\n\n{TOCTREE}"
    )
    assert built.warnings == []
    home, rest = built.soup, page_of(built, "rest")
    assert [n.text.strip() for n in home.select("figcaption .caption-number")] == [
        "Fig. 1",
        "Fig. 2",
    ]
    assert home.figcaption.em.text == "dull" and home.figcaption.a["href"] == "rest.html"
    assert [caption.text for caption in rest.select(".caption-text")] == ["See Home.", "By option"]
    sure = f"Sure: {home.select_one('.attention-value').text}"
    assert [
        (a.text, a["href"]) for a in home.select("section > p > a, section > p > span > a")
    ] == [
        ("Fig. 1", "#one-2"),
        (sure, "#Two"),
        ("Fig. 4", "rest.html#opt"),
        ("cast", "#one-2"),
    ]
    assert [(a.text, a["href"]) for a in rest.select("section > p > a")] == [
        ("Fig. 3", "#one"),
        ("Fig. 3", "#outer"),
        ("Fig. 4", "#opt"),
        ("Fig. 1", "index.html#one-2"),
        (sure, "index.html#Two"),
    ]
    for page in (home, rest):
        ids = [element["id"] for element in page.select("[id]")]
        assert len(ids) == len(set(ids))
        assert {a["href"][1:] for a in page.select("section a[href^='#']")} <= set(ids)


def test_a_reference_that_could_mean_several_figures_names_them(site):
    for name in "ab":
        site.write(f"{name}.md", f"# Page\n\n{block(document=name, id='same', caption='Same')}")
    (warning,) = site.build(f"# Home\n\n{{ref}}`same`\n\n{TOCTREE}").warnings
    assert warning.startswith("index.md:3: ") and "'a/same', 'b/same'" in warning


def test_inline_values_and_cues_in_both_markups_and_in_navigation(site):
    site.write(
        "rest.rst",
        "It is ``attention:b.prediction``\n================================\n\n"
        ":attention:`b.truth`, `attention:b.top-1`, `the cast <attention:b>`_, "
        "`this <attention:b/awful>`__.\n\n"
        + directive("only:: latex", "", ".. attention-figure::", "", "   document: a")
        + directive("attention-figure::", "", "document: b", "id: b"),
    )
    built = site.build(
        f"# Home\n\n`attention:a.prediction` {{attention}}`a.title` [*plot*](attention:a)\n\n"
        f"{block(document='a', id='a')}{TOCTREE}"
    )
    assert built.warnings == []
    home, rest = built.soup, page_of(built, "rest")
    assert [v.text for v in home.select(".attention-value")] == ["good", "A good film"]
    assert home.select_one("a.attention-cue[href='#a'][data-lights=plot] > em")
    assert [v.text for v in rest.select("section .attention-value")] == ["bad", "bad", "awful"]
    assert [a["data-lights"] for a in rest.select(".attention-cue")] == ["the cast", "awful"]
    assert home.select_one(".toctree-l1").text == "It is bad" and "It is bad" in rest.title.text
    assert len(rest.select("figure")) == 1


def test_faults_are_located_shown_and_repeated_until_mended(site):
    site.write(
        "sub/rest.rst",
        ":orphan:\n\n"
        + directive("code-block:: attention", ":name: x", "", "", "document: a", "idiom: barr")
        + "Some prose\nand ``attention:nope.top``.\n",
    )
    index = "---\nkey: value\n---\n# Home\n\n```attention\n\nidiom: bar\ndocument: zz\n```\n\n"
    built = site.build(index + block(document="a", expect={"prediction": "bad"}))
    places = [warning.partition(": WARNING: ")[0] for warning in built.warnings]
    assert places == ["index.md:9", "index.md:14", "sub/rest.rst:8", "sub/rest.rst:11"]
    assert "Did you mean 'bar'?" in built.warnings[2]
    box = page_of(built, "sub/rest").select_one("div.attention-error#x")
    assert box.text.startswith("sub/rest.rst:8: ")
    assert site.build().warnings == built.warnings


def test_bad_settings_end_the_build_with_their_cause(site):
    site.settings["modles"] = {}
    with pytest.raises(ConfigError, match=r"attention_settings: .*Did you mean 'models'"):
        site.build("# Home")


def test_figures_stay_out_of_search_and_other_pages_load_nothing(site):
    site.write("plain.md", "# Plain")
    built = site.build(f"# Home\n\nZebra\n\n{block(documents='all', idiom='heatmap')}{TOCTREE}")
    index = (built.folder / "searchindex.js").read_text()
    assert "zebra" in index and "plot" not in index and "plot" in built.soup.figure.text
    assert "attention" not in (built.folder / "plain.html").read_text()
    linked = [e.get("src") or e["href"] for e in built.soup.select("script[src], link[href]")]
    ours = [address.partition("?")[0] for address in linked if "attention" in address]
    assert len(ours) >= 3 and all((built.folder / address).is_file() for address in ours)
    assert not any(b"SECRET" in content for content in built.files().values())


def test_incremental_builds_follow_models_and_corpora_and_nothing_else(site):
    site.imported(line("good film", [0.1, 0.2], id="a"))
    site.write("plain.md", "# Plain")
    site.build(f"# Home\n\n{block(document='a')}{TOCTREE}")
    site.build()
    assert site.redrawn == []
    # An older file of the same size, as when a model is copied back into place.
    site.imported(line("good film", [0.3, 0.4], id="a"))
    os.utime(site.root / "given.jsonl", (1, 1))
    site.build(builder="text")
    assert weights_of(site.build().soup) == [("good", 0.3), ("film", 0.4)]
    assert site.redrawn == ["index"]


def test_a_file_added_to_a_folder_is_noticed(site):
    site.settings["corpora"] = {"notes": "notes"}
    site.write("notes/one.txt", "good")
    site.build(block(documents="all"))
    site.write("notes/two.txt", "awful")
    assert [text.text for text in site.build().soup.select(".attention-text")] == ["good", "awful"]


def test_a_model_that_lists_no_files_is_run_by_every_build(site):
    site.settings["models"] = {"lexicon": "lexicon:model"}
    site.build(block(document="a"))
    site.build()
    assert site.redrawn == ["index"]


def test_one_page_of_all_pages_keeps_each_pages_ids_apart(site):
    for name in "ab":
        site.write(
            f"{name}.md", f"# P\n\n`attention:f.prediction`\n\n{block(document=name, id='f')}"
        )
    built = site.build(f"# Home\n\n{TOCTREE}", "singlehtml")
    assert built.warnings == []
    assert [value.text for value in built.soup.select(".attention-value")] == ["good", "bad"]
    assert built.soup.select("link[href*=attention]")


def test_parallel_builds_run_torch_and_strict_ones_fail_on_a_fault(site):
    reviews = {"source": "reviews.csv", "label": "none"}
    site.settings = {"models": {"demo": "demo"}, "corpora": {"reviews": reviews}}
    for number in range(7):
        figure = block(document="abcde"[number % 5], id=f"f{number}", caption="A figure")
        site.write(f"p{number}.md", f"# Page\n\n{{numref}}`f{6 - number}`\n\n{figure}")
    site.write("index.md", f"# Home\n\n{TOCTREE}")
    done = site.sphinx_build("-W", "-j2")
    assert (done.returncode, done.stderr) == (0, "")
    for number in range(7):
        page = parse((site.root / f"_build/html/p{number}.html").read_text())
        assert weights_of(page.figure)
        assert page.select_one(".std-numref").text == f"Fig. {7 - number}"
    site.write("reviews.csv", REVIEWS.replace("\nc,", "\nz,"))
    done = site.sphinx_build("-W", "-j2", python=["-X", "importtime"])
    assert done.returncode == 1 and "p2.md:6: WARNING: Unknown document 'c'" in done.stderr
    assert " torch\n" not in done.stderr


def test_the_command_line_reads_a_sphinx_project(site, monkeypatch, tmp_path):
    site.write("index.md", f"# Home\n\n{block(document='a', id='a')}`attention:a.top`")
    site.write("rest.rst", directive("attention-figure::", "", "document: b"))
    site.write("_build/excluded.rst", directive("attention-figure::", "", "document: zz"))
    checked = site.command("check")
    assert checked.exit_code == 0 and "2 documents: a, b" in checked.output
    assert "2 blocks: 0 new results" in site.command("compute").output
    explained = site.command("explain", "--model", "lexicon", "--text", "great")
    assert explained.stdout.startswith("Prediction: good ")
    assert site.command("export", "a", "-o", str(tmp_path)).exit_code == 0
    assert ">film<" in (tmp_path / "index-a.svg").read_text()
    site.write("rest.rst", "Prose\n\n:attention:`a.top`\n")
    monkeypatch.chdir(site.root.rename(tmp_path / "docs").parent)
    (tmp_path / "conf.py").write_text("raise SystemExit('unrelated')")
    failed = CliRunner().invoke(main, ["check"])
    assert failed.exit_code == 1 and "rest.rst:3: Unknown figure id 'a'" in failed.output


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("extensions = []", "lacks 'mkdocs_attention'"),
        ("attention_settings = []", "attention_settings is a dict"),
        ("extensions = nope", "NameError"),
        ("extensions = [", "never closed"),
    ],
)
def test_the_command_line_words_a_faulty_conf(site, config, cause):
    site.write("index.rst", "Home")
    done = CliRunner().invoke(main, ["check", "-f", str(site.write("conf.py", config))])
    assert done.exit_code == 1 and cause in done.output and "Traceback" not in done.output


def test_a_block_in_a_docstring_or_an_included_file(site, monkeypatch):
    def figure(document):
        return directive("attention-figure::", "", f"document: {document}")

    site.config["extensions"] = ["mkdocs_attention", "sphinx.ext.autodoc"]
    monkeypatch.syspath_prepend(site.root)
    site.write("documented.py", f'"""A module.\n\n{figure("b")}"""\n')
    site.write("part.inc", f"\n{figure('zz')}".replace("\n", "\r\n"))
    site.write("index.rst", ".. automodule:: documented\n\n.. include:: part.inc\n")
    built = site.build()
    assert [warning.partition(": ")[0] for warning in built.warnings] == ["part.inc:4"]
    assert "awful" in built.soup.figure.text


def test_a_value_in_a_caption_follows_the_model_onto_other_pages(site):
    site.imported(line("good film", [0.9, 0.1], id="a"))
    site.write("plain.md", "# Plain\n\nSee {ref}`one`.")
    figure = block(document="a", id="one", caption="Mostly `attention:one.top`")
    site.build(f"# Home\n\n{figure}{TOCTREE}")
    site.imported(line("good film", [0.1, 0.9], id="a"))
    assert "See Mostly film" in page_of(site.build(), "plain").text


def test_a_removed_blocks_data_goes_though_another_builder_read_the_page_first(site):
    site.imported(MATRIX)
    built = site.build(f"# Home\n\n{block(document='cats', idiom='heads')}")
    (data,) = built.folder.rglob("data.*.js")
    site.build("# Home", "text")
    site.build()
    assert not data.exists()
