"""Reads a Hugging Face folder: safetensors only, no remote code, and no untrained head."""

from collections.abc import Iterator
from contextlib import contextmanager
from logging import CRITICAL
from pathlib import Path
from typing import Any

import torch

from mkdocs_attention.errors import AttentionError, listing
from mkdocs_attention.models.hub import require_safetensors, require_transformers

# For models with relative positions, whose files state no limit.
USUAL_LIMIT = 512
NO_LIMIT = 1_000_000


def read_folder(folder: Path, *, writes: bool = False) -> tuple[Any, Any]:
    """The classifier or the model that `writes`, in float32 without gradients, and a tokenizer."""
    require_transformers()
    from transformers import (
        AutoConfig,
        AutoModelForSeq2SeqLM,
        AutoModelForSequenceClassification,
        AutoTokenizer,
    )

    if not (folder / "config.json").is_file():
        raise AttentionError(f"{folder} has no config.json, so it is no Hugging Face model.")
    require_safetensors(folder, str(folder))
    safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
    with silence(), _explaining_failure(folder):
        config = AutoConfig.from_pretrained(folder, **safely)
        kinds = [] if writes else config.architectures or []
        if kinds and not any(kind.endswith("ForSequenceClassification") for kind in kinds):
            raise _untrained(folder, f"it was saved as {kinds[0]}")
        auto = AutoModelForSeq2SeqLM if writes else AutoModelForSequenceClassification
        network, report = auto.from_pretrained(
            folder,
            use_safetensors=True,
            dtype=torch.float32,
            # The faster kernels return no weights.
            attn_implementation="eager",
            output_loading_info=True,
            **safely,
        )
        tokenizer = AutoTokenizer.from_pretrained(folder, **safely)
    if report["missing_keys"]:
        raise _untrained(folder, f"its weights lack {listing(sorted(report['missing_keys']))}")
    _check_tokenizer(folder, tokenizer, network.get_input_embeddings().weight.shape[0])
    return network.eval().requires_grad_(False), tokenizer


def length_limit(network: Any, tokenizer: Any) -> int:
    """How many tokens fit, special ones included."""
    positions = getattr(network.config, "max_position_embeddings", None) or NO_LIMIT
    embeddings = getattr(network.base_model, "embeddings", None)
    # RoBERTa and its kin count positions from after the padding token's index.
    padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
    if padding is not None:
        positions -= padding + 1
    limits = [int(n) for n in (positions, tokenizer.model_max_length) if 0 < n < NO_LIMIT]
    return min(limits, default=USUAL_LIMIT)


def _check_tokenizer(folder: Path, tokenizer: Any, rows: int) -> None:
    # Without its files, transformers makes a tokenizer of special tokens alone, and says nothing.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise AttentionError(
            f"{folder} has no tokenizer. Save it there with tokenizer.save_pretrained()."
        )
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise AttentionError(
            f"The tokenizer in {folder} cannot tell where its tokens stand in a text. "
            "Save one with a tokenizer.json, or wrap the model as a module:name function."
        )
    if tokenizer.vocab_size > rows:
        raise AttentionError(
            f"The tokenizer in {folder} has {tokenizer.vocab_size:,} tokens, and the model "
            f"{rows:,}. They do not belong together."
        )


def _untrained(folder: Path, sign: str) -> AttentionError:
    return AttentionError(
        f"The model in {folder} has no trained head for classifying texts: {sign}. "
        "Use a model that was fine-tuned for sequence classification."
    )


@contextmanager
def silence() -> Iterator[None]:
    """Hold back the library's reports and bars, which say nothing that an author can act on."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(CRITICAL)
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


@contextmanager
def _explaining_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except AttentionError:
        raise
    # A damaged file surfaces as almost any exception, down to a bare one from `tokenizers`.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:300]
        if "trust_remote_code" in str(error):
            cause = "it needs code of its own, which is never run. Wrap it as a module:name model."
        elif "ignore_mismatched_sizes" in str(error):
            cause = "its weights do not have the sizes that its config.json states."
        raise AttentionError(f"Cannot load the model in {folder}: {cause}") from error
