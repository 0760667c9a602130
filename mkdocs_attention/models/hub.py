"""Fetches a model from the Hugging Face hub."""

import sys
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path

from mkdocs_attention.errors import AttentionError

WEIGHTS = ("model.safetensors", "model.safetensors.index.json")
WANTED = [
    *WEIGHTS,
    "model-*.safetensors",
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
    "*.model",
]


def require_transformers() -> None:
    if find_spec("transformers") is None:
        raise AttentionError(
            "Hugging Face models need the transformers library. Install mkdocs-attention with its "
            "'transformers' extra, or run: pip install transformers"
        )


def require_safetensors(folder: Path, name: str) -> None:
    if not any((folder / weights).is_file() for weights in WEIGHTS):
        raise AttentionError(
            f"{name} has no model.safetensors. A pytorch_model.bin is a pickle, which can run "
            "code, so it is never loaded. If you trust it, convert it: "
            "AutoModelForSequenceClassification.from_pretrained(OLD).save_pretrained(NEW), and "
            "likewise with AutoTokenizer."
        )


def download(hub_id: str, revision: str | None) -> tuple[Path, str]:
    """The folder of the model's snapshot, and its commit. Offline, a cached snapshot serves."""
    require_transformers()
    from huggingface_hub import errors, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        with nullcontext() if sys.stderr.isatty() else disable_progress_bars():
            snapshot = snapshot_download(
                hub_id, revision=revision, allow_patterns=WANTED, ignore_patterns="*/*"
            )
    except errors.HFValidationError as error:
        raise AttentionError(f"'{hub_id}' is neither a folder nor a hub id.") from error
    except errors.RevisionNotFoundError as error:
        raise AttentionError(f"The hub's '{hub_id}' has no revision '{revision}'.") from error
    except errors.RepositoryNotFoundError as error:
        raise AttentionError(
            f"The Hugging Face hub has no public model '{hub_id}'. Check the name; for a private "
            "or gated model, run: hf auth login"
        ) from error
    # The client passes on its HTTP library's exceptions, which share no base with its own.
    except Exception as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:200]
        raise AttentionError(
            f"Cannot download '{hub_id}' from the Hugging Face hub ({cause.rstrip('.')}). "
            "Check the name and the connection."
        ) from error
    folder = Path(snapshot)
    require_safetensors(folder, f"The hub's '{hub_id}'")
    return folder, folder.name
