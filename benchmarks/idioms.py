"""Each idiom, at the usual size and ten times that: build, API, weight and load; then hovers."""

import argparse
import gzip
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks import hovers
from benchmarks.measure import PLUGIN, block, build, print_row, texts, write_site
from mkdocs_attention import explain, figure
from mkdocs_attention.idioms.registry import IN_TEXT
from tests.browser import chromium

LONG = {name: (1, 500, {}) for name in (*IN_TEXT, "hierarchy", "chunks", "probabilities")}
"""By idiom: documents, words in each, and keys. One document grows in length, several in number."""
CASES = LONG | {
    "heatmap": (40, 150, {"top": 60, "cell": ["vertical-bar", "luminance", "text"]}),
    "ranking": (100, 150, {}),
    "position": (100, 150, {}),
    "metrics": (100, 150, {}),
    "faithfulness": (10, 150, {}),
    "threshold": (100, 150, {"target": "Relevant"}),
    "edits": (100, 150, {"prepend": "Randomized trial."}),
}


def load_time(browser: Browser, path: Path) -> str:
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.goto(path.as_uri())
    load = page.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart")
    page.close()
    return f"{load:.0f} ms"


def through_api(idiom: str, documents: list[str], keys: dict[str, object]) -> str:
    if idiom in ("metrics", "faithfulness", "threshold"):
        return "–"
    started = time.perf_counter()
    assert figure(explain("demo", documents, window="chunks"), idiom, **keys).html
    return f"{(time.perf_counter() - started) * 1000:.0f} ms"


def print_table(browser: Browser, idioms: list[str], scratch: Path) -> None:
    explain("demo", "The model is loaded before the API is timed")
    print_row("Idiom", "Size", "Cold build", "Warm build", "API", "Gzipped", "Load")
    for idiom in idioms:
        count, words, keys = CASES[idiom]
        for factor in (1, 10):
            size = (1, words * factor) if count == 1 else (count * factor, words)
            documents = texts(*size, seed=factor)
            blocks = [block(documents="all", idiom=idiom, window="chunks", **keys)]
            site = write_site(Path(scratch, f"{idiom}{factor}"), PLUGIN, blocks, documents)
            cold, warm, page = build(site), build(site), site / "site/index.html"
            weight = f"{len(gzip.compress(page.read_bytes())) / 1000:.0f} kB"
            api = through_api(idiom, documents, keys)
            row = cold, warm, api, weight, load_time(browser, page)
            print_row(f"`{idiom}`", f"{size[0]:,} × {size[1]:,}", *row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("idioms", nargs="*", default=list(hovers.CASES), help="by default, all")
    parser.add_argument("--hovers", action="store_true", help="only the hovers")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        if not arguments.hovers:
            print_table(browser, [own for own in arguments.idioms if own in CASES], Path(scratch))
            print()
        hovers.print_table(browser, arguments.idioms, Path(scratch))


if __name__ == "__main__":
    main()
