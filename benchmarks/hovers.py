"""What a hover costs in Chromium, for every idiom that has one. `benchmarks.idioms` runs it.

The mouse is moved onto marks from all over a figure. A hover is all that the page's thread does
from the event to the end of the next frame: finding the mark, scripts, style, layout and painting.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.measure import print_row, texts
from mkdocs_attention.idioms.registry import IN_TEXT
from tests.sites import MATERIAL, Site, block
from tests.written.support import traced

MODELS = {
    "demo": "demo",
    "bert": "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "gpt": "distilbert/distilgpt2",
}
HOVERS = 12
MARKS = "[data-weight], [data-tip]"
GRID = ".attention-pinned > :first-child > :last-child > svg:first-child"
DRAGGED = ".attention-threshold .attention-picture > svg"
"""It answers only while the button is down."""
# The middle of a mark, or a place on a grid's diagonal, clear of the theme's header.
PLACE = """([selector, share]) => {
  const shown = own => own.getClientRects().length;
  const marks = window[selector] ??= [...document.querySelectorAll(selector)].filter(shown);
  const mark = marks[Math.floor(share * marks.length)];
  mark.scrollIntoView({block: 'nearest', inline: 'nearest', behavior: 'instant'});
  const box = mark.getClientRects()[0];
  const room = (mark.closest('.attention-pinned') ?? mark).getBoundingClientRect();
  const [left, right] = [Math.max(box.left, room.left), Math.min(box.right, room.right)];
  const top = Math.max(box.top, room.top);
  const bottom = Math.min(box.bottom, room.bottom, innerHeight);
  const inner = mark.localName === 'svg' ? .3 + .4 * share : .5;
  if (top + inner * (bottom - top) < 200) scrollBy({top: -200, behavior: 'instant'});
  const moved = mark.getClientRects()[0].top - box.top;
  return [left + inner * (right - left), moved + top + inner * (bottom - top)];
}"""
AT_REST = """async () => {
  for (let quiet = 0; quiet < 2; quiet++) {
    const observer = new MutationObserver(() => (quiet = -1));
    observer.observe(document.body, {subtree: true, attributes: true, childList: true});
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    observer.disconnect();
  }
  const answer = document.querySelector('.attention-tip, .attention-threshold input');
  return answer?.textContent || answer?.value;
}"""


@dataclass(frozen=True)
class Case:
    """At the usual size. One document grows in length, and several in number."""

    documents: int
    words: int
    keys: dict[str, object]
    marks: tuple[str, ...] = (MARKS,)
    """Selectors, which the hovers take in turn."""
    output: int = 0
    """How many words were written after the document."""

    def size(self, factor: int) -> tuple[int, int]:
        if self.documents == 1:
            return 1, self.words * factor
        return self.documents * factor, self.words


def _of(idiom: str, documents: int, words: int, marks: str = MARKS, **keys: object) -> Case:
    return Case(documents, words, {"idiom": idiom, **keys}, (marks,))


_CELLS = ["vertical-bar", "luminance", "text"]
_WRITTEN = ("[data-output] [data-tip]",) * 2 + (".attention-text:not([data-output]) [data-weight]",)
CASES = {
    **{name: _of(name, 1, 500, window="chunks") for name in (*IN_TEXT, "hierarchy", "chunks")},
    "probabilities": _of("probabilities", 1, 500, window="chunks"),
    "heatmap": _of("heatmap", 40, 150, ".attention-pinned .tile", top=60, cell=_CELLS),
    **{name: _of(name, 100, 150) for name in ("ranking", "position", "metrics", "projection")},
    "faithfulness": _of("faithfulness", 10, 150),
    "threshold": _of("threshold", 100, 150, DRAGGED, target="Relevant"),
    "edits": _of("edits", 100, 150, prepend="Randomized trial."),
    "states": _of("states", 10, 150),
    "factors": _of("factors", 1, 40, model="bert"),
    "matrix": _of("matrix", 1, 24, GRID, model="bert"),
    "node-link": _of("node-link", 1, 24, model="bert"),
    "heads": Case(1, 24, {"idiom": "heads", "model": "bert"}, (MARKS, GRID)),
    "layers": _of("layers", 1, 15, model="gpt", positions=200),
    "swap": _of("background", 1, 500, window="chunks", swap={"the": ["a"]}),
    **{f"output {name}": Case(1, 200, {"idiom": name}, _WRITTEN, output=10) for name in IN_TEXT},
    "output matrix": Case(1, 200, {"idiom": "matrix"}, (GRID,), output=10),
}


def page_of(case: Case, factor: int, folder: Path) -> Path:
    site, documents = Site(folder, theme=MATERIAL), texts(*case.size(factor), seed=factor)
    labels = (None, None) if "model" in case.keys else ("Not Relevant", "Relevant")
    rows = ({"id": n, "text": text, "label": labels[n % 2]} for n, text in enumerate(documents))
    site.write("corpus.jsonl", "\n".join(map(json.dumps, rows)))
    model = MODELS[str(case.keys.get("model", "demo"))]
    site.settings = {"models": {"m": model}, "corpora": {"c": "corpus.jsonl"}}
    keys = {name: value for name, value in case.keys.items() if name != "model"}
    if case.output:  # Seeded weights, since the page is what is measured.
        written = traced(documents[0], texts(1, case.output * factor)[0])
        site.imported(json.loads(written.to_json()))
        keys["output"] = written.output.text
    built = site.build(block(documents="all", **keys))
    assert not built.warnings, built.warnings
    return built.index


def trace_of(browser: Browser, page: Page, marks: tuple[str, ...]) -> list[dict]:
    page.wait_for_function("!document.querySelector('[aria-busy]')")
    categories = ["devtools.timeline", "disabled-by-default-devtools.timeline"]
    browser.start_tracing(page=page, categories=categories)
    tips = []
    for number in range(HOVERS):
        place = page.evaluate(PLACE, [marks[number % len(marks)], number * 0.618 % 1])
        if marks == (DRAGGED,) and not number:
            page.mouse.move(place[0] + 50, place[1])
            page.mouse.down()
        page.evaluate(AT_REST)
        page.evaluate("console.timeStamp('hover')")
        page.mouse.move(*place)
        tips.append(page.evaluate(AT_REST))
    events = json.loads(browser.stop_tracing())["traceEvents"]
    assert sum(map(bool, tips)) > HOVERS / 2, f"The mouse missed the marks: {tips}"
    return events


def hovers_in(events: list[dict]) -> Iterator[list[dict]]:
    """Of each hover, the tasks from its first event to the end of the next frame."""
    stamps = [own for own in events if own["name"] == "TimeStamp"]
    thread = stamps[0]["pid"], stamps[0]["tid"]
    events = sorted((e for e in events if (e["pid"], e["tid"]) == thread), key=lambda e: e["ts"])
    tasks = [own for own in events if own["name"] == "RunTask" and "dur" in own]

    def first(after: float, wanted: Callable[[dict], bool]) -> float:
        return next(own["ts"] for own in events if own["ts"] >= after and wanted(own))

    for stamp in stamps:
        start = first(stamp["ts"], lambda e: e["args"].get("data", {}).get("type") == "pointermove")
        end = first(start, lambda own: own["name"] == "Commit")
        yield [own for own in tasks if own["ts"] <= end and own["ts"] + own["dur"] >= start]


def summary(hovers: list[list[dict]], clock: str) -> str:
    times = [sum(task.get(clock, 0) for task in tasks) / 1000 for tasks in hovers]
    return f"{median(times):.1f} ms, {max(times):.0f} at worst"


def print_table(browser: Browser, names: list[str], scratch: Path) -> None:
    print_row("Idiom", "Size", "Hover", "Its CPU time")
    print_row("---", "--:", "--:", "--:")
    for name in names:
        for factor in (1, 10):
            case, page = CASES[name], browser.new_page(viewport={"width": 1280, "height": 900})
            page.goto(page_of(case, factor, scratch / f"{name} {factor}").as_uri(), timeout=0)
            hovers = list(hovers_in(trace_of(browser, page, case.marks)))
            page.close()
            size = "{:,} × {:,}".format(*case.size(factor))
            size += f" + {case.output * factor}" * bool(case.output)
            print_row(f"`{name}`", size, summary(hovers, "dur"), summary(hovers, "tdur"))
