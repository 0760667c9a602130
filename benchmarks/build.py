"""Whole-process build times of a 10-page Material site with 100 different 150-word figures.

Each is a ratio to the same site without its blocks. The peer is the do-it-yourself route:
markdown-exec running the same model, drawn by Captum's highlighter.
"""

import argparse
import gzip
import os
import re
import shutil
import tempfile
from operator import attrgetter
from pathlib import Path
from statistics import median

from benchmarks.measure import BARE, PLUGIN, Cost, block, build, print_row, texts, write_site
from mkdocs_attention.idioms.registry import IN_TEXT
from mkdocs_attention.site.assets import asset_text

PAGES = 10
PEER = "plugins: [search, markdown-exec]\nmarkdown_extensions: [pymdownx.superfences]\n"
DO_IT_YOURSELF = """```python exec="on" html="on" session="figures"
from captum.attr import visualization
from mkdocs_attention import explain
found = explain("demo", {text!r})
print(visualization.format_word_importances(found.words, [w * 10 for w in found.weights]))
```
"""


def in_text_blocks(count: int) -> list[str]:
    """The five in-text idioms, mixed on each page."""
    return [block(document=n, idiom=IN_TEXT[(n + n // 10) % len(IN_TEXT)]) for n in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--no-peer", action="store_true")
    asked, documents = parser.parse_args(), texts(PAGES * 10)
    with tempfile.TemporaryDirectory() as scratch:
        bare, ours, peer = (
            write_site(Path(scratch, name), config, blocks, documents, PAGES)
            for name, config, blocks in (
                ("bare", BARE, [""] * len(documents)),
                ("ours", PLUGIN, in_text_blocks(len(documents))),
                ("peer", PEER, [DO_IT_YOURSELF.format(text=text) for text in documents]),
            )
        )
        os.environ["XDG_CACHE_HOME"] = str(cache := Path(scratch, "cache"))
        builds = {  # Each with the folders that are deleted before it.
            "Without its blocks": (bare, []),
            "Cold: an empty store": (ours, [cache, ours / ".cache"]),
            "Warm: built before on this machine": (ours, []),
            "A fresh clone with a full store": (ours, [cache]),
        }
        if not asked.no_peer:
            builds["markdown-exec and Captum, every time"] = peer, []
        costs: dict[str, list[Cost]] = {name: [] for name in builds}
        for _ in range(asked.rounds):
            for name, (site, deleted) in builds.items():
                for folder in deleted:
                    shutil.rmtree(folder, ignore_errors=True)
                costs[name].append(build(site))
        html = "".join(page.read_text("utf-8") for page in (ours / "site").rglob("index.html"))
    print_row("Build", "Time", "Against no blocks", "CPU time", "Against no blocks")
    print_row("---", *["--:"] * 4)
    for name, own in costs.items():
        cells = []
        for measure in map(attrgetter, ("seconds", "cpu_seconds")):
            taken, least = (median(map(measure, c)) for c in (own, costs["Without its blocks"]))
            cells += f"{taken:.2f} s", f"{taken / least:.2f}×"
        print_row(name, *cells)
    print()
    figures = [found.encode() for found in re.findall(r"<figure.*?</figure>", html, re.DOTALL)]
    packed = max(len(gzip.compress(figure)) for figure in figures)
    print(
        f"Largest of {len(figures)} figures: {max(map(len, figures)):,} bytes, {packed:,} gzipped"
    )
    for name in ("attention.js", "attention.css"):
        print(f"{name}: {len(gzip.compress(asset_text(name).encode())):,} bytes gzipped")


if __name__ == "__main__":
    main()
