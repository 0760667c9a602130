import csv

import pytest
from click.testing import CliRunner

from mkdocs_attention.cli.main import main

# Before 8.2, click mixes the two streams unless told.
APART = {"mix_stderr": False} if hasattr(CliRunner(), "mix_stderr") else {}


@pytest.fixture
def predict(site, monkeypatch):
    """Runs in a folder that has the lexicon model, and ranks by its class `good`."""
    monkeypatch.chdir(site.root)

    def run(file, *more, out="ranked.csv", model="lexicon:model", positive="good", fails=""):
        more += ("--positive", positive) if positive else ()
        arguments = ["predict", file, "--model", model, "--out", out, *more]
        done = CliRunner(**APART).invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == bool(fails) and fails in done.stderr, done.output
        assert not list(site.root.glob(".*.tmp"))
        if not fails and out.endswith(".csv"):
            with (site.root / out).open(encoding="utf-8-sig", newline="") as file:
                done.rows = list(csv.DictReader(file))
        return done

    return run


@pytest.fixture
def table(site):
    def write(*rows, name="export.csv"):
        with (site.root / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return name

    return write
