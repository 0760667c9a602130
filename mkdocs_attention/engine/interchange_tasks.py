"""What format 2 adds to a line: all that is not a plain classifier's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert

from mkdocs_attention.core.errors import AttentionError, unknown
from mkdocs_attention.core.measures import LOG_ODDS, MEASURES
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.results.language import Output, OutputWord
from mkdocs_attention.core.targets import Written
from mkdocs_attention.core.tasks import ANSWERING, GENERATION, TASK_NAMES, TEXT_TO_TEXT
from mkdocs_attention.core.text.passage import LONGEST_TEXT, clean
from mkdocs_attention.core.text.words import Span

_Number = Annotated[float, Meta(ge=-1e30, le=1e30)]
_Share = Annotated[float, Meta(ge=0, le=1)]


class _Output(Struct):
    text: Annotated[str, Meta(min_length=1, max_length=LONGEST_TEXT)]
    spans: tuple[Span, ...]
    log_probabilities: tuple[Annotated[float, Meta(ge=-1e30, le=1e-3)], ...]
    generated: bool = True
    finished: bool = True


class _OutputWord(Struct):
    span: Span
    weights: list[_Number]
    output_weights: list[_Number]
    standard_errors: list[Annotated[float, Meta(ge=0, le=1e30)]] = []


class _Line(Struct):
    task: str
    measure: str = LOG_ODDS.name
    against: str | None = None
    score: _Number | None = None
    scores: dict[str, _Number] = {}
    focus: Span | None = None
    tags: tuple[tuple[Span, str], ...] = ()
    asked: tuple[str, ...] = ()
    prompt: str = ""
    answers: dict[str, str] = {}
    unanswered: _Share | None = None
    instead: dict[str, _Share] = {}
    output: _Output | None = None
    output_words: tuple[_OutputWord, ...] = ()


def with_task(
    found: Explanation, record: Mapping[str, Any], kept: Sequence[int], shift: Callable[[int], int]
) -> Explanation:
    """`found` has the spans that were `kept`, and its positions have had their `shift`."""
    try:
        line = convert(record, _Line)
    except ValidationError as error:
        raise AttentionError(f"a line of format 2 is wrong: {error}.") from None
    for what, name, known in (("task", line.task, TASK_NAMES), ("measure", line.measure, MEASURES)):
        if name not in known:
            raise unknown(what, name, known)
    answers = {clean(name): clean(answer) for name, answer in line.answers.items()}
    if answers and answers.keys() != found.probabilities.keys():
        raise AttentionError("'answers' needs one for each of 'probabilities'.")
    if not set(map(clean, line.asked)) <= set(found.probabilities):
        raise AttentionError("each of 'asked' must be among 'probabilities'.")
    _check_spans("focus", filter(None, [line.focus]), record["text"])
    _check_spans("tags", (span for span, _ in line.tags), record["text"])
    if any(bool(word.standard_errors) != bool(found.errors) for word in line.output_words):
        raise AttentionError("give 'standard_errors' for the line and each output word, or none.")
    output = _output(line.output) if line.output else None
    chances = dict(found.probabilities)
    if line.task in (GENERATION, TEXT_TO_TEXT, ANSWERING):  # A program may have sorted the keys.
        chances = dict(sorted(chances.items(), key=lambda item: -item[1]))
    return replace(
        found,
        probabilities=chances,
        task=line.task,
        measure=line.measure,
        against=line.against and clean(line.against),
        score=line.score,
        scores={clean(name): value for name, value in line.scores.items()},
        tags=[((shift(start), shift(end)), clean(tag)) for (start, end), tag in line.tags],
        focus=line.focus and (shift(line.focus[0]), shift(line.focus[1])),
        asked=tuple(map(clean, line.asked)),
        prompt=clean(line.prompt),
        answers=tuple(answers[name] for name in chances if answers),
        unanswered=line.unanswered,
        instead={clean(name): chance for name, chance in line.instead.items()},
        output=output,
        output_words=_words(line.output_words, output, len(record["spans"]), kept),
    )


def _output(given: _Output) -> Output:
    if len(text := clean(given.text)) != len(given.text):
        raise AttentionError("the lines of 'output' must end in LF.")
    if len(given.spans) != len(given.log_probabilities):
        raise AttentionError("'output' needs one of 'log_probabilities' for each of its 'spans'.")
    _check_spans("output", given.spans, text)
    written = Written(text, (), given.spans, 0)
    return Output(written, given.log_probabilities, given.generated, given.finished)


def _words(
    given: Sequence[_OutputWord], output: Output | None, count: int, kept: Sequence[int]
) -> tuple[OutputWord, ...]:
    if output is None:
        if given:
            raise AttentionError("'output_words' needs 'output'.")
        return ()
    _check_spans("output_words", (word.span for word in given), output.text)
    words: list[OutputWord] = []
    for number, word in enumerate(given, 1):
        if (len(word.weights), len(word.output_weights)) != (count, number):
            raise AttentionError(
                f"output word {number} needs {count} 'weights' and {number} 'output_weights'."
            )
        if (errors := word.standard_errors) and len(errors) != count + number:
            raise AttentionError(f"output word {number} needs {count + number} 'standard_errors'.")
        if words and word.span[0] < words[-1].span[1]:
            raise AttentionError(f"output word {number} starts before the last one ends.")
        text, weights = output.text[slice(*word.span)], [word.weights[at] for at in kept]
        chance = output.probability(word.span)
        own = [*(errors[at] for at in kept), *errors[count:]] if errors else ()
        words.append(OutputWord(text, word.span, chance, weights, word.output_weights, own))
    return tuple(words)


def _check_spans(name: str, spans: Iterable[Span], text: str) -> None:
    if not all(0 <= start < end <= len(text) for start, end in spans):
        raise AttentionError(f"a span of '{name}' is not [start, end] within its text.")
