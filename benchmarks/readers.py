"""Time each corpus reader, beside pandas where it reads the format.

    python benchmarks/readers.py [--rows 100 20000 200000] [--formats csv xlsx] [--repeats 3]

The task is a build's: open a corpus of 150-word documents and fetch three by ID. Each run is a
fresh process, timed from before its imports; the best run is reported. "First" starts with an
empty cache, "warm" with the index that it left. pandas has no index, so it pays its time on
every build.
"""

import argparse
import csv
import json
import os
import random
import shutil
import string
import subprocess
import sys
import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory

COLUMNS = ("id", "title", "abstract", "label")

OURS = """
from mkdocs_attention.corpus.source import open_corpus
corpus = open_corpus({"source": path}, pathlib.Path())
texts = [corpus.get(id).body for id in ids]
"""
PANDAS = """
import pandas
texts = list(pandas.{}.set_index("id").loc[ids, "abstract"])
"""
PANDAS_CALLS = {
    "csv": "read_csv(path, dtype=str)",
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


def make_rows(count):
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=2 + n % 8)) for n in range(5_000)]
    words += ["naïve", "≥", "however,", '"so"']
    return [
        (
            f"{number:08}",
            " ".join(chance.choices(words, k=12)),
            " ".join(chance.choices(words, k=138)),
            chance.choice(["Relevant", "Not Relevant"]),
        )
        for number in range(count)
    ]


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *rows])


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
    "jsonl": lambda path, rows: frame(rows).to_json(path, orient="records", lines=True),
    "json": lambda path, rows: frame(rows).to_json(path, orient="records"),
    "xlsx": lambda path, rows: frame(rows).to_excel(path, index=False),
    "parquet": lambda path, rows: frame(rows).to_parquet(path),
    "ris": write_ris,
    "nbib": write_nbib,
    "folder": write_folder,
}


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
        assert texts == [row[2] for row in wanted], f"{path.name} was misread"
        runs.append((seconds, peak))
    return "{:.3f} s, {:.0f} MB".format(*min(runs))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[100, 20_000, 200_000])
    parser.add_argument("--formats", nargs="+", choices=WRITERS, default=list(WRITERS))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    settings = parser.parse_args()
    print("| Format | Rows | First | Warm | pandas |\n|---|--:|--:|--:|--:|")
    for count in settings.rows:
        rows = make_rows(count)
        wanted = [rows[0], rows[count // 2], rows[-1]]
        for name in settings.formats:
            with TemporaryDirectory() as folder:
                path = Path(folder) / f"corpus.{name}"
                WRITERS[name](path, rows)
                first = measure(OURS, path, wanted, settings, empty_cache=True)
                warm = measure(OURS, path, wanted, settings)
                call = PANDAS_CALLS.get(name)
                peer = measure(PANDAS.format(call), path, wanted, settings) if call else ""
                print(f"| {name} | {count:,} | {first} | {warm} | {peer} |", flush=True)


if __name__ == "__main__":
    main()
