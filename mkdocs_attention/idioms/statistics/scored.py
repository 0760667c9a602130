"""The documents on which a block's models may fairly be scored."""

from collections import Counter
from collections.abc import Callable, Sequence

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.figures import numbers
from mkdocs_attention.idioms.subject import SEEN, UNLABELLED, Subject, unfair_splits

_INVENTED = "Counts on invented documents say nothing of a model's quality."
_CHOSEN = "These documents were chosen by their predictions, so the scores hold for no others."


class ScoredRows:
    """What one model has seen, or cannot be scored on, is left out for all, so that they are
    scored on the same rows. Only a flag is kept for each document."""

    def __init__(
        self,
        subject: Subject,
        include_training: bool,
        visit: Callable[[Sequence[Case]], object] = len,
    ) -> None:
        """`visit` is given each document that counts, under every model."""
        self._subject = subject
        self._tally = Counter({f"left out {why}": count for why, count in subject.unscored.items()})
        self.kept: list[bool] = []
        """For each of the subject's documents."""
        unfair = unfair_splits(subject.asked_splits, include_training)
        for split, *cases in zip(
            subject.splits(), *map(subject.cases, subject.models), strict=True
        ):
            self.kept.append(self._counts(cases, split, split in unfair))
            if self.kept[-1]:
                visit(cases)
        self.count = sum(self.kept)
        if not self.count:
            raise self._none_left()

    @property
    def notes(self) -> list[str]:
        """Sentences for the small print, mostly on what was left out."""
        warnings = self.warnings
        return [remark for remark in self._remarks().values() if remark not in warnings]

    @property
    def warnings(self) -> list[str]:
        """Those that change what the scores mean."""
        subject, remarks = self._subject, self._remarks()
        said = [_INVENTED] if subject.notice else []
        if subject.by_prediction:
            said.append(_CHOSEN)
        # A threshold that was set on the validation rows cannot but meet its goal there.
        infos = map(subject.info, subject.models)
        is_tuned = any(own.goal or (own.threshold and own.card.confusion) for own in infos)
        return said + [remarks[own] for own in SEEN[: 1 + is_tuned] if own in remarks]

    def _remarks(self) -> dict[str, str]:
        remarks = {
            f"left out {UNLABELLED}": "Left out: # without a label.",
            "left out train": f"Left out: # that {self._whose} was trained on.",
            "left out val": f"Left out: # that steered the training of {self._whose}.",
            "train": f"These include # that {self._whose} was trained on, which flatters it.",
            "chunked": "Read in chunks, with their probabilities averaged: #.",
            "val": f"These include # that steered the training of {self._whose}.",
        }
        if lender := self._lender:
            for split, name in (("train", "training"), ("val", "validation")):
                where = f"# from the {name} split of '{lender}'."
                remarks |= {
                    f"left out {split}": f"Left out: {where}",
                    split: f"These include {where}",
                }
        return {
            name: remark.replace("#", numbers.counted(self._tally[name], "document"), 1)
            for name, remark in remarks.items()
            if self._tally[name]
        }

    @property
    def _lender(self) -> str:
        """Whose the splits are, if every model that has any only borrows them."""
        lenders = [
            own.lender for own in map(self._subject.info, self._subject.models) if own.splits
        ]
        return lenders[0] if lenders and all(lenders) else ""

    @property
    def _whose(self) -> str:
        return "the model" if len(self._subject.models) == 1 else "one of the models"

    def _counts(self, cases: list[Case], split: str, is_unfair: bool) -> bool:
        if any(case.correct is None and case.truth and case.score is not None for case in cases):
            raise SafeError(
                "To score a reranker, gold labels must name its two classes. Rename them with the "
                "corpus's 'label_map' or the model's 'labels'."
            )
        if any(case.correct is None for case in cases):
            self._tally[f"left out {UNLABELLED}"] += 1
            return False
        self._tally[f"left out {split}" if is_unfair else split] += 1
        if not is_unfair and any(len(case.chunks) > 1 for case in cases):
            self._tally["chunked"] += 1
        return not is_unfair

    def _none_left(self) -> SafeError:
        self._subject.require_labels()
        cause = "No document here has both a gold label and a prediction."
        if self._tally["left out train"] or self._tally["left out val"]:
            seen = f"{self._whose.capitalize()} was trained on every labelled document here"
            seen += ", or chosen by it"
            if lender := self._lender:
                seen = f"No labelled document here is held out from '{lender}'"
            cause = f"{seen}; 'include_training: true' counts them all the same."
        return SafeError(cause, key="documents")
