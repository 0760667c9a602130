"""A document's heaviest words; or, over several documents, each class's."""

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.text.words import occurrence_suffixes
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import Axis, Bands
from mkdocs_attention.figures.legends import quantity
from mkdocs_attention.figures.marks import Bar, Datum, Rule, Value
from mkdocs_attention.figures.parts import Line, Part, Stack
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.table import ERROR, Table
from mkdocs_attention.figures.word_marks import sign_paint
from mkdocs_attention.idioms.base import Encoding, Idiom, always
from mkdocs_attention.idioms.class_ranking import RankingOptions, draw_classes
from mkdocs_attention.idioms.subject import WEIGHTS


def draw(explanation: Explanation, encoding: Encoding[RankingOptions]) -> Part:
    words = explanation.words
    suffixes = occurrence_suffixes(words)
    order = explanation.order[: encoding.options.top]
    rows = [
        (rank, words[index] + suffixes[index], explanation.weights[index])
        for rank, index in enumerate(order, 1)
    ]
    table = Table(("rank", "word", "weight"), rows)
    if explanation.is_sampled:
        table = table.with_column(ERROR, (explanation.errors[index] for index in order))

    show = numbers.column(weight for *_, weight in rows)

    def printed(row: Datum) -> str:
        return show(row["weight"])

    title = quantity(explanation, explanation.target)
    plot = Plot(
        table,
        Axis.around(weight for *_, weight in rows),
        Bands("word"),
        [
            Bar((0, "weight"), paint=lambda row: sign_paint(row["weight"], "mark")),
            Value(printed, x="weight"),
            Rule((0, 0), reach=10),
        ],
        f"{title}: " + "; ".join(f"{label} {numbers.weight(weight)}" for _, label, weight in rows),
        tip=lambda row: (
            f"{row['word']}\nweight {numbers.estimate(row['weight'], row.get(ERROR))} · "
            f"rank {row['rank']} of {len(words)}"
        ),
    )
    return Stack([Line(f"{title}: the largest {len(rows)} of {len(words):,}", "note"), plot])


RANKING = Idiom(
    "Top words",
    "The heaviest words of a document, or of each class if there are several documents.",
    RankingOptions,
    needs=always(WEIGHTS),
    draw_weights=draw,
    draw_block=draw_classes,
    publishes="excerpts",
    tallies=True,
)
