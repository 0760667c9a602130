"""Follows the manual's walk-throughs: writes their files, runs their commands, builds the site."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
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
