import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from mkdocs_attention.site.figure_cache import FigureCache
from tests.browser import PROGRAMS, chromium, firefox, webkit
from tests.sites import Site

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

REPOSITORY = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora, which their licences keep out of the repository."""
    folder = Path(os.environ.get("ATTENTION_DATA", REPOSITORY.parent / "shared" / "data"))
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no real corpora at {folder}")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps indexes and digests out of the real user cache, and hub downloads in it."""
    real = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    os.environ.setdefault("HF_HOME", str(real / "huggingface"))
    if sys.platform == "linux":
        os.environ.setdefault("PLAYWRIGHT_BROWSERS_PATH", str(real / "ms-playwright"))
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["NO_MKDOCS_2_WARNING"] = "1"


@pytest.fixture(autouse=True)
def no_cached_figures(private_cache):
    """No test is shown a figure that another drew."""
    shutil.rmtree(FigureCache().folder, ignore_errors=True)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "project")


@pytest.fixture(scope="session")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="session", params=[firefox, webkit], ids=["firefox", "webkit"])
def other_browser(request):
    """A `Remote` for each browser besides Chromium."""
    if not shutil.which(program := PROGRAMS[request.param.__name__]):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    with request.param() as remote:
        yield remote


@pytest.fixture
def visit(browser):
    """Opens a file or address. A script error or a request to another site fails the test."""
    contexts, faults = [], []

    def open_page(place, width=1280, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        own = ("file:", "data:", "blob:", "http://127.0.0.1")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(place.as_uri() if isinstance(place, Path) else place)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
