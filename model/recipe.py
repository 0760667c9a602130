"""Makes a model like the demo: the same data, window and embeddings, with today's training.

The shipped weights are from this recipe at commit 3e4affe; see README.md.

python model/recipe.py prepare [--data FOLDER] --out abstracts.csv
python model/recipe.py train [--data FOLDER] [--out FOLDER] [--seed N] [--force]
"""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from pathlib import Path
from urllib.request import urlopen

import click

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.files import write_atomically
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.training.options import TrainingOptions

ADDRESS = (
    "https://raw.githubusercontent.com/Ineichen-Group/StudyTypeTeller/"
    "66ea171a13bd169b1b1a1611033ea29469a30e4f/"
    "data/data_splits_stratified/6-2-2_all_classes_enriched/"
)
CHECKSUMS = {
    "train": "4b8156616f08d2b0308c1821c980abca49d48a9172a2459886c710b66265a2b1",
    "val": "18f4be81acc1100009517706aa682ee4f24520cef36e839713900e5926fbc1d9",
    "test": "25eadf0094774fbfae67a1b5122a12c5222893ff137e67e6e2db11355724e123",
}
DESCRIPTION = (
    "PubMed titles and abstracts from StudyTypeTeller (Doneva et al., 2025). "
    "The study types are its authors'; their mapping to Relevant and Not Relevant is ours."
)
COLUMNS = ("pmid", "title", "abstract", "label", "reason", "study_type", "split")
RELEVANT = ("Human-systematic-review", "Human-RCT-", "Human-non-RCT-")
REASONS = {
    "Animal-": "not humans",
    "In-vitro-study": "not humans",
    "Clinical-study-protocol": "protocol",
    "Non-systematic-review": "narrative review",
    "Human-case-report": "case report",
    "Remaining": "other",
}
# A sentence that opens in capitals up to a colon, or a heading whose last sentence lost its stop.
HEADING = re.compile(
    r"(?:^|(?<=[.?!)]\s))[A-Z][A-Z ,/&'-]{2,}(?:\.GOV[A-Z ]*)?:\s+"
    r"|\b(?:METHODS?|RESULTS?|CONCLUSIONS?):\s+"
)


def fetch(split: str, folder: Path | None, address: str) -> str:
    name = f"{split}.csv"
    try:
        if folder:
            content = (folder / name).read_bytes()
        else:
            with urlopen(address + name, timeout=60) as response:
                content = response.read()
    except OSError as error:
        raise click.ClickException(
            f"Cannot get {name} from {folder or address}: {error}"
        ) from error
    if sha256(content).hexdigest() != CHECKSUMS[split]:
        raise click.ClickException(f"{name} from {folder or address} has the wrong checksum.")
    return content.decode("utf-8-sig")


def screen(study_type: str) -> tuple[str, str]:
    """Our mapping from the authors' study type to a decision and its reason."""
    if study_type.startswith(RELEVANT):
        return "Relevant", ""
    return "Not Relevant", next(why for kind, why in REASONS.items() if study_type.startswith(kind))


def cleaned_rows(folder: Path | None, address: str) -> Iterator[tuple[str, ...]]:
    """Headings and a title's final stop tell which export a row came from, and so its class."""
    for split in CHECKSUMS:
        for row in csv.DictReader(io.StringIO(fetch(split, folder, address), newline="")):
            title = row["title"].strip().removesuffix(".")
            abstract = HEADING.sub("", row["abstract"].strip())
            study_type = row["accepted_label"]
            yield (row["pmid"], title, abstract, *screen(study_type), study_type, split)


@click.group(help=__doc__)
def main() -> None:
    pass


data_option = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with StudyTypeTeller's train.csv, val.csv and test.csv, in place of a download.",
)
address_option = click.option("--address", default=ADDRESS, help="Where to download them from.")


@main.command()
@data_option
@address_option
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
def prepare(data: Path | None, address: str, out: Path) -> None:
    """Write the screening task as one cleaned CSV file."""
    table = io.StringIO()
    csv.writer(table).writerows([COLUMNS, *cleaned_rows(data, address)])
    write_atomically(out, table.getvalue().encode())


@main.command()
@data_option
@address_option
@click.option("--out", default=Path(__file__).parent / "screening", type=Path, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--force", is_flag=True, help="Replace a model that is already in that folder.")
def train(data: Path | None, address: str, out: Path, seed: int, force: bool) -> None:
    """Train on the authors' train split, stop by val, and score on test."""
    from word_vectors import encoder_vectors

    from mkdocs_attention.training.destination import check_destination, save_checkpoint
    from mkdocs_attention.training.run import train_classifier

    try:
        check_destination(out, force)
        documents = [
            _document(dict(zip(COLUMNS, row, strict=True))) for row in cleaned_rows(data, address)
        ]
        texts = [row.passage.text for row in documents if row.columns["split"] == "train"]
        settings = TrainingOptions(
            seed=seed, words=150, split="split", second_target="study_type", device="cpu"
        )
        vectors = partial(encoder_vectors, texts)
        report = train_classifier(documents, DESCRIPTION, settings, click.echo, vectors)
        save_checkpoint(report.files, out, force)
    except AttentionError as error:
        raise click.ClickException(str(error)) from error
    click.echo(report.comparison)


def _document(row: dict[str, str]) -> Document:
    return Document(row["pmid"], row["abstract"], row["title"], labels=(row["label"],), columns=row)


if __name__ == "__main__":
    main()
