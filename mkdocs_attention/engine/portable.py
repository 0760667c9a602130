"""A model that can run in a page. It is kept in the store, for a build that lacks its files."""

from typing import Any

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.store import content_key
from mkdocs_attention.engine.engine import ModelExplainer
from mkdocs_attention.engine.explainer import Explainer

REVISION = 1
"""Raised when web/lstm.js reads another form, or `find_words` finds other words."""
_ONLY_LSTMS = (
    "Only the demo, or an LSTM from 'train', can run in the page. With any model, 'swap' lets the "
    "reader change words, as in swap: {good: [not good, dull]}."
)


def portable_model(explainer: Explainer) -> dict[str, Any]:
    if not (isinstance(explainer, ModelExplainer) and _may_be_lstm(explainer)):
        raise SafeError(_ONLY_LSTMS, key="editable")
    handle = explainer.handle
    key = content_key(handle.fingerprint, "portable", REVISION)
    found: dict[str, Any] | None = handle.store.get("networks", key)
    if found is None:
        model = handle.model()
        from mkdocs_attention.models.lstm.model import LSTMModel
        from mkdocs_attention.models.lstm.portable import portable

        if not isinstance(model, LSTMModel):
            raise SafeError(_ONLY_LSTMS, key="editable")
        handle.store.put("networks", key, found := portable(model))
    return dict(sorted(found.items()))  # As the store gives it, so that every build is the same.


def _may_be_lstm(explainer: ModelExplainer) -> bool:
    """Told without loading it, which for a transformer may take minutes."""
    files = explainer.handle.record.state if explainer.handle.fingerprint else {}
    if not files:  # It is in memory.
        return bool(explainer.info.splits)
    return any(own.endswith("classifier.json") for own in files)
