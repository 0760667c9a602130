"""Whole-process build times of a 10-page Material site with 100 different 150-word figures.

Each is a ratio to the same site without its blocks. The peer is the do-it-yourself route:
markdown-exec running the same model, drawn by Captum's highlighter.
"""

import argparse
import compileall
import gzip
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import mkdocs_attention
from mkdocs_attention.blocks.drawing import asset_text
from mkdocs_attention.corpus.options import DEMO
from mkdocs_attention.idioms.registry import IN_TEXT
from mkdocs_attention.text.words import find_words

CONFIG = "site_name: Benchmark\ntheme: {name: material, font: false}\n"
PROSE = "The figure below shows which words the model attended to, and how much.\n\n"
DO_IT_YOURSELF = """```python exec="on" html="on" session="figures"
from captum.attr import visualization
from mkdocs_attention import explain
found = explain("demo", {text!r})
print(visualization.format_word_importances(found.words, [w * 10 for w in found.weights]))
```
"""


def texts(count: int, words: int = 150, seed: int = 0) -> list[str]:
    """Different texts of exactly so many words, from the specimens' sentences."""
    abstracts = (json.loads(line)["abstract"] for line in DEMO.read_text("utf-8").splitlines())
    sentences = [sentence for text in abstracts for sentence in re.split(r"(?<=\.) ", text)]
    chance = random.Random(seed)
    drawn = (" ".join(chance.choices(sentences, k=words // 4 + 4)) for _ in range(count))
    return [text[: list(find_words(text))[words - 1][1]] for text in drawn]


def write_site(folder: Path, config: str, blocks: list[str], pages: int) -> Path:
    (folder / "docs").mkdir(parents=True)
    (folder / "mkdocs.yml").write_text(CONFIG + config)
    for page in range(pages):
        sections = (
            f"## Figure {n}\n\n{PROSE}{block}\n" for n, block in enumerate(blocks[page::pages])
        )
        name = f"page{page}.md" if page else "index.md"
        (folder / "docs" / name).write_text(f"# Page {page}\n\n{''.join(sections)}", "utf-8")
    return folder


def figure_site(folder: Path, documents: list[str], pages: int) -> Path:
    blocks = [
        f"```attention\ndocument: {n}\nidiom: {IN_TEXT[n // pages % len(IN_TEXT)]}\n```\n"
        for n in range(len(documents))
    ]
    settings = "{models: {m: demo}, corpora: {c: corpus.jsonl}}"
    write_site(folder, f"plugins: [search, attention: {settings}]\n", blocks, pages)
    rows = (json.dumps({"id": n, "text": text}) for n, text in enumerate(documents))
    (folder / "corpus.jsonl").write_text("\n".join(rows))
    return folder


def build(folder: Path) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--quiet"]
    subprocess.run(command, cwd=folder, check=True, env=os.environ | {"NO_MKDOCS_2_WARNING": "1"})
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    pages, documents = arguments.pages, texts(arguments.pages * 10)
    # As pip does on installing; a checkout may have no bytecode yet.
    compileall.compile_dir(Path(mkdocs_attention.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        bare = write_site(root / "bare", "plugins: [search]\n", [""] * len(documents), pages)
        ours = figure_site(root / "ours", documents, pages)
        config = "plugins: [search, markdown-exec]\nmarkdown_extensions: [pymdownx.superfences]\n"
        peer = write_site(
            root / "peer", config, [DO_IT_YOURSELF.format(text=t) for t in documents], pages
        )
        times: dict[str, list[float]] = {"no blocks": [], "cold": [], "warm": [], "peer": []}
        for _ in range(arguments.rounds):
            shutil.rmtree(ours / ".cache", ignore_errors=True)
            for name, folder in zip(times, (bare, ours, ours, peer), strict=True):
                times[name].append(build(folder))
        html = "".join(page.read_text("utf-8") for page in (ours / "site").rglob("index.html"))
    for name, seconds in times.items():
        ratio = median(seconds) / median(times["no blocks"])
        print(f"{name:10} {median(seconds):6.2f} s  {ratio:5.2f}×")
    figures = [found.encode() for found in re.findall(r"<figure.*?</figure>", html, re.DOTALL)]
    packed = max(len(gzip.compress(figure)) for figure in figures)
    print(
        f"largest of {len(figures)} figures: {max(map(len, figures)):,} bytes, {packed:,} gzipped"
    )
    for name in ("attention.js", "attention.css"):
        print(f"{name}: {len(gzip.compress(asset_text(name).encode())):,} bytes gzipped")


if __name__ == "__main__":
    main()
