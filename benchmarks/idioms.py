"""Each idiom of word weights, at the usual size and ten times that: build, API, weight, browser."""

import argparse
import gzip
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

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
# Each hover is timed from its event until the frame's style, layout and painting are done.
HOVERS = """async () => {
  const times = [];
  const marks = [...document.querySelectorAll('[data-weight], [data-tip], .tile')];
  if (!marks.length) marks.push(document.querySelector('figure svg'));
  marks[0].scrollIntoView({block: 'center'});
  for (const mark of marks.filter(m => m.getClientRects().length).slice(0, 40)) {
    const {left, top} = mark.getBoundingClientRect();
    const place = {bubbles: true, clientX: left + 2, clientY: top + 2};
    times.push(await new Promise(done => requestAnimationFrame(() => {
      const started = performance.now();
      mark.dispatchEvent(new PointerEvent('pointermove', place));
      const channel = new MessageChannel();
      channel.port1.onmessage = () => done(performance.now() - started);
      channel.port2.postMessage(0);
    })));
  }
  return times.sort((a, b) => a - b);
}"""


def in_browser(browser: Browser, path: Path) -> tuple[str, str]:
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.goto(path.as_uri())
    load = page.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart")
    hovers = page.evaluate(HOVERS)
    page.close()
    return f"{load:.0f} ms", f"{hovers[len(hovers) // 2]:.1f} ms, {hovers[-1]:.0f} at worst"


def through_api(idiom: str, documents: list[str], keys: dict[str, object]) -> str:
    if idiom in ("metrics", "faithfulness", "threshold"):
        return "–"
    started = time.perf_counter()
    assert figure(explain("demo", documents, window="chunks"), idiom, **keys).html
    return f"{(time.perf_counter() - started) * 1000:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("idioms", nargs="*", default=list(CASES))
    explain("demo", "The model is loaded before the API is timed")
    print_row("Idiom", "Size", "Cold build", "Warm build", "API", "Gzipped", "Load", "Hover")
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        for idiom in parser.parse_args().idioms:
            count, words, keys = CASES[idiom]
            for factor in (1, 10):
                size = (1, words * factor) if count == 1 else (count * factor, words)
                documents = texts(*size, seed=factor)
                blocks = [block(documents="all", idiom=idiom, window="chunks", **keys)]
                site = write_site(Path(scratch, f"{idiom}{factor}"), PLUGIN, blocks, documents)
                cold, warm, page = build(site), build(site), site / "site/index.html"
                weight = f"{len(gzip.compress(page.read_bytes())) / 1000:.0f} kB"
                api = through_api(idiom, documents, keys)
                row = cold, warm, api, weight, *in_browser(browser, page)
                print_row(f"`{idiom}`", f"{size[0]:,} × {size[1]:,}", *row)


if __name__ == "__main__":
    main()
