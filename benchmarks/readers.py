"""Time each corpus reader, beside pandas where it reads the format.

    python benchmarks/readers.py [--rows 20000 200000] [--formats csv xlsx] [--texts untidy a.csv]

The task is a build's: open a corpus of 150-word documents and fetch three by ID. Each run is a
fresh process, timed from before its imports; the best run is reported. "First" starts with an
empty cache, "warm" with the index that it left, and "all" then makes a document of every row.
pandas has no index, so it pays its time on every build.

Untidy texts have quotes, line breaks, markup and letters beyond ASCII. `--texts` also takes a CSV
file with the columns `title` and `abstract`, whose rows are repeated to the size asked for.
"""

import argparse
import csv
import json
import os
import random
import re
import shutil
import string
import subprocess
import sys
import textwrap
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

COLUMNS = ("id", "title", "abstract", "label")
DIFFERENT = 20_000
UNTIDY = [
    *("naïve", "β-blocker", "≥", "“quoted”", '"so"', "however,", "95%;", "p&lt;0.05", "±", "a–b"),
    *("4<sup>th</sup>", "<i>in vivo</i>", "ended.\nMethods:", "(n = 12,", "µg"),
]

OURS = """
from mkdocs_attention.corpus.source import open_corpus
corpus = open_corpus({"source": path}, pathlib.Path())
texts = [(own.written or own).body for own in map(corpus.get, ids)]
"""
ALL = OURS + "assert sum(1 for _ in corpus) == len(corpus)"
PANDAS = """
import pandas
texts = list(pandas.{}.set_index("id").loc[ids, "abstract"])
"""
PANDAS_CALLS = {
    "csv": "read_csv(path, dtype=str)",
    "cp1252.csv": "read_csv(path, dtype=str, encoding='cp1252')",
    "tsv": "read_csv(path, dtype=str, sep='\\t')",
    "jsonl": "read_json(path, lines=True, dtype=False)",
    "json": "read_json(path, dtype=False)",
    "xlsx": "read_excel(path, dtype=str, engine='calamine')",
    "parquet": "read_parquet(path)",
}
MEASURED = """
import json, pathlib, sys, time
path, *ids = sys.argv[1:]
start = time.{clock}()
{task}
seconds = time.{clock}() - start
peak = int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
print(json.dumps([seconds, peak, texts]))
"""


def make_rows(count, kind):
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=2 + n % 8)) for n in range(5_000)]
    words += UNTIDY * 20 if kind == "untidy" else ["naïve", "≥", "however,", '"so"']
    if kind in ("tidy", "untidy"):
        drawn = ([chance.choices(words, k=k) for k in (12, 138)] for _ in range(DIFFERENT))
        texts = [[" ".join(own) for own in both] for both in drawn]
    else:
        with Path(kind).open(encoding="utf-8-sig", newline="") as file:
            texts = [(r["title"], r["abstract"]) for r in csv.DictReader(file) if r["abstract"]]
    labels = ["Relevant", "Not Relevant"]
    return [(f"{n:08}", *texts[n % len(texts)], chance.choice(labels)) for n in range(count)]


def write_csv(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([COLUMNS, *rows])


def frame(rows):
    import pandas

    return pandas.DataFrame(rows, columns=COLUMNS)


def write_ris(path, rows):
    record = "TY  - JOUR\nID  - {}\nTI  - {}\nAB  - {}\nER  - \n\n"
    path.write_text("".join(record.format(*row) for row in rows), encoding="utf-8")


def write_nbib(path, rows):
    with path.open("w", encoding="utf-8") as file:
        for id, title, abstract, _ in rows:
            words = abstract.split()
            lines = "\n".join(" ".join(words[at : at + 12]) for at in range(0, len(words), 12))
            wrapped = textwrap.indent(lines, " " * 6).lstrip()
            file.write(f"PMID- {id}\nTI  - {title}\nAB  - {wrapped}\n\n")


def write_folder(path, rows):
    path.mkdir()
    for id, _, abstract, _ in rows:
        (path / f"{id}.txt").write_text(abstract, encoding="utf-8")
    labels = "".join(f"{row[0]},{row[3]}\n" for row in rows)
    (path / "labels.csv").write_text(f"id,label\n{labels}")


WRITERS = {
    "csv": write_csv,
    "cp1252.csv": lambda path, rows: write_csv(path, rows, encoding="cp1252"),
    "tsv": lambda path, rows: write_csv(path, rows, delimiter="\t"),
    "jsonl": lambda path, rows: frame(rows).to_json(path, orient="records", lines=True),
    "json": lambda path, rows: frame(rows).to_json(path, orient="records"),
    "xlsx": lambda path, rows: frame(rows).to_excel(path, index=False),
    "parquet": lambda path, rows: frame(rows).to_parquet(path, use_dictionary=False),
    "ris": write_ris,
    "nbib": write_nbib,
    "folder": write_folder,
}


def gist(text):
    """What every format keeps: some wrap lines, and Windows-1252 lacks some letters."""
    return re.findall("[a-z]+", text)


def measure(task, path, wanted, settings, *, empty_cache=False):
    cache = path.parent / "cache"
    script = MEASURED.format(task=task, clock="process_time" if settings.cpu else "perf_counter")
    runs = []
    for _ in range(settings.repeats):
        if empty_cache:
            shutil.rmtree(cache, ignore_errors=True)
        output = subprocess.check_output(
            [sys.executable, "-c", script, path, *(row[0] for row in wanted)],
            env=os.environ | {"XDG_CACHE_HOME": str(cache)},
        )
        seconds, peak, texts = json.loads(output)
        assert [*map(gist, texts)] == [gist(row[2]) for row in wanted], f"{path.name} was misread"
        runs.append((seconds, peak))
    return "{:.2f} s, {:.0f} MB".format(*min(runs))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--texts", nargs="+", default=["tidy"], help="tidy, untidy or a CSV file")
    parser.add_argument("--formats", nargs="+", choices=WRITERS, default=list(WRITERS))
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    settings = parser.parse_args()
    print("| Format | Texts | Rows | First | pandas | Warm | All |\n|---|---|--:|--:|--:|--:|--:|")
    for count, kind in product(settings.rows, settings.texts):
        rows = make_rows(count, kind)
        wanted = [rows[0], rows[count // 2], rows[-1]]
        for name in settings.formats:
            with TemporaryDirectory() as folder:
                path = Path(folder) / f"corpus.{name}"
                WRITERS[name](path, rows)
                first = measure(OURS, path, wanted, settings, empty_cache=True)
                warm = measure(OURS, path, wanted, settings)
                every = measure(ALL, path, wanted, settings)
                call = PANDAS_CALLS.get(name)
                peer = measure(PANDAS.format(call), path, wanted, settings) if call else ""
                cells = name, Path(kind).stem, f"{count:,}", first, peer, warm, every
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
