"""What the benchmarks share: texts, sites, and timing a process."""

import compileall
import json
import os
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import mkdocs_attention
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.corpus.options import DEMO

CONFIG = "site_name: Benchmark\ntheme: {name: material, font: false}\n"
SETTINGS = {"models": {"m": "demo"}, "corpora": {"c": "corpus.jsonl"}}
BARE = "plugins: [search]\n"
PLUGIN = f"plugins: [search, attention: {json.dumps(SETTINGS)}]\n"
PROSE = "The figure below shows which words the model attended to, and how much.\n\n"

# A child's peak memory starts from its parent's, so a small process stands between.
_TIMER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print(seconds, used.ru_maxrss / 1024, used.ru_utime + used.ru_stime)
"""

os.environ["NO_MKDOCS_2_WARNING"] = "1"
# As pip does on installing; a checkout may have no bytecode yet.
compileall.compile_dir(Path(mkdocs_attention.__file__).parent, quiet=1)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def run(folder: Path, *arguments: str) -> Cost:
    """The wall time and peak memory of a whole Python process."""
    command = [sys.executable, "-S", "-c", _TIMER, sys.executable, *arguments]
    return Cost(*map(float, subprocess.check_output(command, cwd=folder).split()))


def build(folder: Path) -> Cost:
    return run(folder, "-m", "mkdocs", "build", "--strict", "--quiet")


def texts(count: int, words: int = 150, seed: int = 0) -> list[str]:
    """Different texts of exactly so many words, from the specimens' sentences."""
    abstracts = (json.loads(line)["abstract"] for line in DEMO.read_text("utf-8").splitlines())
    sentences = [sentence for text in abstracts for sentence in re.split(r"(?<=\.) ", text)]
    chance = random.Random(seed)
    drawn = (" ".join(chance.choices(sentences, k=words // 4 + 4)) for _ in range(count))
    return [text[: list(find_words(text))[words - 1][1]] for text in drawn]


def block(**keys: object) -> str:
    return f"```attention\n{json.dumps(keys)}\n```\n"


def write_site(
    folder: Path, config: str, blocks: list[str], documents: list[str], pages: int = 1
) -> Path:
    """A Material site whose corpus has the documents, with IDs from 0."""
    (folder / "docs").mkdir(parents=True)
    (folder / "mkdocs.yml").write_text(CONFIG + config)
    for page in range(pages):
        sections = (f"## Figure {n}\n\n{PROSE}{own}\n" for n, own in enumerate(blocks[page::pages]))
        name = f"page{page}.md" if page else "index.md"
        (folder / "docs" / name).write_text(f"# Page {page}\n\n{''.join(sections)}", "utf-8")
    labels = ("Not Relevant", "Relevant")
    rows = ({"id": n, "text": text, "label": labels[n % 2]} for n, text in enumerate(documents))
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
