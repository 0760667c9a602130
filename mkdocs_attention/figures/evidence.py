"""Says what the numbers mean, and how far to trust them: a summary, and then plain words."""

from collections.abc import Iterable, Iterator, Mapping

from mkdocs_attention.analyses.registry import METHODS, find_method
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.legends import usual_target, wording
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import Disclosure, Line, Part, Stack
from mkdocs_attention.figures.verdicts import weighing_note

MOSTLY_UNKNOWN = 0.5
WORRYING_SHARE = 0.25
"""Of a figure's documents. Fewer odd ones than this hardly move it."""
MOST_RESIDUAL = 0.05
"""Sundararajan et al. (2017) ask for weights that add up to within this of the true change."""
LEAST_STABILITY = 0.5
INTERVAL = (
    "A ± after a weight is two standard errors of the sampling: a rough 95% interval for what "
    "endless samples would give."
)
MOST_NAMED = 3
BASELINES = {
    "padding": "The baseline has the padding token in place of each word.",
    "removal": "The baseline is the text with words removed.",
}


class EvidenceNote:
    """Takes explanations one at a time. Of several, it reports the worst of each measure."""

    def __init__(self, explanations: Iterable[Explanation] = ()) -> None:
        self._first: Explanation | None = None
        self._count = 0
        self._targets: set[str | None] = set()
        self._worst: dict[str, float] = {}
        self._values: set[object] = set()
        """`exact` or `sampled`. None is for the first estimators, which did not say."""
        self._has_errors, self._unsettled = False, 0
        self._odd: list[str] = []
        """The IDs of the documents that are mostly unknown to the model."""
        for explanation in explanations:
            self.add(explanation)

    def add(self, explanation: Explanation) -> None:
        self._first = self._first or explanation
        self._count += 1
        self._targets.add(explanation.target)
        self._values.add(explanation.evidence.get("values"))
        self._has_errors |= explanation.is_sampled
        # Our own explanations come back as imported ones.
        is_ours = explanation.method in METHODS
        self._unsettled += is_ours and bool(explanation.evidence.get("unsettled"))
        for name, value in explanation.evidence.items():
            if not isinstance(value, str) and not explanation.imported:
                worse = min if name in ("fit", "stability") else max
                size = abs(value) if name == "residual" else value
                self._worst[name] = worse(size, self._worst.get(name, size))
                if name == "unknown_share" and value >= MOSTLY_UNKNOWN:
                    self._odd.append(explanation.id or str(self._count))

    def watch(self, explanations: Iterable[Explanation]) -> Iterator[Explanation]:
        """Adds each as it passes."""
        for explanation in explanations:
            self.add(explanation)
            yield explanation

    def part(self, varying: str | None = None, model: str = "", *, quotes: bool = True) -> Part:
        """`varying` names the target, where the documents do not share one; `model` is the
        model's name, where a figure has several. Unless it `quotes`, it names no target that
        may be a document's words."""
        first, several = self._first, self._count > 1
        assert first is not None
        is_private = not quotes and first.quotes_text and not first.output
        is_named = len(self._targets) == 1 and not is_private
        target = (first.target if is_named else None) or varying or usual_target(first)
        findings = list(_meaning(first, target))
        if not (several or first.signed or first.imported):
            verb = "weighed" if first.focus else "read"  # The other windows are read too.
            findings.append((f"{numbers.counted(len(first.spans), first.unit)} {verb}", ""))
        findings += [*self.sampling(), *_measures(self._worst, several, first)]
        whose = f"{model}: " if model else ""
        summary = whose + " · ".join(short for short, _ in findings if short)
        name, fuller = find_method(first.method).title, (long for _, long in findings if long)
        details = Disclosure(summary, [Line(" ".join(fuller))], name)
        doubts = self.warnings(model)
        in_sight = [self._unknown(model), *doubts] if self._odd else doubts
        return Stack([*in_sight, details]) if in_sight else details

    def warnings(self, model: str = "") -> list[Line]:
        """What a reader must know of the method's work without opening anything."""
        return [Line(f"{model}: " * bool(model) + own, "warning") for own in self._doubts()]

    def _doubts(self) -> Iterator[str]:
        first, worst, several = self._first, self._worst, self._count > 1
        assert first is not None
        name, where = find_method(first.method).title, " for some documents" if several else ""
        if (residual := worst.get("residual", 0)) > MOST_RESIDUAL:
            missed = f"{'up to ' * several}{residual:.1%}"
            yield f"{name} did not converge{where}: the weights' sum is off by {missed}."
        if self._unsettled:
            if several:
                where = f" for {self._unsettled:,} of these {self._count:,} texts"
            elif "chunks" in worst:
                where = f" in {worst['unsettled']:,.0f} of {worst['chunks']:,.0f} chunks"
            elif "samples" in worst:
                where = f" within {worst['samples']:,.0f} samples"
            coarser = ", or use 'unit: sentence'" * (first.unit != "sentence")
            yield (
                f"{name} did not settle{where}: another seed may give another ranking. "
                f"Set 'samples' higher{coarser}."
            )
        elif worst.get("stability", 1) < LEAST_STABILITY:
            yield f"{name} is unstable{where}: other samples would rank the words differently."

    def sampling(self) -> Iterator[tuple[str, str]]:
        """Pairs of a phrase for the line and a sentence for what it opens into."""
        worst, several = self._worst, self._count > 1
        up_to, at_least = ("up to ", "at least ") if several else ("", "")
        if "samples" in worst:
            samples = f"{up_to}{worst['samples']:,.0f}"
            yield f"{samples} samples", f"The model read {samples} shortened copies."
        if "stability" in worst and self._values == {"exact"}:
            yield "exact", "The weights are exact: more samples would not change them."
        elif "stability" in worst:
            # Rounding never claims exactness.
            least = min(worst["stability"], 0.99 if "sampled" in self._values else 1)
            stability = at_least + numbers.score(least, 2)
            said = "The weights are estimates: those of two seeds should correlate"
            if None in self._values:
                seeds = ", or from two seeds," * (len(self._values) > 1)
                said = f"Weights from two halves of the samples{seeds} correlate"
            advice = " More samples would steady the order." if least < 0.8 else ""
            yield f"stability {stability}", f"{said} at {stability}.{advice}"
        if self._has_errors:
            yield "", INTERVAL

    def _unknown(self, model: str) -> Line:
        vocabulary = f"{model or 'the model'}'s vocabulary"
        if self._count == 1:
            share = numbers.share(self._worst["unknown_share"])
            return Line(f"{share} of this text is unknown to {vocabulary}.", "warning")
        odd = len(self._odd)
        named = ", ".join(shorten(id, 200, 12) for id in self._odd[:MOST_NAMED])
        more = f" and {odd - MOST_NAMED:,} more" if odd > MOST_NAMED else ""
        return Line(
            f"{odd:,} of these {self._count:,} documents {'is' if odd == 1 else 'are'} mostly "
            f"unknown to {vocabulary}: {named}{more}.",
            "warning" if odd > 1 and odd >= WORRYING_SHARE * self._count else "note",
        )


def _meaning(explanation: Explanation, target: str) -> Iterator[tuple[str, str]]:
    """Pairs of a phrase for the line and a sentence for what it opens into."""
    method, facts = find_method(explanation.method), explanation.evidence
    name, words = method.title, wording(explanation, target)
    aimed = words["target"] + (f" against {words['against']}" if explanation.against else "")
    if explanation.imported:
        yield name + (f" for {aimed}" if explanation.target else ""), ""
        yield "computed elsewhere", "The weights are in the units of the tool that computed them."
        if isinstance(special := facts.get("special_share"), float):
            yield _undrawn(explanation, numbers.share(special))[0], ""
        if facts:
            listed = (
                f"{key} {value if isinstance(value, str) else numbers.weight(value)}"
                for key, value in facts.items()
            )
            yield "", f"It recorded: {'; '.join(listed)}."
        return
    meaning, reading = method.meaning.format_map(words), method.reading.format_map(words)
    if not explanation.signed:
        yield name, f"{meaning} {reading}".strip()
    else:
        yield f"{name} for {aimed}", meaning
        yield (method.measure or "").format_map(words).lower(), reading
    if baseline := BASELINES.get(str(facts.get("baseline"))):
        yield f"baseline: {facts['baseline']}", baseline
    yield "", weighing_note(explanation, method.name, str(facts.get("baseline", "")))
    if "layer" in facts:
        head = f"head {facts['head']}" if "head" in facts else "mean of the heads"
        yield f"layer {facts['layer']}, {head}", "Layers and heads count from 0."
    if facts.get("precision") == "bfloat16":
        yield "", "The model ran in bfloat16; the probabilities shown did not."


def _undrawn(explanation: Explanation, share: str) -> tuple[str, str]:
    """Of the weight that is on no word of the document."""
    whole = "weight" if explanation.signed else "attention"
    if not (explanation.prompt or explanation.answers):
        sentence = f"Of all the weight, {share} fell on the model's markers, which are not drawn."
        return f"{share} on special tokens", sentence
    what = "the hypothesis" if explanation.has_hypotheses else "the prompt"
    sentence = f"Of all the {whole}, {share} fell on {what} and the model's markers."
    return f"{share} on {what}", f"{sentence} Only the document's words are drawn."


def _measures(
    worst: Mapping[str, float], several: bool, first: Explanation
) -> Iterator[tuple[str, str]]:
    up_to, at_least = ("up to ", "at least ") if several else ("", "")
    if "residual" in worst:
        residual = f"{up_to}{worst['residual']:.1%}"
        yield f"residual {residual}", f"The weights' sum misses the true change by {residual}."
    if "steps" in worst:
        yield "", f"The path was sampled at {up_to}{worst['steps']:.0f} points."
    if "fit" in worst:
        fit = at_least + numbers.score(worst["fit"], 2)
        yield f"fit {fit}", f"The linear model's R² is {fit}, where 1 is a perfect fit."
    if special := worst.get("special_share"):
        yield _undrawn(first, up_to + numbers.share(special))
    if unknown := worst.get("unknown_share"):
        yield "", f"Of what was read, {up_to}{numbers.share(unknown)} is outside the vocabulary."
    if (chunks := worst.get("chunks", 1)) > 1:
        how = "A weight is the effect within its own chunk, times that chunk's share."
        yield "", f"The text was read in {up_to}{chunks:.0f} chunks, each explained alone. {how}"
