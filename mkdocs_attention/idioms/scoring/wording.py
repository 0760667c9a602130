"""What `metrics` says: its headline numbers, how thresholds were set, and its small print."""

from collections.abc import Iterator

from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.estimates import tile
from mkdocs_attention.figures.parts import Line, Part, Stack
from mkdocs_attention.figures.thresholds import threshold_text
from mkdocs_attention.figures.verdicts import called
from mkdocs_attention.idioms.scoring.contest import Contest, Entrant


def headline(contest: Contest) -> Part:
    """Of the first model."""
    own, row, tiles = contest.first, contest.rows[0], []
    for measure in contest.measures[:2]:
        title = f"Recall of {contest.called}" if measure.key == "recall" else measure.title
        found = row.estimates[measure.key]
        shown = (measure.value(found), title, measure.interval(found)) if found else ("none", title)
        tiles.append(tile(*shown))
    if contest.screens and own.info.threshold is not None:
        tiles.insert(1, tile(row.counts["Missed"], "Missed"))
        tiles.append(tile(threshold_text(own.info.threshold), "Threshold"))
    else:
        tiles.insert(0, tile(f"{own.audit.documents:,}", "Documents"))
        tiles.append(tile(numbers.share(own.others["cut-short"]), "Cut short"))
    return Stack(tiles, "facts")


def summary(contest: Contest, models: int) -> Line | None:
    """What was counted, and how the thresholds of the first so many models were set."""
    audit, said = contest.first.audit, []
    documents = numbers.counted(audit.documents, "document")
    if models > 1:
        support = contest.sought and audit.scores_of(contest.sought).support
        among = f", {support:,} of them labelled {contest.called}" if contest.sought else ""
        said.append(f"Every model is scored on the same {documents}{among}.")
    elif contest.screens and contest.sought:
        scores = audit.scores_of(contest.sought)
        read = scores.hits + scores.false_alarms
        said.append(f"Of {documents}, the model marks {read:,} to be read as {contest.called}.")
    thresholds: dict[str, list[str]] = {}
    for own in contest.entrants[:models]:
        if own.info.threshold is not None:
            whose = f" for {own.name}" if models > 1 else ""
            thresholds.setdefault(_origin(own, contest), []).append(
                threshold_text(own.info.threshold) + whose
            )
    said += (
        f"The threshold is {numbers.series(own, 'and')}, {how}." for how, own in thresholds.items()
    )
    rest = [own.name for own in contest.entrants[:models] if own.info.threshold is None]
    if thresholds and rest:
        said.append(f"There is none for {numbers.series(rest, 'or')}.")
    return Line(" ".join(said)) if said else None


def _origin(own: Entrant, contest: Contest) -> str:
    info = own.info
    if info.goal:
        rows = numbers.counted(info.goal.rows, "validation document")
        how = f"set for a recall of {numbers.percent(info.goal.recall)} on {rows}"
        how += f" labelled {called(info.positive or '')}"
        if info.goal.recall > info.goal.rows / (info.goal.rows + 1):
            how += ", too few to promise it"
    elif info.card.confusion:
        how = "set in training to reach a chosen recall on the validation documents"
    else:
        how = "as given by the author"
    is_evident = contest.screens and own.positive == contest.sought
    return how if is_evident else f"on {info.positive or 'each label'}, {how}"


def methods(contest: Contest) -> Iterator[str]:
    yield (
        "Ranges are 95% intervals: Wilson's for a share and for F1, and for macro-F1 those of the "
        "classes combined."
    )
    if any(row.leads for row in contest.rows):
        yield (
            f"A lead is {contest.first.name}'s value less the other model's; between percentages, "
            "it is in points. Its interval is paired, by Newcombe's method, and the lead is in "
            "bold if that leaves out zero."
        )
    if contest.screens:
        yield (
            f"Recall is the share of {contest.called} that a model finds. Reading saved is the "
            f"share of all documents that it does not mark as {contest.called}."
        )
        each = (
            f"{numbers.score(found.value)}{_whose(contest, row.name)}"
            for row in contest.rows
            if (found := row.estimates["accuracy"])
        )
        yield f"Accuracy, to which a miss is no worse than a false alarm: {', '.join(each)}."
    shares = [
        f"{numbers.share(own.others['cut-short'])}{_whose(contest, own.name)}"
        for own in contest.entrants
        if own.others.get("cut-short")
    ]
    yield f"Documents cut short, with words left unread: {', '.join(shares) or 'none'}."


def _whose(contest: Contest, model: str) -> str:
    return f" for {model}" if len(contest.entrants) > 1 else ""
