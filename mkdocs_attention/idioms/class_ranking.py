"""`ranking` over several documents: the words that weigh most in each class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mkdocs_attention.analyses.registry import find_method
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.keys import Integer, key
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import Axis, Bands, label_margin
from mkdocs_attention.figures.evidence import EvidenceNote
from mkdocs_attention.figures.marks import Datum, Dot, Note, Rule
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Facet, Line, Part, Row, SmallPrint, Stack, Styled
from mkdocs_attention.figures.plot import Plot
from mkdocs_attention.figures.table import Table
from mkdocs_attention.figures.word_marks import sign_paint
from mkdocs_attention.idioms.base import Scope, View, by_word
from mkdocs_attention.idioms.statistics.words import WordSummary, WordTally

PITCH = 36
EXAMPLE_WIDTH = 300
RANKED_FACTS = 200
ALL = "All documents"


@dataclass(frozen=True)
class RankingOptions:
    top: int = key(Integer(1, 200), "How many words to list.", 10)
    min_documents: int | None = key(
        Integer(1, 10**9),
        "Over several documents: how many of a class's documents must have a word. "
        "By default 3, or half the square root of their number if that is more.",
    )


def draw_classes(scope: Scope[RankingOptions]) -> View:
    tallies: dict[str, WordTally] = {}
    evidence, relative = EvidenceNote(), not find_method(scope.series.method).signed
    grouping = ""
    for explanation in by_word(scope.explanations()):
        if _is_grouped(explanation) and not scope.target:
            grouping = "Documents are grouped by their predicted class. "
            if explanation.against:
                grouping = "Documents are grouped by their likeliest other class. "
        is_named = scope.target and _is_grouped(explanation)
        for name in [str(scope.target)] if is_named else _classes(explanation):
            tallies.setdefault(name, WordTally()).add(explanation)
        evidence.add(explanation)
    if not tallies:
        raise SafeError("The model predicts no label for these documents: give a 'target'.")
    minimum = {
        name: scope.options.min_documents or tally.usual_minimum
        for name, tally in sorted(tallies.items())
    }
    ranked = {name: tallies[name].ranked(least) for name, least in minimum.items()}
    shown = {name: words[: scope.options.top] for name, words in ranked.items()}
    everything = [word for words in shown.values() for word in words]
    if not everything:
        raise SafeError(
            f"No word is in {min(minimum.values())} documents{' of one class' * bool(grouping)}. "
            "Add documents, or lower 'min_documents'.",
            key="min_documents",
        )
    axis = Axis.around((value for word in everything for value in (word.low, word.high)), ticks=4)
    axis = replace(axis, title="Median weight")
    if relative:
        axis = replace(axis, show=lambda value: f"{numbers.weight(value)}×")
    margin = label_margin(word.word for word in everything)
    columns = [
        _column(name, tallies[name].documents, minimum[name], words, axis, margin)
        for name, words in shown.items()
    ]
    measure = ", as a multiple of that document's average" if relative else ""
    method = (
        f"{grouping}A dot is the median, over the documents that have the word, of its mean "
        f"weight in each{measure}; its line spans the middle half of them. The number at the "
        "right counts those documents, and the example is the word's heaviest use."
    )
    pooled = sorted((w for words in ranked.values() for w in words), key=lambda w: -w.median)
    facts = {
        f"top.{name}": [word.word for word in words[:RANKED_FACTS]]
        for name, words in ranked.items()
    }
    facts["top"] = list(dict.fromkeys(word.word for word in pooled))[:RANKED_FACTS]
    return View(Stack([Row(columns), SmallPrint([Line(method, "note")]), evidence.part()]), facts)


def _is_grouped(explanation: Explanation) -> bool:
    return explanation.has_classes and explanation.score is None


def _classes(explanation: Explanation) -> Sequence[str]:
    """Signed weights speak of their target alone; a multi-label model may predict any number."""
    if not _is_grouped(explanation):
        return [ALL]
    if explanation.multi_label and not explanation.predicted:
        return ()
    if explanation.target:
        return [explanation.target]
    return explanation.predicted or [ALL]


def _column(
    name: str, documents: int, least: int, words: Sequence[WordSummary], axis: Axis, margin: int
) -> Part:
    basis = f" · {numbers.counted(documents, 'document')}; words in at least {least}"
    heading = Line([name, Styled(basis, "quiet")], "heading")
    if not words:
        return Stack([heading, Line("No word is in that many.", "note")])
    columns = ("word", "median", "lower quartile", "upper quartile", "documents")
    table = Table(columns, [(w.word, w.median, w.low, w.high, w.documents) for w in words])
    examples = {word.word: f"…{word.example}…" for word in words}

    def tip(row: Datum) -> str:
        median, low, high = (axis.show(row[name]) for name in columns[1:4])
        return (
            f"{row['word']}\nmedian {median} · middle half {low} to {high}\n{examples[row['word']]}"
        )

    marks = [
        Rule((axis.low, axis.high), paint="grid"),
        Rule((0, 0), reach=5),
        Rule(columns[2:4], paint=lambda row: sign_paint(row["median"], "range")),
        Dot("median", paint=lambda row: sign_paint(row["median"], "mark")),
        Note(lambda row: f"in {row['documents']:,}"),
        Note(lambda row: shorten(examples[row["word"]], EXAMPLE_WIDTH, 10), True, "quiet tiny"),
    ]
    label = f"{name}: " + "; ".join(f"{w.word} {axis.show(w.median)}" for w in words)
    bands = Bands("word", PITCH, margin=margin)
    plot = Plot(table, axis, bands, marks, label, tip=tip, emphasis="strong", cued=True)
    return Facet({"class": name}, Stack([heading, plot]))
