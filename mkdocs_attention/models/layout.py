"""Which files make up a Hugging Face model. Telling needs neither torch nor the library."""

import json
import re
from contextlib import suppress
from pathlib import Path

from mkdocs_attention.core.errors import AttentionError, SafeError
from mkdocs_attention.models.transformer.folder import refuse_setfit, settings_in

WEIGHTS, INDEX = "model.safetensors", "model.safetensors.index.json"
ADAPTER_CONFIG, ADAPTER_WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
TRAINING = "mkdocs_attention.json"
"""Beside a model from `train --base`: its threshold and results."""
CHAT_TEMPLATE = "chat_template.jinja"
TOKENIZER_FILES = (
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
    "*.model",
    CHAT_TEMPLATE,
)
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_UNQUANTISED = "Use the model that it was made from, in bfloat16, float16 or float32."


def has_weights(folder: Path) -> bool:
    return (folder / WEIGHTS).is_file() or (folder / INDEX).is_file()


def is_adapter(folder: Path) -> bool:
    """Whole weights beside an adapter are taken to have it merged in."""
    return (folder / ADAPTER_CONFIG).is_file() and not has_weights(folder)


def has_tokenizer(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _VOCABULARIES)


def shards(folder: Path) -> list[Path]:
    """The files of a whole model's weights, whether or not they are there."""
    if (folder / WEIGHTS).is_file() or not (folder / INDEX).is_file():
        return [folder / WEIGHTS]
    places = settings_in(folder / INDEX).get("weight_map")
    names = {*map(str, places.values())} if isinstance(places, dict) else set()
    if not names or not all(re.fullmatch(r"[^/\\]+\.safetensors", name) for name in names):
        raise AttentionError(f"{folder / INDEX} does not list safetensors files that lie by it.")
    return [folder / name for name in sorted(names)]


def weight_bytes(folder: Path) -> int:
    """An index tells before its shards are there."""
    stated = 0
    if not (folder / WEIGHTS).is_file():
        with suppress(LookupError, TypeError, ValueError):
            stated = int(settings_in(folder / INDEX)["metadata"]["total_size"])
    return max(stated, sum(path.stat().st_size for path in shards(folder) if path.is_file()))


def module_files(folder: Path) -> list[str]:
    """What a sentence-transformers model may keep of its pooling and later layers."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        paths = [module["path"] for module in json.loads((folder / "modules.json").read_bytes())]
        inner = [path for path in paths if re.fullmatch(r"\w[\w.-]*", path)]
        return [f"{path}/{name}" for path in inner for name in ("config.json", WEIGHTS)]
    return []


def refuse_quantised(folder: Path, name: str) -> None:
    config = settings_in(folder / "config.json")
    if how := config.get("quantization_config") or config.get("quantization"):
        method = how.get("quant_method") if isinstance(how, dict) else None
        kind = f" ({method})" if re.fullmatch(r"[\w-]{1,30}", str(method or "")) else ""
        raise SafeError(f"{name} is quantised{kind}, and cannot be explained. {_UNQUANTISED}")


def gguf_refusal(name: str) -> SafeError:
    return SafeError(f"{name} is in the GGUF format, which cannot be explained. {_UNQUANTISED}")


def require_safetensors(folder: Path, name: str) -> None:
    if has_weights(folder) or (is_adapter(folder) and (folder / ADAPTER_WEIGHTS).is_file()):
        return
    refuse_setfit(folder)
    if any(folder.glob("*.gguf")):
        raise gguf_refusal(name)
    if is_adapter(folder):
        wanted, pickle = ADAPTER_WEIGHTS, "An adapter_model.bin"
        remedy = "PeftModel.from_pretrained(BASE_MODEL, OLD).save_pretrained(NEW)"
    else:
        wanted, pickle = WEIGHTS, "A pytorch_model.bin"
        remedy = (
            f"{_class_of(folder)}.from_pretrained(OLD).save_pretrained(NEW), and likewise with "
            "AutoTokenizer"
        )
    raise SafeError(
        f"{name} has no {wanted}. {pickle} is a pickle, which can run code, so it is never "
        f"loaded. If you trust it, convert it: {remedy}."
    )


def _class_of(folder: Path) -> str:
    """Any other would drop the head."""
    kinds = settings_in(folder / "config.json").get("architectures")
    kind = str(kinds[0]) if isinstance(kinds, list) and kinds else ""
    return kind if kind.isidentifier() else "AutoModelForSequenceClassification"
