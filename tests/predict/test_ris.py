"""Ranked RIS, as another library reads it."""

import re
from collections import Counter
from pathlib import Path

import pytest
import rispy

from mkdocs_attention.corpus.readers import decoding
from mkdocs_attention.corpus.source import open_corpus

RIS = """1.
TY  - CHAP
T1  - A dull
 plot
ZZ  - Unknown to all
KW  - one
two
N1  - RAYYAN-INCLUSION: {"Ana"=>"Excluded"}
ER  -

TY - JOUR
TI - A good café
AU - Ng, A.
ER -
"""


def read():
    with Path("ranked.ris").open(encoding="utf-8") as file:
        return rispy.load(file)


@pytest.mark.parametrize("block", [1, 40, 10_000])
def test_ris_keeps_its_own_tags_and_is_marked_once(predict, site, monkeypatch, block):
    monkeypatch.setattr(decoding, "BLOCK", block)
    site.write("export.txt", RIS.replace("\n", "\r\n"))
    predict("export.txt", out="ranked.ris")
    Path("ranked.ris").rename("first.ris")
    predict("first.ris", out="ranked.ris")
    good, dull = read()
    assert (good["title"], good["authors"]) == ("A good café", ["Ng, A."])
    assert good["notes"] == [
        "mkdocs-attention: rank 1 of 2; id 1; prediction good; "
        "probability.bad 0.11920292; probability.good 0.88079708"
    ]
    assert (dull["type_of_reference"], dull["primary_title"]) == ("CHAP", "A dull plot")
    assert (dull["keywords"], dull["unknown_tag"]) == (["one", "two"], {"ZZ": ["Unknown to all"]})
    assert dull["notes"][0] == 'RAYYAN-INCLUSION: {"Ana"=>"Excluded"}'


@pytest.mark.parametrize(
    ("cell", "authors"),
    [
        ("Yang, Z.; de la Cruz, M.E.", ["Yang, Z.", "de la Cruz, M.E."]),
        ("Yang, Z. and de la Cruz, M.E.", ["Yang, Z.", "de la Cruz, M.E."]),
        ("Yang Z., de la Cruz M.E.", ["Yang, Z.", "de la Cruz, M.E."]),
        ("Yang Z, Cruz É, The Trial Group", ["Yang, Z", "Cruz, É", "The Trial Group"]),
        ("Z. Yang, M. E. de la Cruz and J.-P. Ng", ["Yang, Z.", "de la Cruz, M. E.", "Ng, J.-P."]),
        ("Yang, Zixiao A", ["Yang, Zixiao A"]),
        ("Food and Drug Administration", ["Food and Drug Administration"]),
    ],
)
def test_a_table_becomes_records(predict, table, cell, authors):
    names = "key", "title", "abstract", "authors", "pages", "doi", "DOI ", "my tag"
    row = "007", "Good", "One\nER  - \nTY  - JOUR", cell, "12-9", "10.1/a", "10.1/b", "x"
    predict(table(names, row), out="ranked.ris")
    (record,) = read()
    assert record.pop("notes")[0] == "DOI: 10.1/b | my tag: x"
    assert record == {
        "type_of_reference": "JOUR",
        "id": "007",
        "title": "Good",
        "abstract": "One ER  -  TY  - JOUR",
        "authors": authors,
        "start_page": "12",
        "end_page": "9",
        "doi": "10.1/a",
    }


EXPORTS = "covidence.csv embase.ris embase.xlsx pubmed.nbib pubmed_no_abstracts.csv rayyan.csv"


@pytest.mark.parametrize("name", EXPORTS.split())
def test_no_word_of_a_real_export_is_lost(predict, real_data, name):
    path = real_data / "exports" / name
    corpus = open_corpus({"source": path}, Path())
    assert Counter(row["id"] for row in predict(path).rows) == Counter(d.id for d in corpus)
    predict(path, out="ranked.ris")
    again = open_corpus({"source": "ranked.ris"}, Path())
    assert len(read()) == len(corpus)
    assert {(" ".join(d.passage.text.split()), d.labels) for d in again} == {
        (" ".join(d.passage.text.split()), d.labels) for d in corpus
    }
    if name.endswith("xlsx"):
        given = " ".join(cell for document in corpus for cell in document.columns.values())
    else:  # Less the header, the tags, and the authors whom PubMed gives twice.
        given = path.read_text(encoding="utf-8").partition("\n")[2]
        given = re.sub(r"^AU  - .*|^[A-Z]+ *-", "", given, flags=re.MULTILINE)
    written = Path("ranked.ris").read_text(encoding="utf-8")
    assert set(re.findall(r"\w+", given)) - set(re.findall(r"\w+", written)) <= {"and"}
