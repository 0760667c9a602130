"""A bar for each class's probability."""

from collections.abc import Sequence
from typing import cast

from mkdocs_attention.analyses.kinds import NoOptions
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.language import Output
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import Axis, Bands
from mkdocs_attention.figures.marks import Bar, Datum, Mark, Note, Rule, Value
from mkdocs_attention.figures.parts import Data, Line, Part, SmallPrint, Stack
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.table import Table
from mkdocs_attention.figures.verdicts import rule
from mkdocs_attention.idioms.base import Idiom, always
from mkdocs_attention.idioms.statistics.outputs import word_probabilities
from mkdocs_attention.idioms.subject import CASES

MOST_CLASSES = 20


def draw(case: Case) -> Part:
    if case.output:
        return _of_output(case.output)
    if not case.probabilities and case.score is not None:
        raise SafeError("This model gives a score, and no probabilities.", key="idiom")
    if not case.probabilities:
        raise SafeError("The imported explanation has no 'probabilities' to draw.")
    ranked = sorted(case.probabilities.items(), key=lambda item: -item[1])
    if case.has_tokens:
        rest = numbers.probability(max(0, 1 - sum(case.probabilities.values())))
        # A target of several tokens starts with one that may be listed too.
        is_whole = all(len(ids) == 1 for ids in case.token_ids.values())
        named = ", and any that the block names" if case.asked else ""
        note = f"The likeliest next tokens{named}. {f'All others have {rest}.' * is_whole}"
        table = Table(("token", "probability"), ranked)
        # A comma or a full stop would hardly show as a label.
        quoted = Table(table.columns, [(f"“{token}”", value) for token, value in ranked])
        plot = _bars(quoted, [f"“{token}”" for token in case.asked or case.predicted])
        return Stack([Data(table, plot), SmallPrint([Line(note.strip(), "note")])])
    if case.quotes_text and case.focus:
        return _bars(Table(("answer", "probability"), ranked), [case.text[slice(*case.focus)]])
    table = Table(("class", "probability"), ranked)
    plot = _bars(Table(table.columns, ranked[:MOST_CLASSES]), case.predicted, _threshold(case))
    ruled = (
        None
        if case.threshold is None
        else Line(f"The line is the threshold: {rule(case)}.", "note")
    )
    left = len(ranked) - MOST_CLASSES
    omitted = Line(f"The {left} least likely classes are left out.", "note") if left > 0 else None
    return Stack([ruled, Data(table, plot), SmallPrint([omitted]) if omitted else None])


def _of_output(output: Output) -> Part:
    table = Table(("word", "probability"), list(word_probabilities(output).items()))
    note = "Each word of the output, after the text and the words before it."
    return Stack([_bars(table, ()), SmallPrint([Line(note, "note")])])


def _threshold(case: Case) -> Mark | None:
    def paint(row: Datum) -> str:
        return "whisker" if case.multi_label or row["class"] == case.positive else ""

    at = case.threshold
    return None if at is None else Rule((at, at), paint=paint, reach=9)


def _bars(table: Table, marked: Sequence[str], threshold: Mark | None = None) -> Part:
    name = table.columns[0]
    show = numbers.probability if name == "class" else numbers.chance

    def printed(row: Datum) -> str:
        return show(row["probability"])

    def paint(row: Datum) -> str:
        return "mark" if name == "word" or row[name] in marked else "neutral"

    bar = Bar((0, "probability"), paint=paint)
    # A threshold's line would strike through a number at the bar's end.
    values = [threshold, Note(printed)] if threshold else [Value(printed, x="probability")]
    listed = (f"{own} {show(cast(float, value))}" for own, value in table.rows)
    return Plot(
        table,
        Axis(0, 1),
        Bands(name),
        [Bar((0, 1), paint="track"), bar, *values, Rule((0, 0), reach=10)],
        f"Probabilities: {'; '.join(listed)}",
        tip=lambda row: f"{row[name]}\n{printed(row)}",
        emphasis=lambda row: "strong" if row[name] in marked else "",
    )


PROBABILITIES: Idiom[NoOptions] = Idiom(
    "Probabilities",
    "A bar for the probability of each class, likely next token, or word of an output.",
    needs=always(CASES),
    draw_case=draw,
    publishes="titles",
)
