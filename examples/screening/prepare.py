"""Writes data/records.csv: Bannach-Brown's screened records, with named decisions and a split."""

import csv
import io
from hashlib import sha256
from pathlib import Path
from urllib.request import urlopen

import click

from mkdocs_attention.core.files import write_atomically

ADDRESS = (
    "https://raw.githubusercontent.com/asreview/synergy-dataset/"
    "d5a45ffa4d5154f7b0d4a13fb0d19101b29011e8/"
    "datasets/Bannach-Brown_2019/output/Bannach-Brown_2019.csv"
)
CHECKSUM = "89c6d6a57ed6c4849f8f95d2816c4b577d3a02e857b1dd2e44b96f2c19b846c2"
DECISIONS = {"0": "Excluded", "1": "Included"}
# By the last digit of the ID. The test split is twice `train`'s default, for narrower intervals.
SPLITS = 5 * ["train"] + 2 * ["val"] + 3 * ["test"]


@click.command(help=__doc__)
@click.option("--source", default=ADDRESS, help="Bannach-Brown_2019.csv, as a path or an address.")
@click.option("--out", default=Path(__file__).parent / "data/records.csv", type=Path)
def main(source: str, out: Path) -> None:
    try:
        with urlopen(source, timeout=60) if "://" in source else Path(source).open("rb") as file:
            content = file.read()
    except OSError as error:
        raise click.ClickException(f"Cannot get {source}: {error}") from error
    if sha256(content).hexdigest() != CHECKSUM:
        raise click.ClickException(f"{source} has the wrong checksum.")
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["id", "title", "abstract", "year", "decision", "split"])
    for row in csv.DictReader(io.StringIO(content.decode(), newline="")):
        number, decision = row["record_id"], DECISIONS[row["label_included"]]
        split = SPLITS[int(number) % 10]
        writer.writerow([number, row["title"], row["abstract"], row["year"], decision, split])
    write_atomically(out, table.getvalue().encode())


if __name__ == "__main__":
    main()
