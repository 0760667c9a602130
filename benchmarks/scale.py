"""`compute` of the demo's attention over a whole corpus, beside the bare forward pass.

Each abstract takes a real one's title and number of sentences, and draws those sentences from all
the others. The real ones are those of ATTENTION_DATA, or else the specimens. The first reading of
the corpus, which builds its index, is not counted. The default run takes half a minute.
"""

import argparse
import csv
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from benchmarks.measure import CONFIG, block, build, print_row, run
from mkdocs_attention.corpus.options import DEMO

SETTINGS = {"models": {"m": "demo"}, "corpora": {"c": "corpus.csv"}, "cache_dir": "store"}
COMPUTE = ("-m", "mkdocs_attention", "compute")
# It reads each text once and keeps nothing. One pass gives probabilities and attention.
BARE = """
import csv, itertools, pathlib, time
import torch
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.models.lstm.checkpoint import read_checkpoint
from mkdocs_attention.models.lstm.network import pad
from mkdocs_attention.models.sources import DEMO_FOLDER

demo, spent = read_checkpoint(DEMO_FOLDER), 0
network, id_of = demo.network, demo.vocabulary.id_of
file = open("corpus.csv", encoding="utf-8", newline="")
texts = (f"{row['title']} {row['abstract']}" for row in csv.DictReader(file))
while group := list(itertools.islice(texts, 4096)):
    words = (itertools.islice(find_words(text), demo.max_words) for text in group)
    rows = [[id_of(text[a:b]) for a, b in spans] for text, spans in zip(group, words)]
    rows.sort(key=len)
    for start in range(0, len(rows), 32):
        ids, lengths = pad(rows[start : start + 32])
        started = time.perf_counter()
        with torch.inference_mode():
            states = network.states(network.embedding(ids), lengths)
            logits, weights = network.attend(states, lengths)
            logits.softmax(-1)
        spent += time.perf_counter() - started
pathlib.Path("network").write_text(str(spent))
"""


def real_abstracts() -> Iterator[tuple[str, str]]:
    if data := os.environ.get("ATTENTION_DATA"):
        for folder in ("studytypeteller", "bannach-brown"):
            for path in sorted(Path(data, folder).glob("*.csv")):
                with path.open(encoding="utf-8", newline="") as file:
                    yield from ((row["title"], row["abstract"]) for row in csv.DictReader(file))
    else:
        rows = map(json.loads, DEMO.read_text("utf-8").splitlines())
        yield from ((row["title"], row["abstract"]) for row in rows)


def records() -> Iterator[tuple[str, str, str]]:
    """Without end: a title, an abstract and a label."""
    real = [(title, re.split(r"(?<=\.) ", text)) for title, text in real_abstracts() if text]
    sentences, chance = [sentence for _, own in real for sentence in own], random.Random(0)
    while True:
        title, own = chance.choice(real)
        abstract = " ".join(chance.choices(sentences, k=len(own)))
        yield title, abstract, chance.choice(["Relevant", "Not Relevant"])


def write_corpus(site: Path, rows: Iterable[tuple[str, str, str]]) -> None:
    with (site / "corpus.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "title", "abstract", "label"])
        table.writerows((number, *row) for number, row in enumerate(rows))


def write_site(site: Path, size: int) -> None:
    (site / "docs").mkdir(parents=True)
    (site / "mkdocs.yml").write_text(f"{CONFIG}plugins: [attention: {json.dumps(SETTINGS)}]\n")
    write_corpus(site, islice(records(), size))


def show(site: Path, **keys: object) -> None:
    (site / "docs/index.md").write_text(block(**keys))


def sized(folder: Path) -> str:
    sizes = [path.stat().st_size / 2**20 for path in folder.rglob("*") if path.is_file()]
    return f"{len(sizes):,} files, {sum(sizes):.1f} MB; the largest {max(sizes):.1f} MB"


def commit(site: Path) -> str:
    author = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org")
    started = time.perf_counter()
    for step in ("init --quiet", "add store", "commit --quiet --message Store"):
        subprocess.run(["git", *author, *step.split()], cwd=site, check=True)
    return f"{time.perf_counter() - started:.2f} s; {sized(site / '.git/objects')}"


def measure_compute(site: Path) -> None:
    bare = run(site, "-c", BARE)
    print_row("The bare pass: read, tokenise, sort, batch and run", bare, "1×")
    network = float((site / "network").read_text())
    print_row("Its network alone", f"{network:.2f} s", f"{network / bare.seconds:.2f}×")
    show(site, documents="all", idiom=["ranking", "position"])
    for name, *flags in (["`compute`"], ["`compute` again"], ["With `--prune`", "--prune"]):
        cost = run(site, *COMPUTE, *flags)
        print_row(name, cost, f"{cost.seconds / bare.seconds:.2f}×")
    print_row("The store", sized(site / "store"), "")
    print_row("`git add` and `git commit`", commit(site), "")


def measure_builds(site: Path, scratch: Path) -> None:
    for idiom in ("ranking", "position", "metrics"):
        (site / "store").rename(scratch / f"before-{idiom}")
        show(site, documents="all", idiom=idiom)
        print_row(f"Building `{idiom}`, with an empty store", build(site), "")
        show(site, documents="all", idiom=idiom, caption="Changed, so that it is drawn anew.")
        print_row(f"Building `{idiom}`, with a full store", build(site), "")


def measure_chunks(site: Path, words: int) -> None:
    stream = chain.from_iterable(abstract.split() for _, abstract, _ in records())
    write_corpus(site, [("A long text", " ".join(islice(stream, words)), "Relevant")])
    show(site, document=0, idiom="chunks", window="chunks")
    print_row(f"Building `chunks` of {words:,} words, with an empty store", build(site), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", type=int, default=10_000, help="How many abstracts.")
    parser.add_argument("--builds", action="store_true", help="Also build whole-corpus figures.")
    parser.add_argument("--chunks", nargs="*", type=int, default=[], metavar="WORDS")
    asked = parser.parse_args()
    print_row(f"{asked.size:,} abstracts", "Cost", "Against the bare pass")
    print_row("---", "--:", "--:")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        write_site(site := Path(scratch, "site"), asked.size)
        show(site, document=0)
        run(site, *COMPUTE)
        measure_compute(site)
        if asked.builds:
            measure_builds(site, Path(scratch))
        for words in asked.chunks:
            measure_chunks(site, words)


if __name__ == "__main__":
    main()
