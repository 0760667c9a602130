"""`compute` over a growing corpus: time and peak memory, with a model that costs next to nothing.

The first reading of a corpus, which builds its index, is measured apart.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

from benchmarks.measure import block, print_row, run, texts, write_site

MODEL = """
class Cheap:
    labels = ("Not Relevant", "Relevant")

    def predict(self, texts):
        return [[chance := (len(text) % 97 + 1) / 99, 1 - chance] for text in texts]

    def attention(self, text):
        import re

        spans = [word.span() for word in re.finditer(r"\\w+", text)]
        return spans, [(end - start) / len(text) for start, end in spans]

model = Cheap()
"""
SETTINGS = {
    "models": {"m": {"source": "cheap:model", "files": []}},
    "corpora": {"c": "corpus.jsonl"},
}
BLOCKS = [
    block(documents="all", idiom=["ranking", "position"]),
    block(documents="all", idiom="metrics"),
    block(documents={"correct": False, "sample": 300}, idiom="faithfulness"),
    block(documents={"sort": "confidence", "limit": 12}),
]
COMPUTE = ("-m", "mkdocs_attention", "compute")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[2_000, 20_000])
    print_row("Documents", "File", "First reading", "`compute`", "Again, with `--prune`")
    print_row(*["---"] * 5)
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = scratch
            config = f"plugins: [attention: {json.dumps(SETTINGS)}]\n"
            site = write_site(Path(scratch, "site"), config, [block(document=0)], texts(size))
            (site / "cheap.py").write_text(MODEL)
            first = run(site, *COMPUTE)
            (site / "docs/index.md").write_text("\n".join(BLOCKS))
            cold, warm = run(site, *COMPUTE), run(site, *COMPUTE, "--prune")
            file = f"{(site / 'corpus.jsonl').stat().st_size / 2**20:.0f} MB"
            print_row(f"{size:,}", file, first, cold, warm)


if __name__ == "__main__":
    main()
