"""Subfolders, models that cannot be loaded, and variants of one model."""

import gc
import json
import logging
import shutil
import weakref
from math import exp

import pytest
import torch
import yaml
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import Whitespace
from transformers import PreTrainedTokenizerFast

from mkdocs_attention import explain
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.engine import variants, worker
from mkdocs_attention.hosts.sites import open_site
from mkdocs_attention.models import device, memory
from mkdocs_attention.models.hub import download, offers
from mkdocs_attention.models.options import parse_model
from mkdocs_attention.models.transformer import loading, shared
from mkdocs_attention.site.project import Project
from tests.language.support import TEXT, Library, save_decoder
from tests.models.mock_hub import Hub
from tests.sites import block
from tests.tiny_models import build, edit_json


@pytest.fixture
def hub(tmp_path_factory, monkeypatch):
    return Hub(tmp_path_factory.mktemp("hub"), monkeypatch)


@pytest.fixture
def reads(monkeypatch):
    """A weak reference to each network that is read."""
    found, read = [], loading.read_pretrained

    def counted(*arguments):
        pretrained = read(*arguments)
        found.append(weakref.ref(pretrained.network))
        return pretrained

    monkeypatch.setattr(loading, "read_pretrained", counted)
    return found


def handle(root, **keys):
    return Project({"models": {"m": keys}}, root).explainer("m").handle


def prompted(*numbers):
    prompts = (f"{number}. {{text}} It is" for number in numbers)
    return "".join(block(text=TEXT, prompt=prompt, labels=["bad", "good"]) for prompt in prompts)


@pytest.mark.parametrize("place", ["folder", "hub"])
@pytest.mark.parametrize("tokenizer", ["inside", "above"])
def test_a_subfolder(tmp_path, hub, place, tokenizer):
    top = tmp_path / "m" if place == "folder" else hub.commit("org/m")
    source = str(top) if place == "folder" else "org/m"
    build(top, "roberta" if tokenizer == "inside" else "bert")
    expected = explain(build(tmp_path / "alone", labels="abc"), TEXT).probabilities
    build(top / "runs/[1]", labels="abc")
    for path in (top / "runs/[1]").glob("tokenizer*") if tokenizer == "above" else ():
        path.unlink()
    found = handle(tmp_path, source=source, subfolder="runs/[1]/")
    assert explain(source, TEXT, subfolder="runs/[1]").probabilities == expected
    assert "model.safetensors" not in hub.fetched
    plain = handle(tmp_path, source=source)
    assert found.record_key != plain.record_key and found.fingerprint != plain.fingerprint
    with pytest.raises(AttentionError, match=r"no model (at|in) .*absent"):
        handle(tmp_path, source=source, subfolder="absent")


@pytest.mark.parametrize("path", ["../other", "/etc", "a/../..", "C:\\models"])
def test_a_subfolder_lies_inside(path):
    with pytest.raises(AttentionError, match="must lie inside"):
        parse_model({"source": "m", "subfolder": path})


@pytest.mark.parametrize(
    ("file", "keys"),
    [
        ("m/chat_template.jinja", {"source": "m"}),
        ("m/generation_config.json", {"source": "m"}),
        ("m/1_Pooling/config.json", {"source": "m"}),
        ("m/tokenizer_config.json", {"source": "m", "subfolder": "inner"}),
    ],
)
def test_each_file_that_a_model_reads_is_in_its_state(site, file, keys):
    folder = save_decoder(site.root / "m", chat=True)
    site.write("m/modules.json", '[{"path": ""}, {"path": "1_Pooling"}]')
    site.write("m/1_Pooling/config.json", "{}")
    shutil.copytree(folder, folder / "inner", ignore=shutil.ignore_patterns("tokenizer*"))
    before = handle(site.root, **keys).fingerprint
    site.write(file, (site.root / file).read_text() + " ")
    assert handle(site.root, **keys).fingerprint != before


def test_a_classifiers_state_has_only_the_files_that_it_always_had(site):
    names = {path.name for path in build(site.root / "m").iterdir()}
    site.write("m/modules.json", '[{"path": "1_Pooling"}]')
    site.write("m/1_Pooling/config.json", "{}")
    site.write("m/chat_template.jinja", "")
    assert {*handle(site.root, source="m").record.state} == {*names, "modules.json"}


def test_of_a_sentence_encoder_only_its_modules_are_fetched(hub):
    folder = build(hub.commit("org/m"), head=False)
    (folder / "modules.json").write_text('[{"path": ""}, {"path": "2_Dense"}]')
    wanted = {path.name for path in folder.iterdir()}
    wanted |= {"sentence_bert_config.json", "2_Dense/config.json", "2_Dense/model.safetensors"}
    for name in {*wanted, "2_Dense/pytorch_model.bin", "onnx/config.json", "onnx/spm.model"}:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    download("org/m", None)
    assert hub.fetched == wanted


@pytest.mark.parametrize("sign", ["config_setfit.json", "model_head.pkl"])
def test_setfit_on_the_hub_is_pointed_to_a_function(tmp_path, hub, sign):
    folder = build(hub.commit("org/m"), head=False)
    for name in (sign, "modules.json"):
        (folder / name).write_text("[]")
    with pytest.raises(AttentionError, match=r"SetFit.*'module:name'"):
        handle(tmp_path, source="org/m")
    assert "model_head.pkl" not in hub.fetched


def test_asking_the_hub_for_a_file_that_it_lacks_logs_nothing(hub, monkeypatch):
    hub.commit("org/m")
    logged = []
    monkeypatch.setattr(logging.getLogger("huggingface_hub"), "handle", logged.append)
    assert not offers("org/m", None, "model_head.pkl") and not logged


def test_a_tokenizer_of_its_own_is_not_taken_for_the_familys(tmp_path):
    words = {word: at for at, word in enumerate(["?", *TEXT.split()])}
    backend = Tokenizer(WordLevel(words, "?"))
    backend.pre_tokenizer = Whitespace()
    save_decoder(tmp_path, "qwen2")
    PreTrainedTokenizerFast(tokenizer_object=backend, unk_token="?").save_pretrained(tmp_path)
    (log,) = Library(tmp_path).logs(backend.encode(TEXT).ids, [words["dull"]])
    found = explain(tmp_path, TEXT, target="dull")
    assert found.words == TEXT.split()
    assert found.probabilities["dull"] == pytest.approx(exp(log), rel=1e-4)


def test_prompts_share_the_weights_copies_in_bfloat16(tmp_path, monkeypatch):
    made, narrow = [], torch.Tensor.bfloat16
    monkeypatch.setattr(torch.Tensor, "bfloat16", lambda own: made.append(1) or narrow(own))
    save_decoder(tmp_path)
    explain(tmp_path, TEXT, prompt="A: {text}", precision="bfloat16")
    count = len(made)
    explain(tmp_path, TEXT, prompt="B: {text}", precision="bfloat16")
    assert len(made) == count > 0


def test_a_folder_of_checkpoints_names_them(tmp_path):
    save_decoder(tmp_path / "checkpoint-500")
    with pytest.raises(AttentionError, match="one in 'checkpoint-500': set 'subfolder'"):
        explain(tmp_path, TEXT)


def limit_memory(monkeypatch, folder, own, file, limit):
    (folder / file).parent.mkdir(parents=True)
    (folder / file).write_text(f"{limit}\n")
    (folder / "own").write_text(own)
    monkeypatch.setattr(memory, "GROUPS", folder)
    monkeypatch.setattr(memory, "OWN_GROUPS", folder / "own")


@pytest.mark.parametrize(
    ("own", "file"),
    [
        ("0::/\n", "memory.max"),
        ("0::/jobs/7/step\n", "jobs/7/memory.max"),
        ("5:cpu:/a\n4:memory:/b\n", "memory/b/memory.limit_in_bytes"),
    ],
)
def test_a_containers_limit_counts(tmp_path, monkeypatch, own, file):
    limit_memory(monkeypatch, tmp_path / "groups", own, file, 10**9)
    memory.require_room("It", 10**9, "cpu")
    with pytest.raises(AttentionError, match=r"need 1\.5 GB of memory, and this machine has 1\.0"):
        memory.require_room("It", 15 * 10**8, "cpu")


def test_a_gpus_free_memory_counts(monkeypatch):
    monkeypatch.setattr(device, "choose_device", torch.device)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (10**8, 10**11))
    with pytest.raises(AttentionError, match=r"the GPU has 0\.1 GB free.*device: cpu"):
        memory.require_room("It", 10**9, "cuda")


@pytest.mark.parametrize("place", ["folder", "hub"])
@pytest.mark.parametrize(
    ("sign", "message"),
    [
        ("index", r"too large: its weights need 90,000\.0 GB"),
        ("size", "too large"),
        ("gptq", r"is quantised \(gptq\)"),
        ("pickle", r"convert it: GPT2LMHeadModel\.from_pretrained"),
        ("gguf", "GGUF format"),
    ],
)
def test_weights_of_no_use_are_neither_fetched_nor_read(
    site, hub, monkeypatch, place, sign, message
):
    folder = save_decoder(site.root / "m" if place == "folder" else hub.commit("org/m-GGUF"))
    weights = folder / "model.safetensors"
    if sign == "index":
        index = {"metadata": {"total_size": 9 * 10**13}, "weight_map": {"a": "model-1.safetensors"}}
        (folder / "model.safetensors.index.json").write_text(json.dumps(index))
        weights.rename(folder / "model-1.safetensors")
    elif sign == "size":
        hub.sizes[weights.name] = 10**6
        limit_memory(monkeypatch, site.root / "groups", "", "memory.max", 1000)
    elif sign == "gptq":
        edit_json(folder / "config.json", quantization_config={"quant_method": "gptq"})
    else:
        weights.rename(folder / ("pytorch_model.bin" if sign == "pickle" else "q4.gguf"))
        (folder / ("config.json" if sign == "gguf" else "none")).unlink(missing_ok=True)
    monkeypatch.setattr(loading, "saved_in", None)
    with pytest.raises(AttentionError, match=message) as caught:
        handle(site.root, source="m" if place == "folder" else "org/m-GGUF")
    assert "\n" not in str(caught.value)
    assert not [name for name in hub.fetched if not name.endswith(".json")]


def test_an_index_cannot_name_a_pickle(tmp_path):
    (build(tmp_path) / "model.safetensors").rename(tmp_path / "part.bin")
    (tmp_path / "model.safetensors.index.json").write_text('{"weight_map": {"a": "part.bin"}}')
    with pytest.raises(AttentionError, match="does not list safetensors"):
        explain(tmp_path, TEXT)


def test_prompts_share_one_network_until_its_files_change(site, reads, monkeypatch):
    monkeypatch.setattr(variants, "MOST_VARIANTS", 2)
    monkeypatch.setattr(shared, "WORTH_COLLECTING", 0)
    save_decoder(site.root / "m")
    site.settings["models"] = {"m": "m"}
    assert site.build(prompted(1, 2, 3)).warnings == []
    assert sum(each.root == site.root for each in variants._holding) == 2
    site.settings["models"] = {"m": {"source": "m", "chat": False}}
    site.forget()
    gc.collect()
    assert site.build(prompted(4)).warnings == [] and len(reads) == 1
    save_decoder(site.root / "m", "llama")
    assert site.build(prompted(5)).warnings == []
    assert [network() is None for network in reads] == [True, False]


@pytest.mark.parametrize("store", ["current", "without pins"])
def test_variants_stay_at_one_commit_through_pruning(site, hub, store):
    first = save_decoder(hub.commit("org/m")).name
    site.settings["models"] = {"m": "org/m"}
    site.build(prompted(1) if store == "current" else block(text=TEXT))
    if store == "without pins":
        key = handle(site.root, source="org/m")._pin_key
        (site.store / "models" / key[:2] / f"{key[2:]}.json").unlink()
    save_decoder(second := hub.commit("org/m"), "llama")
    for number in (2, 3):
        site.configure(prompted(number))
        assert site.command("compute", "--prune").exit_code == 0
    assert handle(site.root, source="org/m", chat=False).record.state == {"commit": first}
    moved = handle(site.root, source="org/m", revision=second.name)
    assert moved.record.state == {"commit": second.name}
    hub.vanish()
    assert site.build(prompted(3), fresh=True).warnings == []


def test_a_worker_loads_once_for_all_prompts(tmp_path, hub, reads, monkeypatch):
    monkeypatch.setattr(worker, "_handles", {})
    save_decoder(hub.commit("org/m"))
    ours = [handle(tmp_path, source="org/m", prompt=f"{n} {{text}}") for n in "ab"]
    save_decoder(hub.commit("org/m"), "llama")
    theirs = [
        worker._model(
            worker.Order(worker.release(), own.options, own.root, own.record, own.fingerprint, None)
        )
        for own in ours
    ]
    assert [model.info.prompt for model in theirs] == ["a {text}", "b {text}"]
    assert theirs[0].network is theirs[1].network and len(reads) == 1


MODELS = "{models: {m: {source: m, prompt: '{text}', labels: {A: Yes, No: off, C: 01}}}}"


@pytest.mark.parametrize(
    "files",
    [
        {"mkdocs.yml": f"site_name: A\nplugins: [{{attention: {MODELS}}}]"},
        {"mkdocs.yml": f"site_name: A\nmarkdown_extensions: [{{mkdocs_attention: {MODELS}}}]"},
        {
            "mkdocs.yml": "INHERIT: a.yml\nsite_name: A",
            "a.yml": f"plugins: {{attention: {MODELS}}}",
        },
        {"mkdocs.yml": MODELS},
    ],
)
def test_answers_are_spelt_as_they_were_typed(site, files):
    for name, text in {"docs/index.md": "", **files}.items():
        site.write(name, text)
    options = open_site(site.root / "mkdocs.yml").project.settings.models["m"]
    assert (options.labels, options.answers) == (("A", "No", "C"), ("Yes", "off", "01"))


def test_a_boolean_that_has_no_spelling_is_not_read_in_silence():
    with pytest.warns(match="is read as '(yes|no)'"):
        options = parse_model(yaml.safe_load(MODELS)["models"]["m"])
    assert options.answers[:2] == ("yes", "no")
