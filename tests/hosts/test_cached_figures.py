"""A figure from the cache is always the one that would be drawn, and spares the drawing."""

import json
import os
import random
import shutil
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import pytest
from markdown import markdown
from PIL import Image
from safetensors.numpy import load_file, save_file

import mkdocs_attention
from mkdocs_attention.core.store import Store
from mkdocs_attention.engine import batch
from mkdocs_attention.hosts.sites import open_site
from mkdocs_attention.models.digests import digest
from mkdocs_attention.models.sources import DEMO_FOLDER
from mkdocs_attention.render.typesetting import font_files
from mkdocs_attention.site import figure_cache
from mkdocs_attention.site.drawing import BlockDrawing
from mkdocs_attention.site.figure_cache import FigureCache
from mkdocs_attention.site.project import Project
from tests.hosts.other_sites import ExtensionSite, ZensicalSite, holding
from tests.hosts.sphinx_sites import SphinxSite
from tests.models.mock_hub import Hub
from tests.sites import REVIEWS, Built, Site, block, line
from tests.tiny_models import build as save_transformer

WORDS = ("good", "fine", "dull")
"""Of one length, so that an edit keeps a file's size."""
TUNED = """import json, pathlib
import lexicon, scale
def model(texts):
    bias = json.loads(pathlib.Path(__file__).with_name("bias.json").read_text())
    return [[1 - p * scale.BY - bias, p * scale.BY + bias] for _, p in lexicon.model.predict(texts)]
"""
FLAKY = """import pathlib
def one(texts):
    return [[0.1, 0.3 - len(text) / 99, 0.6 + len(text) / 99] for text in texts]
def two(texts):
    if pathlib.Path(__file__).with_name("down").read_text():
        raise ConnectionError
    return [row[::-1] for row in one(texts)]
"""
QUOTED = (
    block(document="a", id="one", caption="It is *so*.", expect={"prediction": "good"})
    + "Figure `attention:one.number` has `attention:one.top`, and [good](attention:one).\n\n"
    + block(document="b", idiom="bar", method="occlusion")
)


@pytest.fixture
def drawn(monkeypatch):
    """The keys of each block that is drawn."""
    found, draw = [], BlockDrawing.drawn
    monkeypatch.setattr(BlockDrawing, "drawn", lambda d: found.append(d.spec.written) or draw(d))
    return found


def cached_files():
    return sorted(FigureCache().folder.glob("*"))


def rewrite(path, content):
    """In place, and keeping its date."""
    before = path.stat() if path.exists() else None
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    if before:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def stored(site):
    entries = (path for path in site.store.rglob("*") if path.is_file())
    return {path.relative_to(site.store): path.read_bytes() for path in entries}


class Author:
    """Makes random edits to a site that has every kind of input."""

    def __init__(self, root, seed, *, with_torch):
        self.site, self.chance = Site(root), random.Random(seed)
        self.choose = self.chance.choice
        self.models = ["lexicon", "tuned", "unlisted", *["lstm"] * with_torch]
        settings = self.site.settings
        settings["corpora"] = {"reviews": {"source": "current.csv"}, "notes": "notes"}
        settings["models"] |= {
            "tuned": {"source": "tuned:model", "files": ["bias.json"], "labels": ["bad", "good"]},
            "unlisted": "lexicon:model",
            "given": "given.jsonl",
        }
        if with_torch:
            shutil.copytree(DEMO_FOLDER, root / "lstm")
            settings["models"]["lstm"] = "lstm"
        self.site.write("tuned.py", TUNED)
        self.site.write("other.csv", REVIEWS.replace("plot", "tale"))
        self.edits = [own for name, own in vars(Author).items() if name.startswith("edit_")]
        self.edits = [own for own in self.edits if with_torch or own is not Author.edit_weights]
        self.blocks = [self.any_block(model) for model in (*self.models, "given")]
        self.blocks += [{"model": "lstm", "text": "a good cast"}] * with_torch
        self.blocks += [
            {"model": "lexicon", "corpus": "reviews", "documents": "all", "id": "one"},
            {"model": "lexicon", "corpus": "notes", "documents": "all"},
            {"model": "tuned", "text": "a good cast"},
            {"model": "given", "document": "shot", "idiom": "image"},
        ]
        self.prose, self.saved_store = "", {}
        for name in ("link", "folder", "module", "data", "imported", "picture"):
            getattr(self, f"edit_{name}")()

    def any_block(self, model=None):
        model = model or self.choose([*self.models, "given"])
        shown = [{"text": f"a {self.choose(WORDS)} plot"}, {"corpus": "notes", "document": "x"}]
        if model != "lstm":  # Its last digits depend on what shares a batch.
            shown += [{"corpus": "reviews", "document": id} for id in "ab"]
            shown.append({"corpus": "notes", "documents": "all"})
        keys = {"document": "g"} if model == "given" else self.choose(shown)
        extras = {"id": "one", "caption": "So *it* is", "reveal": True, "layout": "fixed"}
        keys |= dict(self.chance.sample(sorted(extras.items()), self.choose([0, 0, 1])))
        return keys | {"model": model, "idiom": self.choose(["background", "bar"])}

    def edit_block(self):
        self.blocks[self.chance.randrange(len(self.models))] = self.any_block()

    def edit_order(self):
        self.blocks.append(self.blocks.pop(self.chance.randrange(len(self.models))))
        self.blocks.insert(0, self.any_block())

    def edit_claim(self):
        keys = {"model": "lexicon", "corpus": "reviews", "document": "a"}
        self.blocks.append(keys | {"expect": {"probability": {"min": 0.9}}})

    def edit_prose(self):
        values = ("top", "probability", "number", "title", "weight.good", "nothing")
        quotes = [f"`attention:one.{name}`" for name in values]
        quotes += [f"[{word}](attention:one)" for word in WORDS]
        self.prose = " ".join(self.chance.sample(quotes, 4))

    def edit_settings(self):
        settings, key = self.site.settings, self.choose(["reveal", "download"])
        settings[key] = not settings.get(key, key == "download")

    def edit_threshold(self):
        threshold = self.choose([0.1, 0.5, 0.99])
        self.site.settings["models"]["lexicon"] |= {"positive": "good", "threshold": threshold}

    def edit_corpus(self):
        path = (self.site.root / "current.csv").resolve()
        rewrite(path, path.read_text().replace(f"is {self.choose(WORDS)}", "is good", 1))
        rewrite(path, path.read_text().replace("is good", f"is {self.choose(WORDS[1:])}", 1))

    def edit_link(self):
        link = self.site.root / "current.csv"
        target = "other.csv" if link.resolve().name == "reviews.csv" else "reviews.csv"
        link.unlink(missing_ok=True)
        link.symlink_to(target)

    def edit_folder(self):
        rewrite(self.site.root / "notes/x.txt", f"a {' '.join(self.chance.sample(WORDS, 3))} cast")

    def edit_listing(self):
        rewrite(self.site.root / f"notes/{self.chance.randrange(99)}.txt", "a fine cast")

    def edit_module(self):
        rewrite(self.site.root / "scale.py", f"BY = 0.{self.chance.randrange(10, 50)}")

    def edit_code(self):
        path, before = self.site.root / "lexicon.py", Path(__file__).parent.parent / "lexicon.py"
        rewrite(path, before.read_text().replace("2.0", f"{self.chance.uniform(0, 4):.1f}"))

    def edit_data(self):
        rewrite(self.site.root / "bias.json", f"0.{self.chance.randrange(10, 50)}")

    def edit_weights(self):
        weights = load_file(path := self.site.root / "lstm/weights.safetensors")
        name = self.choose(sorted(name for name in weights if "bias" in name))
        weights[name] += 0.25
        save_file(weights, path)

    def edit_imported(self):
        given = line("good film", [self.chance.randrange(1, 9) / 10, 0.1], id="g")
        shot = {"format": 1, "id": "shot", "image": "shot.bmp", "grid": [[0, 1], [2, 3]]}
        rewrite(self.site.root / "given.jsonl", f"{json.dumps(given)}\n{json.dumps(shot)}\n")

    def edit_picture(self):
        colour = tuple(self.chance.randrange(256) for _ in "rgb")
        Image.new("RGB", (8, 8), colour).save(self.site.root / "shot.bmp")

    def edit_store(self):
        """As by `git checkout`, `git clean`, or a killed program."""
        self.saved_store, earlier = stored(self.site), self.saved_store
        for name in self.chance.sample(sorted(self.saved_store), len(self.saved_store) // 3):
            path = self.site.store / name
            path.unlink() if self.choose([0, 1]) else rewrite(path, path.read_bytes()[:20])
        for name, content in earlier.items():
            rewrite(self.site.store / name, content)

    def edit_cache(self):
        for path in self.chance.sample(cached_files(), min(3, len(cached_files()))):
            content = path.read_bytes()
            rewrite(path, self.choose([content[:-9], content.replace(b"good", b"evil"), b""]))

    def sessions(self):
        """Every kind of edit once, in any order."""
        yield None, self.page()
        for edit in self.chance.sample(self.edits, len(self.edits)):
            edit(self)
            yield edit.__name__, self.page()

    def page(self):
        return "".join(block(**keys) for keys in self.blocks) + self.prose


@contextmanager
def cache_at(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        yield


def from_nothing(site, page, folder):
    """A copy of the site, with no store, no cache, and nothing in memory."""
    clone = Site(folder / "project")
    clone.settings = site.settings
    left = shutil.ignore_patterns(".cache", "site", "lexicon.py", "__pycache__")
    shutil.copytree(site.root, clone.root, symlinks=True, ignore=left, dirs_exist_ok=True)
    shutil.copy(site.root / "lexicon.py", clone.root)
    with cache_at(folder / "cache"):
        return clone.build(page), stored(clone)


def in_a_new_process(site, page):
    site.configure(page)
    said = site.mkdocs("build").stderr.splitlines()
    warnings = [own.removeprefix("WARNING -  ") for own in said if own.startswith("WARNING")]
    return Built(site.root / "site", warnings)


BUILDS = {
    "living": lambda site, page: site.build(page),
    "forgetting": lambda site, page: site.build(page, fresh=True),
    "processes": in_a_new_process,
}


@pytest.mark.parametrize(("how", "seed"), [("living", 0), ("forgetting", 1), ("processes", 2)])
def test_no_edit_leaves_a_figure_stale_or_the_store_short(tmp_path, drawn, how, seed):
    author = Author(tmp_path / "project", seed, with_torch=how != "processes")
    site, counts = author.site, []
    for step, (edit, page) in enumerate(author.sessions()):
        drawn.clear()
        built = BUILDS[how](site, page)
        counts.append(len(drawn))
        wanted, needed = from_nothing(site, page, tmp_path / str(step))
        assert built.warnings == wanted.warnings, edit
        assert built.index.read_text() == wanted.index.read_text(), edit
        assert built.files() == wanted.files(), edit
        assert needed.items() <= stored(site).items(), edit
        assert len(built.soup.select("figure")) > 4, edit
    assert cached_files() and (how == "processes" or min(counts) < counts[0] / 2)


def test_a_change_of_our_own_code_draws_again(site, tmp_path, monkeypatch):
    package = Path(mkdocs_attention.__file__).parent
    shutil.copytree(package, copy := tmp_path / "installed/mkdocs_attention")
    monkeypatch.setenv("PYTHONPATH", str(copy.parent))
    assert "attention-body" in in_a_new_process(site, QUOTED).index.read_text()
    path = copy / "site/drawing.py"
    path.write_text(path.read_text().replace("attention-body", "attention-BODY"))
    assert "attention-BODY" in in_a_new_process(site, QUOTED).index.read_text()


def test_an_upgrade_in_any_folder_of_libraries_draws_again(site, tmp_path, drawn, monkeypatch):
    (library := tmp_path / "user/site-packages/pillow-11.dist-info").mkdir(parents=True)
    monkeypatch.setattr(sys, "path", [*sys.path, str(library.parent)])
    monkeypatch.setattr(figure_cache, "_software", figure_cache._software.__wrapped__)
    site.build(block(document="a")), site.build()
    assert len(drawn) == 1
    library.rename(library.with_name("pillow-12.dist-info"))
    site.build()
    assert len(drawn) == 2


def test_code_that_changed_under_a_process_shares_no_figure(site, drawn, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(figure_cache, "IMPORTED_AT", 1)
        patch.setattr(figure_cache, "_software", figure_cache._software.__wrapped__)
        site.build(QUOTED)
    site.build(QUOTED)
    assert len(drawn) == 4


@pytest.mark.parametrize("kind", [Site, ExtensionSite, SphinxSite])
def test_only_the_edited_block_is_drawn(tmp_path, drawn, kind):
    site = kind(tmp_path)
    first = site.build(QUOTED)
    html = first.index.read_text()
    assert first.warnings == [] and len(drawn) == 2
    shutil.rmtree(tmp_path / "_build", ignore_errors=True)
    site.forget()
    assert site.build(QUOTED).index.read_text() == html and len(drawn) == 2
    site.build(QUOTED + block(document="c"))
    assert drawn[2:] == [{"document": "c"}]
    for _ in range(2):
        built = site.build(f"{QUOTED}`attention:one.title`")
        assert built.soup.select(".attention-value")[-1].text == "A good film"
    assert len(drawn) == 4


@pytest.mark.parametrize(("kind", "program"), [(Site, "mkdocs"), (ZensicalSite, "zensical")])
def test_a_warm_build_imports_nothing_that_draws(tmp_path, kind, program, monkeypatch):
    site = kind(tmp_path / "project")
    site.build(QUOTED)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    for _ in range(2):  # This process may have imported older code.
        done = getattr(site, program)("build")
    imported = {own.rpartition("|")[2].strip() for own in done.stderr.splitlines()}
    ours = ("idioms", "analyses", "engine.engine", "corpus.corpus", "site.spec", "core.results")
    assert done.returncode == 0 and "mkdocs_attention.site.page" in imported
    assert not imported & {"numpy", "msgspec", "regex", *(f"mkdocs_attention.{n}" for n in ours)}


def test_faults_are_reported_by_every_build(site):
    page = block(document="a", id="a", expect={"prediction": "bad"}) + block(document="z")
    page += block(document="b", id="b") + "`attention:b.nothing` [unsaid](attention:b)"
    warnings = site.build(page).warnings
    assert len(warnings) == 4 and site.build(page, fresh=True).warnings == warnings
    (warning,) = site.build(block(document="c", id="b") + block(document="b", id="b")).warnings
    assert "Another block on this page has the id 'b'" in warning


def test_a_figure_follows_the_store_and_fills_it(site):
    site.build(block(document="a"))
    full, store = stored(site), Store(site.store)
    (name,) = (name for name in full if b'"weights"' in full[name])
    kind, key = name.parts[0], name.parts[1] + name.stem
    value = store.get(kind, key)
    store.put(kind, key, value | {"weights": [0.125] * len(value["weights"])})
    assert 'data-weight="0.125"' in site.build().index.read_text()
    shutil.rmtree(site.store)
    assert 'data-weight="0.125"' not in site.build().index.read_text()
    assert stored(site) == full


def test_a_figure_of_a_whole_corpus_follows_its_packs(site, drawn):
    rows = "".join(f"{n},a {WORDS[n % 3]} film of {n}\n" for n in range(2 * batch.BATCH))
    site.write("reviews.csv", f"id,text\n{rows}")
    html = site.build(block(documents="all", idiom="ranking")).index.read_text()
    full = stored(site)
    assert site.build(fresh=True).index.read_text() == html and len(drawn) == 1
    for pack in (site.store / name for name in full if name.suffix == ".pack"):
        pack.unlink()
        assert site.build().index.read_text() == html and pack.is_file()
    assert len(drawn) > 1 and stored(site) == full


def test_a_store_that_is_deleted_during_a_drawing_is_filled_again(site, monkeypatch):
    draw = BlockDrawing.drawn
    with monkeypatch.context() as patch:
        patch.setattr(BlockDrawing, "drawn", lambda d: (draw(d), shutil.rmtree(site.store))[0])
        site.build(block(document="a"))
    site.build()
    assert len(stored(site)) == 3


def test_results_that_are_not_stored_are_not_cached(site):
    site.write(".cache", "A file, where the store should be")
    assert site.build(QUOTED).warnings == [] and not cached_files()
    (site.root / ".cache").unlink()
    site.settings["models"] = {"lexicon": "lexicon:model"}
    assert site.build(QUOTED).warnings == [] and not cached_files()


def test_a_hub_model_is_drawn_again_for_a_new_revision_or_once_it_is_at_hand(
    site, tmp_path, drawn, monkeypatch
):
    hub, page = Hub(tmp_path / "hub", monkeypatch), block(text="a good film", method="gradient")
    save_transformer(hub.commit("team/model"), "electra")
    site.settings["models"] = {"m": "team/model"}
    before = site.build(page).index.read_text()
    save_transformer(head := hub.commit("team/model"), "electra", labels=("no", "yes"))
    assert site.build(page, fresh=True).index.read_text() == before and len(drawn) == 1
    site.settings["models"] = {"m": {"source": "team/model", "revision": head.name}}
    assert (after := site.build(page).index.read_text()) != before
    shutil.rmtree(hub.folder / "cache")
    assert site.build(page, fresh=True).index.read_text() == after and len(drawn) == 3


def test_a_superseded_result_serves_only_until_the_model_is_back(site, drawn, monkeypatch):
    site.settings["models"]["lexicon"]["files"] = ["weights.bin"]
    weights, page = site.write("weights.bin", "1"), block(document="d", window="chunks")
    with monkeypatch.context() as patch:
        patch.setattr(batch.Batch, "_key", batch.Batch._unrevised_key)
        site.build(page)
    old = stored(site)
    shutil.rmtree(FigureCache().folder)
    weights.unlink()
    assert site.build(page, fresh=True).warnings == [] and stored(site) == old
    site.write("weights.bin", "1")
    site.build(page, fresh=True)
    assert stored(site).keys() > old.keys()


def test_what_is_drawn_while_a_model_fails_is_not_kept(site):
    site.write("flaky.py", FLAKY)
    site.write("down", "")
    labels = ["bad", "fair", "good"]
    site.settings["models"] = {
        name: {"source": f"flaky:{name}", "files": [], "labels": labels} for name in ("one", "two")
    }
    site.build(block(text="a good film", model="two", method="occlusion"))
    page = block(text="a good film", model=["one", "two"], method="occlusion")
    (site.root / "down").write_text("two")
    makeshift = site.build(page)
    before = makeshift.index.read_text()
    assert makeshift.warnings == []
    (site.root / "down").write_text("")
    assert site.build(page, fresh=True).index.read_text() != before


def test_a_picture_that_cannot_be_read_hides_no_edit_of_its_file(site):
    shot = {"format": 1, "id": "shot", "image": "too long" * 40, "grid": [[0, 1]]}
    for text in ("good film", "dull film"):
        assert text in site.imported(line(text, id="g"), shot).figure(document="g").text


def test_a_fixed_figure_is_set_again_in_other_fonts(site, drawn, monkeypatch):
    page = block(document="a", layout="fixed") + block(document="b")
    site.build(page), site.build(page)
    more = font_files.font_files() | {Path("new.ttf"): 0}
    monkeypatch.setattr(font_files, "font_files", lambda: more)
    site.build(page)
    assert [keys["document"] for keys in drawn] == ["a", "b", "a"]


def test_an_edit_within_a_tick_of_the_clock_changes_a_models_digest(tmp_path, monkeypatch):
    (path := tmp_path / "vocabulary.json").write_bytes(content := b"a" * 3_000_000)
    status, before = path.stat(), digest(path)
    path.write_bytes(content[:1_000_001] + b"b" + content[1_000_002:])
    real = Path.stat
    monkeypatch.setattr(Path, "stat", lambda own, **k: status if own == path else real(own, **k))
    monkeypatch.setattr("mkdocs_attention.models.digests.time.time", lambda: status.st_ctime)
    assert digest(path) != before


def test_a_file_that_is_often_saved_has_one_digest_remembered(tmp_path, monkeypatch):
    monkeypatch.setattr("mkdocs_attention.models.digests.COARSEST_TICK", 0)
    with cache_at(tmp_path / "cache"):
        for letter in b"abc":
            (path := tmp_path / "weights.bin").write_bytes(content := bytes([letter]) * 2_000_000)
            assert digest(path) == sha256(content).hexdigest()
    assert len(list(tmp_path.glob("cache/**/*.json"))) == 1


@pytest.mark.parametrize("command", ["check", "compute", "export"])
def test_commands_neither_read_nor_write_the_cache(site, command, monkeypatch):
    site.build(QUOTED)
    monkeypatch.setattr(FigureCache, "get", pytest.fail)
    monkeypatch.setattr(FigureCache, "put", pytest.fail)
    out = ["--out", str(site.root / "out")] * (command == "export")
    assert site.command(command, *out).exit_code == 0


def test_a_value_that_a_command_asks_for_late_is_not_cached(site):
    site.configure(QUOTED)
    with open_site(site.root / "mkdocs.yml") as opened:
        ((_, page),) = opened.visit("Reading")
        assert page.quote("one", "title", str).text == "A good film"
    assert not cached_files()


@pytest.mark.skipif(sys.platform != "linux", reason="It sets the cache's place as Linux does.")
def test_the_cache_is_private_and_may_be_unwritable(site, tmp_path):
    wanted = site.build(QUOTED).files()
    modes = {stat.S_IMODE(own.stat().st_mode) for own in (FigureCache().folder, *cached_files())}
    assert modes == {0o700, 0o600}
    assert holding(Built(site.root, []), '<div class="attention-body') == ["site/index.html"]
    with cache_at(site.root / "reviews.csv/cache"):
        built = site.build(QUOTED, fresh=True)
    assert built.warnings == [] and built.files() == wanted


@pytest.mark.skipif(sys.platform != "linux", reason="It sets the cache's place as Linux does.")
def test_a_user_without_a_home_can_build(site, monkeypatch):
    wanted = site.build(QUOTED).files()
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.delenv("HOME", raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    monkeypatch.chdir(site.root)
    built = site.build(QUOTED, fresh=True)
    assert built.warnings == [] and built.files() == wanted and not (site.root / "~").exists()


def test_the_cache_is_bounded_and_keeps_what_is_used(monkeypatch):
    monkeypatch.setattr(figure_cache, "MOST_BYTES", 20_000)
    cache = FigureCache()
    for number in range(100):
        cache.put(str(number), {}, "x" * 1_000)
        for path in cached_files():
            os.utime(path, (earlier := path.stat().st_mtime - 1, earlier))
        assert cache.get("0") and sum(own.stat().st_size for own in cached_files()) <= 21_100
    assert cache.get("99") and not cache.get("50")
    os.utime(cache.folder / "0", (1, 1))
    monkeypatch.undo()
    FigureCache().put("new", {}, "")
    assert cache.get("99") and not cache.get("0")


def test_builds_at_once_share_the_cache(site, tmp_path):
    wanted = site.build(QUOTED).files()
    shutil.rmtree(FigureCache().folder)
    folders = [tmp_path / name for name in "abc"]
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda out: site.mkdocs("build", "--strict", "-d", out), folders))
    assert [done.returncode for done in runs] == [0] * 3
    assert all(Built(out, []).files() == wanted for out in folders)
    assert site.build().files() == wanted


def test_plain_markdown_notices_an_edit_after_a_faulty_block(site, monkeypatch):
    def convert():
        configs = {"mkdocs_attention": site.settings}
        page = "```attention\n[\n```\n\n" + block(document="a")
        return markdown(page, extensions=list(configs), extension_configs=configs)

    monkeypatch.chdir(site.root)
    assert "cast" in convert()
    site.write("reviews.csv", REVIEWS.replace("cast", "crew"))
    assert "cast" not in convert()


def test_materials_search_leaves_a_documents_text_whole(site):
    site.config["theme"], site.plugins = {"name": "material", "font": False}, ["search"]
    text = 'a good data-search-boost="2" film'
    built = site.build(f"# Home\n\nBefore\n\n{block(text=text, reveal=True)}After")
    assert built.soup.figure.text.count(text) == 2
    index = (built.folder / "search/search_index.json").read_text()
    assert "Before" in index and "After" in index and "film" not in index


def test_a_file_that_a_hook_leaves_open_is_written_out(site):
    hook = "import sys\nsys.modules['torch'] = sys\nlog = open('log', 'w')\nlog.write('kept')\n"
    site.config["hooks"] = [site.write("hook.py", f"{hook}def on_config(config): pass").name]
    site.configure("# Home")
    assert site.mkdocs("build").returncode == 0
    assert (site.root / "log").read_text() == "kept"


def test_a_key_follows_the_settings_and_the_folder(tmp_path):
    cases = [({}, tmp_path), ({"reveal": True}, tmp_path), ({}, tmp_path / "other")]
    keys = {Project(*case).figure_key(text) for case in cases for text in ("a", "b", "\ud800")}
    assert len(keys) == 9
