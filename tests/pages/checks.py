"""What every page must pass, whatever its figures."""

import csv
import io

from axe_playwright_python.sync_playwright import Axe

AT_REST = "document.getAnimations().every(own => own.timeline !== document.timeline)"
"""A scroll's shadow is an animation too, and never ends."""


def serious_findings(page, scope="figure.attention"):
    found = Axe().run(page, context=scope).response["violations"]
    serious = (rule for rule in found if rule["impact"] in ("serious", "critical"))
    return [
        (rule["id"], rule["nodes"][0]["html"][:160], rule["nodes"][0]["failureSummary"])
        for rule in serious
    ]


def sideways_scroll(page):
    return page.evaluate(
        """Math.max(document.documentElement.scrollWidth - innerWidth,
        ...[...document.querySelectorAll('.attention')].map(f => f.scrollWidth - f.clientWidth))"""
    )


def tip(page):
    return page.text_content(".attention-tip")


def lit(page):
    return page.locator(".attention-lit").all_text_contents()


def in_sight(page, selector):
    """Waits until its top is in the window, below any header; and its bottom, unless it is tall."""
    return page.wait_for_function(
        """own => {
          const {top, bottom, height} = own.getBoundingClientRect();
          const header = document.querySelector('.md-header')?.getBoundingClientRect().bottom ?? 0;
          return height && top >= header - 1 && (height > 400 ? top : bottom) <= innerHeight + 1;
        }""",
        arg=page.locator(selector).first.element_handle(),
        timeout=5000,
    )


APPEARANCE = """shapes => shapes.map(shape => {
  const style = getComputedStyle(shape);
  const places = ['x', 'y', 'dx', 'width', 'height', 'x1', 'y1', 'x2', 'y2', 'd'];
  const paints = ['fill', 'fill-opacity', 'stroke', 'stroke-opacity', 'stroke-width', 'opacity',
    'stroke-dasharray', 'stroke-linecap', 'font-size', 'font-weight', 'text-anchor'];
  return [shape.localName, shape.textContent, ...places.map(name => shape.getAttribute(name)),
    ...paints.map(name => style.getPropertyValue(name))];
})"""
"""All that decides how some shapes look."""


def saved(page, figure, format):
    page.wait_for_timeout(120)  # Chromium drops a page's eleventh download within a second
    with page.expect_download() as started:
        page.locator(f"{figure} [data-save={format}]").dispatch_event("click")
    return started.value


def records(content):
    """Numbers as numbers, since Python writes 1e-05 and 1.0 where a browser does not."""

    def plain(cell):
        try:
            return float(cell)
        except ValueError:
            return cell

    headings, *found = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    return [dict(zip(headings, map(plain, row), strict=True)) for row in found]
