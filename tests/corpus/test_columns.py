import pytest

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.options import corpus_paths


@pytest.mark.parametrize(
    ("header", "roles"),
    [
        ("idx,pmid,Title,Abstract", {"id": "pmid", "title": "Title", "text": "Abstract"}),
        ("sentence,label,label_text", {"text": "sentence", "label": "label"}),
        ("tweet,stock_sentiment,predicted_label", {"text": "tweet", "label": "stock_sentiment"}),
        (
            "premise,hypothesis,genre,gold_label",
            {"text": "premise", "text_pair": "hypothesis", "label": "gold_label"},
        ),
        (
            "Record ID,Article Title,Decision,Exclusion reason,Comment",
            {
                "id": "Record ID",
                "title": "Article Title",
                "label": "Decision",
                "reason": "Exclusion reason",
            },
        ),
    ],
)
def test_usual_names(opened, header, roles):
    row = ",".join(f"cell{n}" for n in range(header.count(",") + 1))
    assert opened("a.csv", f"{header}\n{row}\n").roles == roles


def test_named_columns_and_roles_left_out(opened):
    content = "A title line\nNr,Kopf,Inhalt,title,label\n007,Eulen,Sie jagen,ignored,x\n"
    (document,) = opened("a.csv", content, id="nr", text="INHALT", title="none", label=False)
    assert (document.id, document.passage.text, document.labels) == ("007", "Sie jagen", ())
    assert document.columns["Kopf"] == "Eulen"
    assert opened("a.csv", text="none", title="Kopf").get("1").passage.text == "Eulen"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text,abstract\n1,a,b\n", "could be 'text' or 'abstract'"),
        ("id,text,text\n1,a,b\n", "could be 'text' or 'text*'"),
        ("id,Inhalt\n1,a\n", "Set 'text' to one of the columns: 'id', 'Inhalt'"),
        ("title,Resumen\nOwls,They hunt at night\n", "could be 'Resumen' or 'none'"),
        ("id,text\na,x\n\nb,y\n a ,z\n", "a.csv: The ID 'a' in 'id' is repeated: row 2 and row 5"),
        ("pmid,text\n1,x\n1,y\n", "row 2 and row 3"),
        ("id,text\na,x\n,y\n", "Row 3 has no ID in 'id'"),
    ],
)
def test_what_cannot_be_told(refusal, content, cause):
    assert cause in refusal("a.csv", content)


def test_tied_labels_stop_only_those_who_need_labels(opened):
    corpus = opened("a.csv", "text,first_label,second_label\nOwls,a,b\n")
    assert (corpus.get("1").labels, corpus.unlabelled) == ((), 1)
    with pytest.raises(AttentionError, match="'first_label' or 'second_label'"):
        corpus.require("label")
    assert opened("a.csv", label="second label").require("label") == "second_label"


def test_rows_are_numbered_when_a_borrowed_id_will_not_do(opened):
    corpus = opened("a.csv", "pmid,doi,text\n55,10.1/a,x\n,10.1/a,y\n")
    assert [document.id for document in corpus] == ["1", "2"]
    with pytest.raises(AttentionError, match="numbered 1 to 2"):
        corpus.get("55")


def test_column_by_name(opened):
    corpus = opened("a.csv", "text,Published Year\nx,2020\n")
    assert corpus.column("published_year") == "Published Year"
    with pytest.raises(AttentionError, match="Did you mean 'Published Year'"):
        corpus.column("publish year")


def labels(opened, cells, column="label", **options):
    rows = "".join(f"x\t{cell}\n" for cell in cells)
    corpus = opened("a.tsv", f"text\t{column}\n{rows}", **options)
    found = [document.labels for document in corpus]
    assert corpus.unlabelled == found.count(())
    assert corpus.label_names == tuple(sorted({name for names in found for name in names}))
    return [" + ".join(names) for names in found]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["not  relevant", " Not Relevant", "Not Relevant ", "NOT RELEVANT."],
            ["Not Relevant"] * 4,
        ),
        (["cafe\u0301", "café"], ["café"] * 2),
        (["1.0", "1", "0.0", "0.5", "NA", ""], ["1", "1", "0", "0.5", "", ""]),
        (['["a","b"]', "['b', 'A']", "[1, 2]", "[]"], ["a + b", "b + a", "1 + 2", ""]),
        (["a; b", "[draft]", "None"], ["a; b", "[draft]", "None"]),
        (["Include", "Maybe", "conflict"], ["Include", "", ""]),
        (["yes", "no", "maybe"], ["yes", "no", "maybe"]),
    ],
)
def test_spellings_of_labels(opened, cells, expected):
    assert labels(opened, cells) == expected


def test_minus_one_is_unlabelled_only_in_screening(opened):
    assert labels(opened, ["1", "0", "-1"], "label_included") == ["1", "0", ""]
    assert labels(opened, ["1", "0", "-1"], "sentiment") == ["1", "0", "-1"]


def test_label_map(opened):
    renames = {0: "Out", "RCT": "In", "trial": "In", "other": None, "NA": "North America"}
    cells = ["0.0", "rct", '["RCT","Trial"]', "other", "NA", "in", "kept"]
    expected = ["Out", "In", "In", "", "North America", "In", "kept"]
    assert labels(opened, cells, label_map=renames) == expected
    # As YAML reads {yes: In, no: Out}.
    assert labels(opened, ["Yes", "no"], label_map={True: "In", False: "Out"}) == ["In", "Out"]


NOTES = {
    'RAYYAN-INCLUSION: {"Quill"=>"Included", "Zed"=>"Included"}': (("Included",), ""),
    'Cited by 3 | RAYYAN-INCLUSION: {"Quill"=>"Excluded"} | RAYYAN-LABELS: birds | '
    "RAYYAN-EXCLUSION-REASONS: wrong population,no control,wrong population | "
    'USER-NOTES: {"Quill"=>["was RAYYAN-INCLUSION: x"]}': (
        ("Excluded",),
        "wrong population, no control",
    ),
    'RAYYAN-INCLUSION: {"Quill"=>"Included", "Zed"=>"Excluded"} | '
    "RAYYAN-EXCLUSION-REASONS: too old": ((), ""),
    'RAYYAN-INCLUSION: {"Quill"=>"Included", "Zed"=>"Maybe"}': ((), ""),
    'RAYYAN-INCLUSION: {"Quill Included"=>"Maybe"}': ((), ""),
    "": ((), ""),
}


@pytest.mark.parametrize("options", [{}, {"label": "notes", "reason": "Notes"}])
@pytest.mark.parametrize(
    ("name", "start", "record"),
    [("a.tsv", "title\tnotes\n", "Owls\t{}\n"), ("a.ris", "", "TY  - JOUR\nTI  - A\nN1  - {}\n")],
)
def test_rayyan(opened, name, start, record, options):
    corpus = opened(name, start + "".join(map(record.format, NOTES)), **options)
    assert [(document.labels, document.reason) for document in corpus] == list(NOTES.values())
    assert corpus.unlabelled == 4
    assert "Quill" not in repr(list(corpus))


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("abstract.csv", {}, "Did you mean 'abstracts.csv'?"),
        ("https://example.org/a.csv", {}, "Download"),
        ("a.pdf", {}, "must end in one of .csv"),
        ("", {}, "needs a 'source'"),
        ("abstracts.csv", {"lable": "x"}, "Did you mean 'label'?"),
        ("abstracts.csv", {"text": "txt"}, "The columns are 'text', 'label'"),
        ("abstracts.csv", {"labels": "label"}, "For a column, use 'label'"),
        ("abstracts.csv", {"label_map": {"b": "c"}}, "the labels in 'label' are 'a'"),
        ("abstracts.csv", {"label_map": {"a": True}}, "in quotes"),
        ("x" * 300, {}, "too long"),
    ],
)
def test_bad_settings(refusal, tmp_path, name, options, cause):
    (tmp_path / "abstracts.csv").write_text("text,label\nx,a\n")
    (tmp_path / "a.pdf").touch()
    assert cause in refusal(name, **options)


def test_paths_to_watch_need_not_exist(tmp_path):
    paths = corpus_paths({"source": "data\\texts", "labels": "gold.csv"}, tmp_path)
    assert paths == [tmp_path / "data" / "texts", tmp_path / "gold.csv"]


def test_demo_says_that_it_is_fictional(opened):
    demo = opened("demo")
    assert demo.notice == "Fictional, model-labelled specimen"
    assert demo.get("captive-birds").labels == ("Not Relevant",)
    assert opened("a.csv", "text\nx\n").notice == ""
