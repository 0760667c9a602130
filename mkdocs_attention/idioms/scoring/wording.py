"""What `metrics` says: its headline numbers, how thresholds were set, and its small print."""

from collections.abc import Iterator

from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.estimates import tile
from mkdocs_attention.figures.parts import Line, Part, Stack
from mkdocs_attention.figures.thresholds import threshold_text
from mkdocs_attention.idioms.scoring.contest import Contest, Entrant


def headline(contest: Contest) -> Part:
    """Of the first model."""
    own, row, tiles = contest.first, contest.rows[0], []
    for measure in contest.measures[:2]:
        title = f"Recall of {contest.sought}" if measure.key == "recall" else measure.title
        found = row.estimates[measure.key]
        shown = (measure.value(found), title, measure.interval(found)) if found else ("none", title)
        tiles.append(tile(*shown))
    if contest.screens:
        tiles.insert(1, tile(row.counts["Missed"], "Missed"))
        tiles.append(tile(threshold_of(own), "Threshold"))
    else:
        tiles.insert(0, tile(f"{own.audit.documents:,}", "Documents"))
        tiles.append(tile(numbers.share(own.others["cut-short"]), "Cut short"))
    return Stack(tiles, "facts")


def threshold_of(own: Entrant) -> str:
    return "none" if own.info.threshold is None else threshold_text(own.info.threshold)


def summary(contest: Contest, *, of_all: bool) -> Line | None:
    """What was counted, and how thresholds decide: `of_all` the models, or of the first."""
    audit, said = contest.first.audit, []
    documents = numbers.counted(audit.documents, "document")
    if of_all:
        support = contest.sought and audit.scores_of(contest.sought).support
        among = f", {support:,} of them labelled {contest.sought}" if contest.sought else ""
        said.append(f"Every model is scored on the same {documents}{among}.")
    elif contest.screens and contest.sought:
        scores = audit.scores_of(contest.sought)
        read = scores.hits + scores.false_alarms
        said.append(f"Of {documents}, the model marks {read:,} to be read as {contest.sought}.")
    models: dict[str, list[str]] = {}
    for own in contest.entrants if of_all else contest.entrants[:1]:
        if own.info.threshold is not None:
            models.setdefault(_origin(own, contest), []).append(own.name)
    for origin, names in models.items():
        whose = f"The threshold of {numbers.series(names, 'and of')}" if of_all else "Its threshold"
        said.append(f"{whose} {origin}.")
    return Line(" ".join(said)) if said else None


def _origin(own: Entrant, contest: Contest) -> str:
    info = own.info
    if info.goal:
        rows = numbers.counted(info.goal.rows, "validation document")
        how = f"was set for a recall of {numbers.percent(info.goal.recall)}, on {rows}"
        how += f" labelled {info.positive}"
        if info.goal.recall > info.goal.rows / (info.goal.rows + 1):
            how += ", too few to promise it"
    elif info.card.confusion:
        how = "was set in training, to reach a chosen recall on the validation documents"
    else:
        how = "was given by the author, with no goal for recall"
    if contest.screens and own.positive == contest.sought:
        return how
    return f"is {threshold_of(own)} for {info.positive or 'each label'}, and {how}"


def methods(contest: Contest) -> Iterator[str]:
    yield (
        "Ranges are 95% intervals: Wilson's for a share and for F1, and for macro-F1 those of the "
        "classes combined."
    )
    if any(row.leads for row in contest.rows):
        yield (
            f"A lead is {contest.first.name}'s value less the other model's. Its interval is "
            "paired, by Newcombe's method, and the lead is in bold if that leaves out zero."
        )
    if contest.screens:
        yield (
            f"Recall is the share of {contest.sought} that a model finds. Reading saved is the "
            f"share of all documents that it does not mark as {contest.sought}."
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
