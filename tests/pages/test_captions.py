"""A caption sits right under its picture, and one quiet line after it holds the small print."""

import random
from dataclasses import replace

import pdfplumber
import pytest
from mkdocs.config import load_config
from playwright.sync_api import expect

import mkdocs_attention
from mkdocs_attention.figures import parts
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.parts import Disclosure, Facet, Line, SmallPrint, Stack
from mkdocs_attention.idioms.registry import IDIOMS
from mkdocs_attention.render.paper import leaves, paper
from mkdocs_attention.render.small_print import Remarks
from mkdocs_attention.site.assets import inline_assets
from mkdocs_attention.site.page import Page
from mkdocs_attention.site.project import Project
from tests.conftest import REPOSITORY
from tests.export.checks import texts
from tests.pages.checks import saved, serious_findings
from tests.sites import MATERIAL, Site, block, parse
from tests.test_manual import FENCE

GUIDES = ("note", "warning")
FILMS = {"a": "A great cast", "b": "The plot is dull", "c": "A fine cast and a good plot"}
READ = [f"Attention · {len(text.split())} words read" for text in FILMS.values()]
LAYOUT = """figure => {
  const boxes = (selector) => [...figure.querySelectorAll(selector)]
    .filter(own => own.checkVisibility())
    .map(own => [own.className, own.closest('.attention-list, .attention-scroll') ?? own])
    .map(([name, own]) => [name, own.getBoundingClientRect()]).filter(([, box]) => box.height);
  const pictures = boxes(`.attention-body :is(.attention-text, table, .attention-list, .attention-pinned,
    .attention-scroll, .attention-study, svg:not(.attention-legend *, .attention-pinned *, svg *))`);
  const end = Math.max(...pictures.map(([, box]) => box.bottom));
  const [[, caption]] = boxes('figcaption'), lines = boxes('details');
  const others = boxes(`.attention-legend, .attention-note, .attention-warning, .attention-readout,
    .attention-controls, .attention-plain, details`);
  return {
    between: others.filter(([, box]) => box.top >= end - 1 && box.top < caption.top).map(([name]) => name),
    gap: Math.round(caption.top - Math.min(end, figure.querySelector('.attention-body').getBoundingClientRect().bottom)),
    after: lines.map(([, box]) => box.top >= caption.bottom && box.height < 30),
    last: figure.lastElementChild.localName,
  };
}"""  # noqa: E501


@pytest.fixture(scope="module")
def drawings():
    settings = load_config(str(REPOSITORY / "mkdocs.yml")).plugins["attention"].settings
    project = Project(settings, REPOSITORY)
    page = Page(lambda: project, pytest.fail)
    gallery = FENCE.findall((REPOSITORY / "site_src/manual/gallery.md").read_text())
    blocks = [source for _, language, _, source in gallery if language == "attention"]
    drawn = [page.add(source, str).drawing for source in blocks]
    assert {name for own in drawn for name in own.spec.idioms} == set(IDIOMS)
    return {f"{next(iter(own.spec.idioms))}-{at}": own for at, own in enumerate(drawn)}


@pytest.mark.parametrize(("width", "script"), [(1280, True), (360, True), (1280, False)])
def test_nothing_stands_between_a_picture_and_its_caption(drawings, tmp_path, visit, width, script):
    figures = "".join(drawing.html("Here", name) for name, drawing in drawings.items())
    assets = inline_assets(tuple(dict.fromkeys(n for own in drawings.values() for n in own.assets)))
    path = tmp_path / "gallery.html"
    path.write_text(f"<meta charset=utf-8><body class=attention-page>{figures}{assets}", "utf-8")
    page = visit(path, width, java_script_enabled=script)
    found = page.eval_on_selector_all("figure", f"all => all.map({LAYOUT})")
    wanted = {
        "between": [],
        "gap": pytest.approx(15, abs=15),
        "last": "figcaption",
    }
    for (name, drawing), own in zip(drawings.items(), found, strict=True):
        has_line = script or "attention-remarks" in drawing.html()  # Download needs a script.
        assert own == wanted | {"after": [True] * has_line}, name


def test_nor_on_paper(drawings):
    for name, drawing in drawings.items():
        *_, last = leaves(paper(drawing.part).picture)
        is_guide = isinstance(last, parts.Legend) or getattr(last, "role", "") in GUIDES
        assert not is_guide or last == Line("The list goes on.", "note"), name


@pytest.fixture(scope="module")
def picked(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("picked"), theme=MATERIAL)
    site.write("films.csv", "id,text\n" + "".join(f"{id},{text}\n" for id, text in FILMS.items()))
    site.settings["corpora"] = {"films": "films.csv"}
    keys = {"documents": list(FILMS), "caption": "Three films.", "reveal": True}
    built = site.build(
        "# Films\n\n"
        + block(**keys, idiom=["bar", "circle"], id="read")
        + block(**keys, method="occlusion", target="all", id="aimed")
        + block(document="a", layout="fixed", caption="Fixed.", id="fixed")
    )
    assert built.warnings == []
    return built


def said(page, figure):
    return page.locator(f"#{figure} .attention-remarks .attention-summary:visible")


def test_the_line_follows_the_pickers_whether_open_or_shut(picked, visit):
    page = visit(picked.index)
    assert page.inner_text("#read summary") == "Attention · Source · Download"
    page.select_option("#read [data-pick=document]", index=2)
    page.press("#read summary", "Enter")
    expect(said(page, "read")).to_have_text([READ[2]])
    page.select_option("#read [data-pick=document]", index=0)
    expect(said(page, "read")).to_have_text([READ[0]])
    page.click("#aimed summary")
    for target in ("good", "bad"):
        page.select_option("#aimed [data-pick=target]", target)
        expect(said(page, "aimed")).to_contain_text([f"Occlusion for {target}"])
        expect(said(page, "aimed")).to_have_count(1)
    assert serious_findings(page) == []
    assert len(picked.soup.select("#aimed .attention-remarks > *")) == 2  # for six views


def test_a_download_has_the_small_print_of_its_view(picked, visit):
    page = visit(picked.index)
    page.select_option("#read [data-pick=document]", index=2)
    for figure, wanted in (("#read", READ[2]), ("#fixed", READ[0])):
        drawn = " ".join(texts(saved(page, figure, "svg").path().read_bytes()))
        assert drawn.endswith(wanted) and drawn.count("words read") == 1


def test_with_no_script_it_opens_and_names_each_document(picked, visit):
    page = visit(picked.index, java_script_enabled=False)
    assert page.inner_text("#read summary") == "Attention · Source"
    page.click("#read summary")
    opened = page.inner_text("#read details")
    assert f"Document 3\n{READ[2]}" in opened and READ[0] in opened and "```attention" in opened
    assert "SVG" not in opened


def test_print_has_the_small_print_and_no_source_or_control(picked, visit, tmp_path):
    page = visit(picked.index)
    page.select_option("#read [data-pick=document]", index=2)
    page.click("#aimed summary")
    page.pdf(path=tmp_path / "page.pdf", format="A5")
    with pdfplumber.open(tmp_path / "page.pdf") as pdf:
        sheets = [sheet.extract_text() for sheet in pdf.pages]
    whole = "\n".join(sheets)
    assert "Document 3 of 3" in whole and f"Three films.\n{READ[2]}" in whole
    assert not [own for own in ("```", "Download", "SVG", "Source", "Click") if own in whole]
    assert len(sheets) > 1
    assert all(
        own.count("Prediction") == own.count("films.") + own.count("Fixed.") for own in sheets
    )


@pytest.mark.parametrize(
    ("evidence", "warning"),
    [
        ({"residual": 0.04, "stability": 0.6}, None),
        ({"residual": -0.31}, "did not converge: the weights' sum is off by 31.0%."),
        ({"stability": 0.2}, "is unstable"),
        ({"unknown_share": 0.8}, "80% of this text is unknown"),
    ],
)
def test_what_a_reader_must_not_miss_stays_above_the_picture(evidence, warning):
    found = mkdocs_attention.explain("demo", "A trial in mice", method="occlusion")
    found = replace(found, evidence={**found.evidence, **evidence})
    figure = parse(mkdocs_attention.figure(found).html)
    above = figure.select_one(".attention-text").find_all_previous(class_="attention-warning")
    assert [warning in own.text for own in above] == [True] * bool(warning)
    assert isinstance(EvidenceNote([found]).part(), Disclosure) == (not warning)


def test_texts_side_by_side_start_level_in_a_file(tmp_path):
    methods = ("attention", "occlusion")  # The second's legend takes two lines.
    found = [mkdocs_attention.explain("demo", "Mice slept", method=own) for own in methods]
    mkdocs_attention.figure(found).save(tmp_path / "pair.pdf", width="18cm")
    with pdfplumber.open(tmp_path / "pair.pdf") as pdf:
        left, right = pdf.pages[0].search("slept")
    assert left["x1"] < right["x0"] and left["top"] == pytest.approx(right["top"], abs=0.5)


def test_a_remark_names_its_models_unless_it_is_of_them_all():
    def model(name, *notes):
        return Facet({"model": name}, Stack([Line(name), *(SmallPrint([Line(n)]) for n in notes)]))

    figure = Stack(
        [model("a", "Both.", "Cut."), model("b", "Both."), Disclosure("LIME", [], "LIME")]
    )
    assert [own.text for own in paper(figure).small_print] == ["LIME; Both. a: Cut."]


@pytest.mark.parametrize("seed", range(30))
def test_a_page_and_paper_agree_on_the_remarks_of_the_first_view(seed):
    chance = random.Random(seed)

    def tree(depth):
        kind = chance.randrange(5 if depth else 2)
        if kind < 2:
            return [Line("body"), SmallPrint([Line(f"{chance.randrange(9)}.")])][kind]
        within = [tree(depth - 1) for _ in range(chance.randint(1, 3))]
        if kind == 2:
            return parts.Panels("view", within, chance.randrange(len(within)))
        return Stack(within) if kind == 3 else Facet({"document": "a"}, Stack(within))

    figure, remarks = Stack([tree(3), tree(3)]), Remarks()
    rest = remarks.take(figure)
    on_page = [own.part.parts[0].text for own in remarks if own.is_shown]
    on_paper = " ".join(own.text for own in paper(figure).small_print).split()
    assert sorted(on_page) == sorted(on_paper)
    assert "SmallPrint" not in repr(rest)


def test_no_sheet_ends_between_a_verdict_and_its_words(site, visit, tmp_path):
    text = "a good cast and a dull plot " * 12
    kinds = [{"method": ["attention", "occlusion"]}, {"swap": {"dull": "fine"}}]
    page = visit(site.build("".join(block(text=text, **own) for own in kinds * 2)).index)
    for height in range(420, 640, 40):
        page.pdf(path=tmp_path / "page.pdf", width="900px", height=f"{height}px")
        with pdfplumber.open(tmp_path / "page.pdf") as pdf:
            ends = [own.extract_text().rpartition("Prediction") for own in pdf.pages]
        assert [end for _, verdict, end in ends if verdict and "cast" not in end] == []
