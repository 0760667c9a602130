import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.slices import MOST_SLICES, slices_by


def sliced(cells, column="c"):
    documents = [Document(str(at), "text", columns={column: own}) for at, own in enumerate(cells)]
    return slices_by(column, documents, [column], {}).members


def sizes(cells, column="c"):
    return [(name, len(places)) for name, places in sliced(cells, column).items()]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["BMJ", " Stroke", "stroke.", "Stroke ", "ＳTROKE", "", "NA", "  "],
            [("Stroke", 4), ("BMJ", 1), ("no c", 3)],
        ),
        (["a; b", "['b', 'c']", "B|b"], [("b", 3), ("a", 1), ("c", 1)]),
        (["10", "9", "10.0", " 9", "n.d."], [("9", 2), ("10", 2), ("no c", 1)]),
        (["2020"] * 5 + ["in press"], [("2020", 5), ("all others", 1)]),
        (["2019-03-01", "2020-01-05", "2019-12-31"], [("2019", 2), ("2020", 1)]),
        (["2015-02-24", "2015-02-09", "2015-02-24"], [("2015-02-09", 1), ("2015-02-24", 2)]),
        (["", ""], [("no c", 2)]),
        (["word " * 40, "other " * 40, "No abstract available"], [("with c", 2), ("no c", 1)]),
        (["x"] * 9 + ["long " * 30], [("x", 9), ("all others", 1)]),
        ([f"name {n}" for n in range(30)] + [""], [("with c", 30), ("no c", 1)]),
    ],
)
def test_untidy_cells(cells, expected):
    assert sizes(cells) == expected


def test_many_years_go_by_round_ranges():
    found = sizes([str(year) for year in range(1965, 2020)] + ["2019 Jan-Feb"], "year")
    decades = [(f"{year} to {year + 9}", 10) for year in (1970, 1980, 1990, 2000)]
    assert found == [("up to 1969", 5), *decades, ("from 2010", 11)]


def test_skewed_numbers_do_not_all_fall_in_one_range():
    found = dict(sizes([str(round(1.2**n)) for n in range(60)]))
    assert len(found) == 8 and max(found.values()) < 20


def test_a_title_that_no_model_reads_names_no_slice():
    assert sizes(["A study", "Another", ""], "Title") == [("with Title", 2), ("no Title", 1)]


def test_of_hundreds_of_values_the_commonest_are_named():
    found = sizes([f"journal {n}" for n in range(300) for _ in range(max(30 - n, 1))])
    assert found[:2] == [("journal 0", 30), ("journal 1", 29)] and len(found) == MOST_SLICES
    assert found[-1] == ("all others", 66 + 270)
    with pytest.raises(AttentionError, match="No two"):
        sliced([f"name {n}" for n in range(30)])


@given(
    st.lists(st.floats(-1e12, 1e12).map(repr) | st.integers(-99, 9999).map(str), min_size=25)
    | st.lists(st.text("ab .é0-", max_size=2), min_size=1, max_size=20)
)
def test_each_document_is_in_one_of_a_few_slices(cells):
    members = sliced(cells)
    assert sorted(at for own in members.values() for at in own) == list(range(len(cells)))
    assert len(members) <= MOST_SLICES + 2
