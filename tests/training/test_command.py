import re
import shlex
from pathlib import Path

import markdown
import pytest
from bs4 import BeautifulSoup
from mkdocs.commands.build import build
from mkdocs.config import load_config
from scipy.special import softmax
from sklearn.metrics import confusion_matrix, f1_score

from mkdocs_attention import explain
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.source import open_corpus
from mkdocs_attention.models.lstm.model import load_lstm
from tests.editing.support import assert_alike, edit, weighed
from tests.sites import block

MANUAL = Path(__file__).parents[2] / "site_src" / "manual" / "training.md"
QUICK = ("--epochs", 1)


@pytest.fixture
def export(tmp_path, monkeypatch, planted, write_csv):
    monkeypatch.chdir(tmp_path)
    return write_csv(Path("export.csv"), planted(Include=20, Exclude=40))


@pytest.fixture(scope="module")
def trained(tmp_path_factory, planted, write_csv, run_train):
    """Three unequal classes, with default settings."""
    folder = tmp_path_factory.mktemp("trained")
    rows = planted(Include=30, Exclude=240, Defer=60, **{"": 5})
    rows.append({"id": "blank", "text": "…", "decision": "Include"})
    export = write_csv(folder / "export.csv", rows)
    return export, folder / "mine", run_train(export, "--out", folder / "mine")


def outputs(model, export, split):
    """The truth and the probabilities of the rows that the checkpoint remembers in a split."""
    rows = open_corpus({"source": export}, Path())
    rows = [row for row in rows if row.digest in model.info.splits[split]]
    logits = model.logits([next(model.windows(row.passage)) for row in rows])
    return [model.info.labels.index(row.labels[0]) for row in rows], softmax(logits, axis=1)


def contents(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_model_learns_a_rare_class_and_attends_to_its_word(trained):
    model = load_lstm(trained[1])
    windows = list(model.windows(Passage("bap den otter got lul mix")))
    assert model.info.labels[model.logits(windows).argmax()] == "Include"
    assert next(model.attention(windows)).argmax() == 2


def test_the_trained_model_runs_in_the_page(trained, site, visit):
    site.settings["models"] = {"mine": str(trained[1])}
    built = site.build(block(text="bap den", editable=True))
    edit(shown := visit(built.index).locator("figure.attention")).fill(text := "got heron new lul")
    expected = zip(text.split(), explain(trained[1], text).weights, strict=True)
    assert_alike(weighed(shown), list(expected))


def test_the_card_is_what_the_saved_model_does_on_its_test_rows(trained):
    export, folder, said = trained
    model = load_lstm(folder)
    truth, probabilities = outputs(model, export, "test")
    assert model.info.card.confusion == confusion_matrix(truth, probabilities.argmax(1)).tolist()
    f1 = f1_score(truth, probabilities.argmax(1), average="macro")
    assert f1 > 0.95
    for text in (said, (folder / "README.md").read_text()):
        assert re.search(rf"LSTM with attention +\| [\d.]+ +\| {f1:.3f}", text)
        assert text.count("TF-IDF") == 2


def test_rows_without_a_label_or_words_are_counted_and_left_out(trained):
    _, folder, said = trained
    assert "Unlabelled rows, left out: 5.\nRows without any words, left out: 1." in said
    assert sum(map(len, load_lstm(folder).info.splits.values())) == 330


def test_a_seed_gives_the_same_files(export, run_train):
    for name, seed in {"a": 1, "b": 1, "c": 2}.items():
        run_train(export, "--out", name, "--seed", seed, "--device", "cpu", *QUICK)
    assert contents("a") == contents("b") != contents("c")


def test_training_stops_early_on_noise_and_keeps_its_best_epoch(
    export, planted, write_csv, run_train
):
    rows = [row | {"decision": "ab"[n % 2]} for n, row in enumerate(planted(Include=60))]
    said = run_train(write_csv(export, rows), "--out", "mine")
    losses = [float(loss) for loss in re.findall(r"validation loss ([\d.]+)", said)]
    kept = int(re.search(r"Kept epoch (\d+)", said)[1])
    assert len(losses) == kept + 4 < 30
    assert losses[kept - 1] <= min(losses) + 0.002


def test_held_out_rows_teach_the_model_no_words(export, planted, write_csv, run_train):
    rows = planted(Include=15, Exclude=15)
    for n, row in enumerate(rows):
        row["Split"] = ["train", "val", "test"][n % 3]
        row["text"] += f" only{row['Split']}"
    run_train(write_csv(export, rows), "--out", "mine", *QUICK)
    words = load_lstm(Path("mine")).vocabulary.words
    assert [word for word in words if word.startswith("only")] == ["onlytrain"]


def test_recall_sets_the_threshold_on_validation_rows(export, run_train):
    said = run_train(export, "--out", "mine", "--recall", 0.95, "--positive", "include", *QUICK)
    model = load_lstm(Path("mine"))
    assert model.info.positive == "Include"
    truth, probabilities = outputs(model, export, "val")
    lowest = min(row[1] for label, row in zip(truth, probabilities, strict=True) if label == 1)
    assert lowest * 0.999 < model.info.threshold < lowest
    truth, probabilities = outputs(model, export, "test")
    found = probabilities[:, 1] >= model.info.threshold
    assert model.info.card.confusion == confusion_matrix(truth, found).tolist()
    assert "too few to promise a recall of 0.95" in said


def test_options_reach_the_checkpoint(export, run_train):
    Path("vectors.txt").write_text("otter 1 0 0\nbadger 0 1 0\n")
    options = "--no-attention --words 4 --vectors vectors.txt --label-map Include=In --epochs 1"
    run_train(export, "--out", "mine", "--second-target", "Decision", *options.split())
    model = load_lstm(Path("mine"))
    assert (model.info.has_attention, model.max_words) == (False, 4)
    assert list(model.info.labels) == ["Exclude", "In"]
    assert model.network.shape.embedding == 3 + 3  # The vectors, and three votes.
    assert "badger" in model.vocabulary.words
    assert model.info.card.cut_short == len(model.info.splits["test"])


def test_labels_stay_text_in_the_card(export, planted, write_csv, run_train):
    odd = "<b>a|b</b> &amp; *c* _d_ [e](f)"
    run_train(write_csv(export, planted(Include=9, **{odd: 9})), "--out", "mine", *QUICK)
    page = markdown.markdown(Path("mine/README.md").read_text("utf-8"), extensions=["tables"])
    assert odd in [cell.text for cell in BeautifulSoup(page, "html.parser").select("td")]


def test_a_model_is_replaced_only_when_asked_and_other_files_stay(export, run_train):
    run_train(export, "--out", "model/mine", *QUICK)
    Path("model/mine/notes.txt").write_text("mine")
    before = contents("model/mine")
    with pytest.raises(AttentionError, match="already holds a model"):
        run_train(export, "--out", "model/mine", "--seed", 1, *QUICK)
    assert contents("model/mine") == before
    run_train(export, "--out", "model/mine", "--seed", 1, "--force", *QUICK)
    after = contents("model/mine")
    assert after["weights.safetensors"] != before["weights.safetensors"]
    assert after["notes.txt"] == b"mine"
    assert [path.name for path in Path("model").iterdir()] == ["mine"]


@pytest.mark.parametrize("step", ["write_bytes", "rename"])
def test_a_failed_write_leaves_the_old_model(export, run_train, monkeypatch, step):
    run_train(export, "--out", "model/mine", *QUICK)
    before, original = contents("model/mine"), getattr(Path, step)

    def failing(path, argument):
        if path.name in ("weights.safetensors", "new"):
            raise OSError(28, "No space left on device")
        return original(path, argument)

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(AttentionError, match="No space left"):
        run_train(export, "--out", "model/mine", "--seed", 1, "--force", *QUICK)
    assert contents("model/mine") == before
    assert [path.name for path in Path("model").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out . --force", "not a trained model"),
        ("--out export.csv --force", "is a file"),
        ("--out export.csv/mine", "Cannot write"),
        ("--label decison", "Did you mean 'decision'"),
        ("--label none", "which column is the label"),
        ("--id none --label id", "Each class needs 3 rows"),
        ("--label-map Include=", "every labelled row is 'Exclude'"),
        ("--label-map Include", "OLD=NEW"),
        ("--group decision", "No row is left for the val split.*'decision'"),
        ("--group author", "Unknown column 'author'"),
        ("--recall 0.9", "go together.*'Exclude', 'Include'"),
        ("--recall 95 --positive Include", "from 0.01 to 1"),
        ("--recall 0.9 --positive Inclde", "Did you mean 'Include'"),
        ("--device abacus", "Unknown device"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_written(export, run_train, options, message):
    with pytest.raises(AttentionError, match=message):
        run_train(export, "--out", "mine", *options.split())
    assert list(Path().iterdir()) == [export]


def test_several_labels_in_a_row_are_refused(export, planted, write_csv, run_train):
    write_csv(export, planted(Include=5, **{'["a", "b"]': 1}))
    with pytest.raises(AttentionError, match="'r5' has the labels 'a', 'b'"):
        run_train(export, "--out", "mine")


def test_the_manuals_walk_through_ends_in_a_figure_of_test_rows(
    export, planted, write_csv, run_train
):
    rows = planted(Include=20, Exclude=40)
    write_csv(export, [row | {"author": f"a{n // 2}"} for n, row in enumerate(rows)])
    Path("vectors.txt").write_text("otter 1 0 0\nheron 0 1 0\n")
    manual = MANUAL.read_text("utf-8")
    commands = re.findall(r"^mkdocs-attention train (.+)$", manual, re.M)
    assert len(commands) >= 3
    for arguments in map(shlex.split, commands):
        run_train(*arguments, *QUICK)
        folder = Path(arguments[arguments.index("--out") + 1])
        assert list(load_lstm(folder).info.labels) == ["Exclude", "Include"]

    Path("mkdocs.yml").write_text(re.search(r"```yaml.*?\n(.+?)```", manual, re.S)[1])
    Path("docs").mkdir()
    Path("docs/index.md").write_text(re.search(r"````markdown.*?\n(.+?)\n````", manual, re.S)[1])
    build(load_config("mkdocs.yml", strict=True))
    page = BeautifulSoup(Path("site/index.html").read_text("utf-8"), "html.parser")
    shown = {Document("", text.text).digest for text in page.select(".attention-text")}
    assert len(shown) == 6
    assert shown <= set(load_lstm(Path("model/mine")).info.splits["test"])


@pytest.mark.parametrize(
    ("name", "labels"), [("bannach-brown/Bannach-Brown_2019.csv", 2), ("ecco/genres.csv", 5)]
)
def test_real_corpora_train_as_they_come(real_data, tmp_path, run_train, name, labels):
    run_train(real_data / name, "--out", tmp_path, "--words", 8, *QUICK)
    info = load_lstm(tmp_path).info
    assert len(info.labels) == labels
    assert not set(info.splits["train"]) & {*info.splits["val"], *info.splits["test"]}


def test_rival_columns_of_labels_are_named(export, planted, write_csv, run_train):
    others = {"label_abstract_screening": "1", "predicted_label": "1"}
    write_csv(export, [row | others for row in planted(Include=9, Exclude=9)])
    said = run_train(export, "--out", "a", *QUICK)
    assert "could also be in 'label_abstract_screening'. Choose with --label." in said
    assert "could also" not in run_train(export, "--out", "b", "--label", "decision", *QUICK)


def test_another_encoding_and_placeholders(export, planted, run_train):
    rows = (f"{row['text']},NA,{row['decision']} да\n" for row in planted(Include=20, Exclude=20))
    export.write_bytes(("title,abstracts,label\n" + "".join(rows)).encode("cp1251"))
    run_train(export, "--out", "mine", "--encoding", "cp1251", *QUICK)
    info = load_lstm(Path("mine")).info
    assert list(info.labels) == ["Exclude да", "Include да"]
    assert len({digest for split in info.splits.values() for digest in split}) == 40
