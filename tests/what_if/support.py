import csv
import io
import math
from itertools import groupby

from mkdocs_attention.site.drawing import Drawing
from mkdocs_attention.site.project import Project
from mkdocs_attention.site.spec import parse_spec

TEXT = "Good cast, fine plot, good fun"
SWAP = {"good": ["awful", "not good"], "fine": ["", "great"]}


def chance(log_odds):
    return 1 / (1 + math.exp(-log_odds))


def drawn(site, **keys):
    spec = parse_spec(keys)
    return Drawing(spec, Project(site.settings, site.root).subject(spec), download=True).drawn()


def grouped(content, column):
    """The rows of a CSV file, by a column."""
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    return {name: list(own) for name, own in groupby(rows, lambda row: row[column])}


def weights(rows):
    return [float(row["weight"]) for row in rows]
