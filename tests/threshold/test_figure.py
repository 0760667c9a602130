import shutil

import pytest
from sklearn import metrics

from mkdocs_attention import explain
from tests.formats.support import FIRST as FIRST_FORMAT
from tests.idioms.test_thresholded import printed
from tests.pages.checks import records
from tests.sites import block, line
from tests.tasks.test_scores import reranker
from tests.threshold.support import ODD, drawn, screen

TRUTH, FIRST, SECOND = drawn()
KEYS = {"idiom": "threshold", "documents": "all"}


@pytest.fixture
def review(site):
    return screen(site, TRUTH, FIRST, SECOND)


def given(site, rows, **fields):
    """Each row is a gold label and probabilities."""
    lines = (
        line(f"text {at}", id=f"d{at}", label=label, probabilities=chances, **fields)
        for at, (label, chances) in enumerate(rows)
    )
    return site.imported(*lines)


def work_saved(scores, recall):
    _, recalls, thresholds = metrics.roc_curve(TRUTH, scores, drop_intermediate=False)
    cut = thresholds[recalls >= recall - 1e-9][0]
    return sum(score < cut for score in scores) / len(scores) - (1 - recall)


def test_the_values_are_scikit_learns(review):
    read = [score >= 0.45 for score in FIRST]
    (saved_well, alarms), (missed, found) = metrics.confusion_matrix(TRUTH, read)
    lead = metrics.roc_auc_score(TRUTH, FIRST) - metrics.roc_auc_score(TRUTH, SECOND)
    wanted = {
        "auc.two": f"{metrics.roc_auc_score(TRUTH, SECOND):.3f}",
        "average-precision.two": f"{metrics.average_precision_score(TRUTH, SECOND):.3f}",
        "work-saved": f"{work_saved(FIRST, 0.8):.3f}",
        "lead.auc": f"{lead:.3f}",
        "recall": f"{metrics.recall_score(TRUTH, read):.1%}",
        "threshold": "45.0%",
        "threshold.two": "50.0%",
        "missed": f"{missed}",
        "found": f"{found}",
        "false-alarms": f"{alarms}",
        "saved": f"{saved_well + missed}",
        "target": "Include",
    }
    names = [*wanted, "auc.two.low", "auc.two.high"]
    *found, low, high = printed(review, names, **KEYS, model=["one", "two"], recall=0.8)
    assert found == list(wanted.values()) and float(low) < float(wanted["auc.two"]) < float(high)


def test_several_models_share_one_chart_and_one_table(review):
    figure = review.figure(**KEYS, model=["one", "two"])
    (chart,) = figure.select(".attention-recall svg")
    assert len(chart.select(".attention-curve")) == 2
    assert {"one", "two"} <= {label.text for label in chart.select("text")}
    assert [row.th.text for row in figure.select("tbody tr")] == ["one", "two", "one − two"]
    assert "hindsight" in figure.thead.text and "No threshold was set for two" in figure.text


def test_the_other_class_can_be_sought_and_the_reader_can_pick(review):
    alarms = sum(score >= 0.45 and not own for score, own in zip(FIRST, TRUTH, strict=True))
    values = printed(review, ["threshold", "missed"], **KEYS, model="one", target="exclude")
    assert values == ["55.0%", f"{alarms}"]
    assert len(review.figure(**KEYS, model="one", target="all").select(".attention-threshold")) == 2
    assert "Did you mean 'Include'" in review.error(**KEYS, model="one", target="Includ")


@pytest.mark.parametrize("excerpts", [True, False])
def test_check_lists_just_what_the_site_holds(review, excerpts):
    built = review.build(block(**KEYS, model="one", excerpts=excerpts))
    content = b"".join(built.files().values()).decode(errors="replace")
    sought = {at for at, own in enumerate(TRUTH) if own}
    assert {at for at in range(80) if f"Paper {at} " in content} == sought
    assert {at for at in range(80) if f"Body{at}x" in content} == (sought if excerpts else set())
    assert ODD in built.soup.select_one(".attention-missed").text
    (said,) = (own for own in review.command("check").output.splitlines() if "documents:" in own)
    assert said.startswith("  The full text of 20" if excerpts else "  At most the titles of 20")
    assert set(said.split(": ")[1].split(", ")) == {f"r{at}" for at in sought}


def test_files_hold_the_picked_model_and_every_stop(review):
    review.configure(block(**KEYS, model=["one", "two"], id="x"))
    out = review.root / "out"
    formats = ["--format", "svg", "--format", "csv", "--format", "pdf"]
    done = review.command("export", "--out", str(out), *formats, "--view", "model=two")
    assert done.exit_code == 0, done.output
    svg = next(out.rglob("*.svg")).read_text()
    assert "Scores of two" in svg and "Scores of one" not in svg and "50.0%" in svg
    assert next(out.rglob("*.pdf")).read_bytes().startswith(b"%PDF")
    rows = records(next(out.rglob("*.csv")).read_bytes())
    stops = [row for row in rows if row["model"] == "one" and row["read"] != ""]
    assert len(stops) == len(set(FIRST)) + 1
    assert all(row["read"] == sum(own >= row["threshold"] for own in FIRST) for row in stops)
    (auc,) = (r for r in rows if (r["model"], r["minus"], r["measure"]) == ("two", "", "auc"))
    assert auc["value"] == pytest.approx(metrics.roc_auc_score(TRUTH, SECOND))


def test_among_three_classes_the_models_own_decisions_are_no_threshold(site):
    rows = [
        ("c", {"a": 0.3, "b": 0.3, "c": 0.4}),
        ("c", {"a": 0.55, "b": 0.0, "c": 0.45}),
        *[(name, {"a": 0.6, "b": 0.3, "c": 0.1}) for name in "aaabbb"],
    ]
    names = ["target", "threshold", "missed", "auc"]
    assert printed(given(site, rows), names, **KEYS) == ["c", "none", "1", "1.000"]
    figure = site.figure(**KEYS)
    assert "c is sought because it is the rarest" in figure.text
    assert "text 1" in figure.select_one(".attention-missed").text


def test_each_label_of_a_multi_label_model_has_the_threshold(site):
    rows = [
        (["x", "y"], {"x": 0.9, "y": 0.2}),
        (["y"], {"x": 0.6, "y": 0.7}),
        (["x"], {"x": 0.4, "y": 0.1}),
    ]
    given(site, rows, multi_label=True, threshold=0.3)
    names = ["threshold", "missed", "saved"]
    assert printed(site, names, **KEYS, target="y") == ["30.0%", "1", "2"]


@pytest.mark.parametrize(("label", "said"), [("yes", "all are"), ("no", "none is")])
def test_one_class_alone_is_refused(site, label, said):
    given(site, [(label, {"no": 0.2, "yes": 0.8})] * 3)
    assert f"Of the 3 that can be scored, {said}." in site.error(**KEYS)


def test_rows_that_a_model_has_seen_are_left_out(site):
    shutil.copytree(FIRST_FORMAT / "model", site.root / "model")
    site.write("reviews.csv", (FIRST_FORMAT / "reviews.csv").read_text() + "new,Good fun,good\n")
    site.settings["models"] = {"m": "model"}
    counts = [
        printed(site, ["documents"], **KEYS | keys)
        for keys in ({"idiom": "metrics"}, {}, {"include_training": True})
    ]
    assert counts[0] == counts[1] != counts[2]


def test_a_reranker_is_ranked_by_its_score(site):
    folder = reranker(site.root / "m", -1)
    texts = ["good plot", "dull cast", "a fun film", "the plot is bad", "film", "good good cast"]
    truth = [1, 0, 1, 0, 0, 1]
    rows = (
        f"{at},the film,{text},LABEL_{own}\n"
        for at, (text, own) in enumerate(zip(texts, truth, strict=True))
    )
    site.write("reviews.csv", "id,text,text_pair,label\n" + "".join(rows))
    site.settings["models"] = {"m": folder.name}
    scores = [explain(folder, "the film", "attention", text_pair=text).score for text in texts]
    wanted = f"{metrics.roc_auc_score(truth, scores):.3f}"
    assert printed(site, ["target", "auc"], **KEYS) == ["LABEL_1", wanted]
