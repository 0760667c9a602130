"""Fetches a model from the Hugging Face hub."""

import sys
from contextlib import ExitStack, nullcontext, suppress
from glob import escape
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mkdocs_attention.core.errors import AttentionError, SafeError, first_line
from mkdocs_attention.models import layout
from mkdocs_attention.models.memory import require_room

SETTINGS = (
    "config.json",
    "generation_config.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "config_setfit.json",
    layout.TRAINING,
    "splits.json",
    layout.INDEX,
    layout.ADAPTER_CONFIG,
    *layout.TOKENIZER_FILES,
)


class NotDownloadedError(AttentionError):
    """No model is to be had under that name, as opposed to one that is of no use."""


def require_transformers() -> None:
    if find_spec("transformers") is None:
        raise NotDownloadedError(
            "Hugging Face models need the transformers library. Install mkdocs-attention with its "
            "'transformers' extra, or run 'pip install transformers'."
        )


def download(
    hub_id: str, revision: str | None, subfolder: str | None = None, device: str = "auto"
) -> tuple[Path, str]:
    """The folder of the model's snapshot, and its commit. Offline, a cached snapshot serves.

    The small files come first, since they may show that the weights are of no use here.
    """
    require_transformers()
    name, inner = f"The hub's '{hub_id}'", f"{escape(subfolder)}/" if subfolder else ""
    wanted = [inner + file for file in SETTINGS] + [*layout.TOKENIZER_FILES] * bool(inner)
    snapshot = Path(_fetch(hub_id, revision, wanted))
    folder, commit = snapshot / (subfolder or ""), snapshot.name
    layout.refuse_quantised(folder, name)
    weights = [path.name for path in layout.shards(folder)]
    if layout.is_adapter(folder):
        weights.append(layout.ADAPTER_WEIGHTS)
    rest = [inner + escape(file) for file in [*weights, *layout.module_files(folder)]]
    if not all((folder / file).is_file() for file in weights[-1:]):
        size = layout.weight_bytes(folder) or sum(_sizes(hub_id, commit, rest))
        require_room(name, size, device)
    _fetch(hub_id, commit, rest)
    if not any((folder / file).is_file() for file in ("config.json", layout.ADAPTER_CONFIG)):
        if "gguf" in hub_id.lower():
            raise layout.gguf_refusal(name)
        if subfolder:
            raise SafeError(f"{name} has no model in '{subfolder}'.", key="subfolder")
    layout.require_safetensors(folder, name)
    return snapshot, commit


def offers(hub_id: str, commit: str, file: str) -> bool:
    """Without fetching it. False where the hub does not tell."""
    return bool(_sizes(hub_id, commit, [escape(file)]))


def _sizes(hub_id: str, commit: str, patterns: list[str]) -> list[int]:
    """Empty where the hub does not tell."""
    from huggingface_hub import logging

    with suppress(AttentionError, AttributeError, TypeError), ExitStack() as stack:
        # It warns where no file matches.
        stack.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
        return [int(file.file_size) for file in _fetch(hub_id, commit, patterns, dry_run=True)]
    return []


def _fetch(hub_id: str, revision: str | None, patterns: list[str], **more: Any) -> Any:
    from huggingface_hub import errors, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    # A star matches across folders too.
    deeper = "*/" * (1 + max(pattern.count("/") for pattern in patterns)) + "*"
    try:
        with nullcontext() if sys.stderr.isatty() else disable_progress_bars():
            return snapshot_download(
                hub_id, revision=revision, allow_patterns=patterns, ignore_patterns=deeper, **more
            )
    except errors.HFValidationError as error:
        raise NotDownloadedError(f"'{hub_id}' is neither a folder nor a hub id.") from error
    except errors.RevisionNotFoundError as error:
        raise AttentionError(f"The hub's '{hub_id}' has no revision '{revision}'.") from error
    except errors.RepositoryNotFoundError as error:
        raise NotDownloadedError(
            f"The Hugging Face hub has no public model '{hub_id}'. Check the name; for a private "
            "or gated model, run 'hf auth login'."
        ) from error
    # The client passes on its HTTP library's exceptions, which share no base with its own.
    except Exception as error:
        cause = first_line(error.__cause__ or error)
        raise NotDownloadedError(
            f"Cannot download '{hub_id}' from the Hugging Face hub ({cause.rstrip('.')}). "
            "Check the name and the connection."
        ) from error


def cached(hub_id: str, commit: str) -> Path | None:
    """Where an earlier download would lie. The client's own look-up is too slow to import."""
    if find_spec("huggingface_hub") is None:
        return None
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{hub_id.replace('/', '--')}", "snapshots", commit)
