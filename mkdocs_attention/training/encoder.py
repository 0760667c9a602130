"""A pretrained encoder with a new head, and the files in which transformers saves it."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import islice
from pathlib import Path
from statistics import median_high
from tempfile import TemporaryDirectory
from typing import Any

from mkdocs_attention.core.errors import AttentionError, first_line
from mkdocs_attention.core.tasks import CLASSIFICATION, GENERATION, TEXT_TO_TEXT
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.models.checkpoints import read_info
from mkdocs_attention.models.hub import download
from mkdocs_attention.models.layout import TRAINING
from mkdocs_attention.models.memory import require_room
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.transformer.folder import settings_in, task_in
from mkdocs_attention.models.transformer.half import widened
from mkdocs_attention.models.transformer.loading import (
    Pretrained,
    length_limit,
    read_pretrained,
    silence,
)
from mkdocs_attention.models.transformer.model import Transformer, load
from mkdocs_attention.models.transformer.trained import FORMAT

MOST_TOKENS = 512
"""Unless more words are asked for. Time and memory grow faster than the window does."""
BYTES_PER_WEIGHT = 20
"""Itself, its gradient, the optimiser's two averages, and the best epoch's copy."""
MEASURED_ROWS = 500
EXAMPLES = "sentence-transformers/all-MiniLM-L6-v2 or distilbert/distilbert-base-uncased"


class Encoder:
    """`model` is what a block will run, so it learns from the very tokens that it will be given."""

    def __init__(
        self,
        base: str,
        labels: Sequence[str],
        rows: Sequence[Document],
        words: int | None,
        device: str,
    ) -> None:
        folder, self.name, self.origin = _fetch(base, device)
        is_ours = (folder / TRAINING).is_file()
        splits = read_info(folder / TRAINING, FORMAT)[0].splits if is_ours else {}
        self.seen = set(splits.get("train", ()))
        """The digests of the rows that the base is known to have been trained on."""
        found = read_pretrained(folder, "AutoModel", CLASSIFICATION)
        network, tokenizer = _with_new_head(found.network, labels, base), found.tokenizer
        require_room(f"Training '{base}'", BYTES_PER_WEIGHT * network.num_parameters(), device)
        wanted = _tokens_for(words, rows, tokenizer) if words else MOST_TOKENS
        tokenizer.model_max_length = min(wanted, length_limit(network, tokenizer))
        # Before the model sets it up for its own use.
        self._tokenizer_files = _saved(tokenizer)
        options = ModelOptions(base, device=device)
        self.model: Transformer = load(Pretrained(network, tokenizer, folder), options)

    def files(self) -> dict[str, bytes]:
        return self._tokenizer_files | _saved(self.model.network)


def _fetch(base: str, device: str) -> tuple[Path, str, str]:
    """Its folder, its short name, and where it is from, without this machine's paths."""
    if (folder := Path(base).expanduser()).is_dir():
        name = origin = folder.resolve().name
    else:
        folder, commit = download(base, None, device=device)
        name, origin = base.rpartition("/")[2], f"{base} (commit {commit[:7]})"
    has_decoder = settings_in(folder / "config.json").get("is_encoder_decoder")
    if has_decoder or task_in(folder) in (GENERATION, TEXT_TO_TEXT):
        raise AttentionError(
            f"'{base}' writes text, and --base takes an encoder, such as {EXAMPLES}."
        )
    return folder, name, origin


def _with_new_head(encoder: Any, labels: Sequence[str], base: str) -> Any:
    """Any head that the base has was trained for other classes, whatever their number."""
    from transformers import AutoModelForSequenceClassification

    config = deepcopy(encoder.config)
    config.id2label = dict(enumerate(labels))
    config.label2id = {label: number for number, label in enumerate(labels)}
    config.problem_type = "single_label_classification"
    try:
        network = AutoModelForSequenceClassification.from_config(config, trust_remote_code=False)
    except ValueError as error:
        raise AttentionError(
            f"'{base}' cannot be given a classifier's head: {first_line(error)} Try {EXAMPLES}."
        ) from None
    weights = {name: widened(value) for name, value in encoder.state_dict().items()}
    network.base_model.load_state_dict(weights, strict=False)  # Not every head has a pooler.
    return network.eval()


def _tokens_for(words: int, rows: Sequence[Document], tokenizer: Any) -> int:
    """A transformer's window is of tokens: as many as that many words usually take here."""
    sizes = []
    for row in rows[:MEASURED_ROWS]:
        spans = list(islice(find_words(row.passage.text), words))
        tokens = tokenizer.tokenize(row.passage.text[: spans[-1][1]], verbose=False)
        sizes.append(len(tokens) * words // len(spans))
    # Each segment of a pair needs a token.
    return int(max(median_high(sizes), 2) + tokenizer.num_special_tokens_to_add(bool(rows[0].pair)))


def _saved(part: Any) -> dict[str, bytes]:
    with TemporaryDirectory() as folder, silence():
        part.save_pretrained(folder)
        return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}
