"""What a model said of a document, in a line."""

import re
from collections.abc import Sequence

from mkdocs_attention.core import tasks
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.numbers import probability
from mkdocs_attention.figures.parts import Line, Styled
from mkdocs_attention.figures.thresholds import beside_threshold, threshold_text

LIKELIEST_SHOWN, ANSWERS_SHOWN, ENTITIES_SHOWN = 5, 3, 8
LEAST_RUNNER_UP = 0.01
LONGEST_QUOTE = 240
_ATTENTION = ("attention", "rollout")
_IN_ENTITY = re.compile("[BIESLU]-.")


def prediction_line(case: Case) -> Line | None:
    if case.output:
        label = "The model writes " if case.output.generated else "Given output "
        return Line([Styled(label, "quiet"), Styled(case.output.text, "strong")])
    if case.score is not None:
        return _score(case)
    if not case.probabilities:
        return None
    if case.focus:
        return _tag(case) if case.task == tasks.TAGGING else _answer(case)
    return (
        _next_token(case) if case.task in (tasks.GENERATION, tasks.TEXT_TO_TEXT) else _class(case)
    )


def called(name: str) -> str:
    """A class called 1 must not read as a count."""
    return name if name[:1].isalpha() else f"“{name}”"


def with_probability(name: str, chance: float) -> str:
    """A class called 1 must not run into its probability."""
    shown = probability(chance)
    return f"{name} {shown}" if name[-1:].isalpha() else f"{name} ({shown})"


def is_ruled(case: Case) -> bool:
    """Whether one class's threshold decides, so that the prediction need not be the likeliest."""
    return (
        case.threshold is not None and not case.multi_label and case.positive in case.probabilities
    )


def rule(case: Case) -> str:
    assert case.threshold is not None
    return f"{'each' if case.multi_label else case.positive} from {threshold_text(case.threshold)}"


def grounds(case: Case) -> str:
    """The probability behind a prediction; under a threshold, the one that is held against it."""
    if not is_ruled(case):
        return probability(case.confidence)
    assert case.positive and case.threshold is not None
    chance = case.probabilities[case.positive]
    shown, threshold = beside_threshold(chance, case.threshold)
    if chance >= case.threshold:
        return f"{shown}, {'at' if shown == threshold else 'over'} the threshold of {threshold}"
    return f"{shown} for {case.positive}, under the threshold of {threshold}"


def verdict(case: Case) -> str:
    """A classifier's prediction with its grounds, as a sentence can hold it."""
    if is_ruled(case) or (case.probabilities and not case.multi_label):
        return f"{case.prediction} ({grounds(case)})"
    return "".join(run.text for run in Line(_predicted(case)).styled)


def mistake(case: Case) -> str:
    """What a wrong prediction is called. To a screener, a miss is far worse than a false alarm."""
    if case.is_missed:
        return "missed"
    is_alarm = case.positive in case.predicted and case.positive not in (case.truth or ())
    return "false alarm" if is_alarm and case.threshold is not None else "wrong"


def weighing_note(case: Case, method: str, baseline: str) -> str:
    """What is particular to the task in how its weights were found, if anything is."""
    if case.focus and baseline == "removal":
        return "The boxed words cannot be removed, so the model's mask token takes their place."
    if case.focus and method in _ATTENTION:
        ends = "the answer's first and last tokens"
        return f"It is read from {'the boxed word' if case.task == tasks.TAGGING else ends}."
    if case.task == tasks.SIMILARITY and baseline:
        return "Each text is changed while the other stays whole."
    if case.has_hypotheses and method in _ATTENTION:
        return "It is read with the likeliest hypothesis."
    return ""


def score_text(case: Case, value: float) -> str:
    return numbers.score(value) if case.task == tasks.SIMILARITY else numbers.weight(value, 4)


def entities(case: Case) -> list[tuple[str, str]]:
    """The tagged words with their tags. Those of one entity, as B-PER and I-PER, are joined."""
    found: list[tuple[int, int, str]] = []
    for (start, end), tag in case.tags:
        place, kind = (tag[0], tag[2:]) if _IN_ENTITY.match(tag) else ("B", tag)
        is_next = found and found[-1][2] == kind and not case.text[found[-1][1] : start].strip()
        found.append((found.pop()[0] if is_next and place in "IEL" else start, end, kind))
    return [(case.text[start:end], kind) for start, end, kind in found]


def _score(case: Case) -> Line:
    assert case.score is not None
    if case.task == tasks.SIMILARITY:
        named = {"Cosine similarity": case.score}
    elif list(case.scores) in ([], ["LABEL_0"]):
        named = {"Score": case.score}
    else:
        named = dict(case.scores)
    runs: list[str | Styled] = []
    for name, value in named.items():
        label = f"{' · ' if runs else ''}{name} "
        runs += [Styled(label, "quiet"), Styled(score_text(case, value), "strong")]
    return Line([*runs, *_remarks(case)])


def _tag(case: Case) -> Line:
    assert case.focus
    word = shorten(case.text[slice(*case.focus)], LONGEST_QUOTE, 12)
    runs = [Styled("Tag of ", "quiet"), f"“{word}” ", *_predicted(case)]
    found = entities(case)
    runs.append(Styled(" · Tagged " if found else " · No entity found", "quiet"))
    for place, (words, kind) in enumerate(found[:ENTITIES_SHOWN]):
        quoted = shorten(words, LONGEST_QUOTE, 12)
        runs += [f"{', ' if place else ''}{quoted}", Styled(f"\u00a0({kind})", "quiet")]
    if len(found) > ENTITIES_SHOWN:
        runs.append(Styled(f" and {len(found) - ENTITIES_SHOWN:,} more", "quiet"))
    return Line(runs)


def _answer(case: Case) -> Line:
    """The likeliest, a few that come near, and the one that is explained, however unlikely."""
    assert case.focus
    explained = case.text[slice(*case.focus)]
    shown = [
        name
        for rank, (name, chance) in enumerate(case.probabilities.items())
        if not rank or name == explained or (rank < ANSWERS_SHOWN and chance >= LEAST_RUNNER_UP)
    ]
    return _quoted("Answer ", case, shown, [explained])


def _next_token(case: Case) -> Line:
    """The likeliest few, and those that the block asked about, however unlikely."""
    names = list(case.probabilities)
    shown = [name for at, name in enumerate(names) if at < LIKELIEST_SHOWN or name in case.asked]
    return _quoted("Next token ", case, shown, case.asked or names[:1])


def _quoted(label: str, case: Case, names: Sequence[str], explained: Sequence[str]) -> Line:
    runs: list[str | Styled] = [Styled(label, "quiet")]
    for rank, name in enumerate(names):
        style = "strong" if name in explained else ""
        chance = Styled(f"\u00a0{numbers.chance(case.probabilities[name])}", "quiet")
        runs += [Styled(" · " if rank else "", "quiet"), Styled(f"“{name}”", style), chance]
    return Line(runs)


def _class(case: Case) -> Line:
    return Line([Styled("Prediction ", "quiet"), *_predicted(case), *_remarks(case)])


def _predicted(case: Case) -> list[str | Styled]:
    if is_ruled(case):
        return [Styled(case.prediction, "strong"), f" ({grounds(case)})"]
    runs: list[str | Styled] = []
    for name in case.predicted:
        after = with_probability(name, case.probabilities[name]).removeprefix(name)
        runs += [", " if runs else "", Styled(name, "strong"), after]
    if not case.predicted:
        runs.append("none")
    if case.threshold is not None:
        runs.append(Styled(f" ({rule(case)})", "quiet"))
    return runs


def _remarks(case: Case) -> list[str | Styled]:
    runs: list[str | Styled] = []
    if len(case.chunks) > 1:
        alike = "" if case.chunks[0].words else ", each counting alike"
        runs.append(Styled(f" (mean of {len(case.chunks)} chunks{alike})", "quiet"))
    if case.correct is False:
        runs += [" ", Styled(f"× {mistake(case)}", "wrong")]
    return runs
