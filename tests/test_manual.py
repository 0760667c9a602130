"""Follows the manual's walk-throughs: writes their files, runs their commands, builds the site."""

import csv
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pdfplumber
import pytest
import rispy
import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config

from tests.conftest import REPOSITORY
from tests.sites import parse
from tools import reference

MANUAL = REPOSITORY / "site_src/manual"
FENCE = re.compile(r'^(`{3,})(\w+)(?: title="([^"]+)")?\n(.*?)^\1$', re.MULTILINE | re.DOTALL)


def follow(page, heading, folder):
    text = (MANUAL / page).read_text()
    section = text.partition(f"## {heading}\n")[2].partition("\n## ")[0] if heading else text
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = ""
    for _, language, title, content in FENCE.findall(section):
        if title:
            (folder / title).parent.mkdir(exist_ok=True)
            (folder / title).write_text(content)
        elif language == "sh":
            done = subprocess.run(
                ["sh", "-ec", content],
                cwd=folder,
                env=os.environ | {"PATH": path},
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stderr
            printed += done.stdout
    return printed


@pytest.mark.parametrize(
    ("page", "heading"),
    [
        ("index.md", "A first figure"),
        ("concepts.md", "Blocks"),
        ("prose.md", ""),
        ("comparing.md", "A first comparison"),
        ("threshold.md", "A first figure"),
        ("editable.md", "A first one"),
        ("what-if.md", "Swapping words"),
        ("what-if.md", "Texts together"),
        ("language.md", "The next token"),
        ("language.md", "A prompt makes a classifier"),
        ("generation.md", "A first output"),
        ("tasks.md", "Three examples"),
        ("models.md", "From Hugging Face"),
        ("models.md", "From scikit-learn"),
        ("models.md", "From your own torch module"),
        ("models.md", "From explanations computed elsewhere"),
        ("shortcuts.md", "Try one edit on many documents"),
        ("shortcuts.md", "Compare methods with people's reasons"),
        ("publishing.md", "To GitHub Pages"),
        ("article.md", "In a site that you have"),
    ],
)
def test_a_walk_through_ends_in_a_figure(page, heading, tmp_path):
    (tmp_path / "mkdocs.yml").write_text("site_name: x\nplugins: [attention]\n")
    if page == "publishing.md":
        (tmp_path / "mkdocs.yml").unlink()
    follow(page, heading, tmp_path)
    build(load_config(str(tmp_path / "mkdocs.yml"), strict=True))
    assert parse((tmp_path / "site/index.html").read_text()).select(
        "figure [data-weight], figure [data-tip], figure .attention-curve"
    )


def test_the_sphinx_walk_through_ends_in_a_figure(tmp_path):
    follow("sphinx.md", "A first figure", tmp_path)
    page = parse((tmp_path / "site/index.html").read_text())
    assert page.select("figure [data-weight]") and "Not Relevant (" in page.text


def write_rayyan_export(path):
    """Screened and unscreened records in one file. Gives the keys of those with no decision."""
    chance = random.Random(0)
    filler = [start + end for start in "bdfgklmn" for end in ("ap", "en", "ot", "ul", "ix")]
    decided = 20 * [["Included"], ["Included"] * 2] + 40 * [["Excluded"], ["Excluded"] * 2]
    undecided = 4 * [[], ["Maybe"], ["Included", "Excluded"], ["Included", "Maybe"]]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["key", "title", "year", "authors", "abstract", "notes", "doi"])
        for number, votes in enumerate(undecided + decided):
            topic = "Otters" if "Included" in votes else "Herons"
            title = " ".join([topic, *chance.choices(filler, k=5)])
            abstract = " ".join(chance.choices(filler, k=8)) if number % 5 else ""
            cast = ", ".join(f'"Reviewer {n}"=>"{vote}"' for n, vote in enumerate(votes))
            notes = f"RAYYAN-INCLUSION: {{{cast}}}" if votes else ""
            notes += " | RAYYAN-EXCLUSION-REASONS: wrong population" * ("Excluded" in votes)
            writer.writerow([f"rayyan-{number}", title, 2020, "Doe, J.", abstract, notes, ""])
    return {f"rayyan-{number}" for number in range(len(undecided))}


def test_the_way_from_rayyan_to_a_ranked_file_and_a_pdf(tmp_path):
    undecided = write_rayyan_export(tmp_path / "articles.csv")
    printed = follow("screening.md", "", tmp_path)

    assert "Rows: 84 train, 18 val, 18 test." in printed
    card = (tmp_path / "model/README.md").read_text()
    assert all(
        name in card
        for name in ("Recall of Included", "Precision of Included", "Average precision")
    )
    page = parse((tmp_path / "site/index.html").read_text())
    assert len(page.select("figure.attention")) == 5
    assert "On 18 test records" in page.text and "Reviewer 0" not in page.text

    with (tmp_path / "ranked.csv").open(newline="", encoding="utf-8-sig") as file:
        ranked = list(csv.DictReader(file))
    left = [row for row in ranked if not row["split"]]
    assert len(ranked) == 136 and {row["id"] for row in left} == undecided
    assert [row["title"].split()[0] for row in left] == 8 * ["Otters"] + 8 * ["Herons"]
    records = rispy.loads((tmp_path / "ranked.ris").read_text(encoding="utf-8-sig"))
    assert [record["id"] for record in records] == [row["id"] for row in ranked]

    with pdfplumber.open(tmp_path / "figures/index-saved.pdf") as pdf:
        assert "Recall against the share of the test records" in pdf.pages[0].extract_text()


def test_the_python_and_terminal_examples(tmp_path):
    printed = follow("python.md", "", tmp_path)
    assert json.loads(printed.splitlines()[-1])["method"] == "lime"
    assert len(parse((tmp_path / "figure.html").read_text()).select(".attention-text")) == 2


def test_generated_files_are_current():
    stale = [path.name for path, text in reference.files().items() if path.read_text() != text]
    assert stale == [], "run `make reference`"


def test_the_schemas_accept_our_own_site_and_refuse_a_slip():
    pages = (page.read_text() for page in (REPOSITORY / "site_src").rglob("*.md"))
    blocks = [
        found[3] for page in pages for found in FENCE.findall(page) if found[1] == "attention"
    ]
    checker = jsonschema.Draft202012Validator(reference.block_schema())
    assert len(blocks) > 30
    for source in blocks:
        checker.validate(yaml.safe_load(source))
    assert not checker.is_valid({"idiom": "cirlce"}) and not checker.is_valid({"documnet": "a"})
    settings = load_config(str(REPOSITORY / "mkdocs.yml")).plugins["attention"].settings
    jsonschema.validate(settings, reference.settings_schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"models": {"m": {"labels": ["a"]}}}, reference.settings_schema())
