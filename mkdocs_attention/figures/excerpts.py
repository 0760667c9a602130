"""The start of a document, for a figure that opens one without weighing its words."""

from mkdocs_attention.core.results.explanation import Case

LONGEST_EXCERPT = 1_500


def excerpt(case: Case) -> str:
    """Without its title, so it is empty if that is all there is."""
    body = _body(case)
    return body if is_whole(case) else f"{body[:LONGEST_EXCERPT].rsplit(' ', 1)[0]} …"


def is_whole(case: Case) -> bool:
    return len(_body(case)) <= LONGEST_EXCERPT


def _body(case: Case) -> str:
    body = case.text[case.passage.body_at :]
    return "" if body == case.title else body
