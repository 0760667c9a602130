"""What the views of a model's insides share."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import TYPE_CHECKING, Any

from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.figures import header
from mkdocs_attention.figures.facets import facet
from mkdocs_attention.figures.parts import Controls, Panels, Stack
from mkdocs_attention.idioms.base import Options, Scope, View

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_DOCUMENTS = 20
STYLES = "views.css"


def each_document(
    draw: Callable[[Case, Any, Scope[Options]], View], *, shows_text: bool = False
) -> Callable[[Scope[Options]], View]:
    """Draws each document's result under its header, with a picker. The facts are the first's."""

    def draw_block(scope: Scope[Options]) -> View:
        found = list(scope.subject.findings(scope.needs[0], scope.series, scope.target))
        views = [draw(case, result, scope) for case, result in found]
        cases = [case for case, _ in found]
        headers = (
            header.header(case, with_title=not (shows_text and case.passage.body_at))
            for case in cases
        )
        parts = [
            facet({"document": case.id}, Stack([None if scope.introduced else above, view.part]))
            for case, above, view in zip(cases, headers, views, strict=True)
        ]
        return View(Stack([document_controls(cases), Panels("document", parts)]), views[0].facts)

    return draw_block


def document_controls(cases: Sequence[Case], chosen: int = 0) -> Controls | None:
    return Controls([header.document_picker(cases, chosen)]) if len(cases) > 1 else None


def data_uri(picture: "Image", format: str, **options: Any) -> str:
    content = BytesIO()
    picture.save(content, format, **options)
    return f"data:image/{format};base64,{b64encode(content.getvalue()).decode()}"
