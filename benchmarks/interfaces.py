"""Each host, `mkdocs serve`, and each method through the command line, the API and a build."""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import mean
from urllib.request import urlopen

from benchmarks.build import in_text_blocks
from benchmarks.measure import (
    BARE,
    PLUGIN,
    SETTINGS,
    block,
    build,
    print_row,
    run,
    texts,
    write_site,
)
from mkdocs_attention import explain
from mkdocs_attention.analyses.registry import METHODS

EDITS, POLL = 24, 0.5
EXTENSION = f"markdown_extensions: [mkdocs_attention: {json.dumps(SETTINGS)}]\n"
CONVERT = f"""
import markdown, pathlib
for page in pathlib.Path('docs').glob('*.md'):
    markdown.markdown(page.read_text(), extensions=['mkdocs_attention'],
                      extension_configs={{'mkdocs_attention': {SETTINGS}}})
"""
SPHINX = f"""extensions = ['myst_parser', 'mkdocs_attention']
attention_settings = {SETTINGS}
suppress_warnings = ['toc']
"""
HOSTS = {
    "MkDocs": (PLUGIN, ["-m", "mkdocs", "build", "-q"]),
    "ProperDocs": (PLUGIN, ["-m", "properdocs", "build", "-q", "-f", "mkdocs.yml"]),
    "Zensical": (EXTENSION, ["-m", "zensical", "build"]),
    "Sphinx": ("", ["-m", "sphinx", "-q", "-E", "-c", ".", "docs", "site"]),
    "`markdown()`": ("", ["-c", CONVERT]),
}


def site_of(folder: Path, config: str, figures: int) -> Path:
    return write_site(folder, config, in_text_blocks(figures), texts(figures), figures // 10)


def hosts(scratch: Path) -> None:
    print_row("Host", "100 figures, cold", "Warm", "1,000 figures, cold", "Warm")
    for number, (name, (config, command)) in enumerate(HOSTS.items()):
        costs = []
        for figures in (100, 1000):
            site = site_of(scratch / f"host{number}-{figures}", config, figures)
            (site / "conf.py").write_text(SPHINX)
            costs += [run(site, *command), run(site, *command)]
        print_row(name, *costs)


def wait_for(address: str, wanted: str) -> None:
    """During a rebuild the server holds the answer back."""
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        with suppress(OSError):
            if wanted in urlopen(f"http://{address}/").read().decode():
                return
        time.sleep(0.02)
    raise SystemExit(f"The page never showed {wanted}.")


@contextmanager
def serving(site: Path) -> Iterator[Callable[[str, str], float]]:
    """Gives a function that ends the home page with a text, and waits to be served a word of it."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    original = (page := site / "docs/index.md").read_text()

    def edit(text: str, word: str) -> float:
        started = time.perf_counter()
        page.write_text(f"{original}\n{text}")
        wait_for(address, word)
        return time.perf_counter() - started

    command = [sys.executable, "-m", "mkdocs", "serve", "-q", "-a", address]
    with subprocess.Popen(command, cwd=site) as server:
        try:
            wait_for(address, "Figure 0")
            yield edit
        finally:
            server.terminate()
            page.write_text(original)  # Else the next run would find its last word already there.


def serve(scratch: Path) -> None:
    """MkDocs looks for changes twice a second, so the edits are spread evenly over that time.

    Its looks drift from the clock, so each pause counts from the rebuild that the last one began.
    """
    print_row("Figures", "Without its blocks", "A change of prose", "A change of one block")
    print_row(*["--:"] * 4)
    for figures in (100, 1000):
        bare = write_site(scratch / f"bare{figures}", BARE, [""] * figures, [], figures // 10)
        ours = site_of(scratch / f"serve{figures}", PLUGIN, figures)
        changes = (bare, str), (ours, str), (ours, lambda w: block(text=f"{texts(1)[0]} {w}"))
        means = []
        for site, change in changes:
            with serving(site) as edit:
                edit(change("warming"), "warming")  # The model is loaded for its first new text.
                waits = []
                for number in range(EDITS):
                    time.sleep(0.3 + number * POLL / EDITS)
                    waits.append(edit(change(word := f"edit{number}x"), word))
            means.append(mean(waits))
        ratios = (f"{own:.2f} s: {own / means[0]:.2f}×" for own in means[1:])
        print_row(f"{figures:,}", f"{means[0]:.2f} s", *ratios)


def methods(scratch: Path) -> None:
    print_row(
        "Method", "API, 150 words", "API, 1,500 words", "Command, 150 words", "Build, 10 texts"
    )
    explain("demo", "The model is loaded before the API is timed")
    for method in (name for name in METHODS if name != "rollout"):
        explain("demo", "and so is the method", method)
        cells = []
        for words in (150, 1500):
            (text,) = texts(1, words, seed=3)
            started = time.perf_counter()
            explain("demo", text, method, window="chunks")
            cells.append(f"{(time.perf_counter() - started) * 1000:,.0f} ms")
        blocks = [block(documents="all", method=method)]
        site = write_site(scratch / method, PLUGIN, blocks, texts(10, seed=4))
        options = ["--model", "demo", "--text", texts(1)[0], "--method", method]
        print_row(
            f"`{method}`",
            *cells,
            run(site, "-m", "mkdocs_attention", "explain", *options),
            build(site),
        )


def main() -> None:
    parts = {part.__name__: part for part in (hosts, serve, methods)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        for name in parser.parse_args().parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
