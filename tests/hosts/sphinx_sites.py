"""Small Sphinx projects for tests, with the lexicon model and the reviews of the MkDocs ones."""

import subprocess
import sys
from io import StringIO
from warnings import catch_warnings, filterwarnings

from sphinx.application import Sphinx
from sphinx.util.console import strip_escape_sequences
from sphinx.util.docutils import docutils_namespace, patch_docutils

from tests.sites import Built, Site


class SphinxSite(Site):
    """The pages lie beside conf.py."""

    def __init__(self, root, **config):
        super().__init__(root)
        extensions = ["mkdocs_attention", "myst_parser"]
        self.config = {"project": "Test", "extensions": extensions, "html_theme": "basic"}
        self.config |= {"exclude_patterns": ["_build"], "numfig": True} | config
        self.redrawn = []

    def configure(self, index=None):
        if index is not None:
            self.write("index.md", index)
        config = self.config | {"attention_settings": self.settings}
        return self.write("conf.py", "".join(f"{k} = {v!r}\n" for k, v in config.items()))

    def build(self, index=None, builder="html"):
        """In this process. Builders share their doctrees, as under `make`."""
        self.configure(index)
        warnings, out = StringIO(), self.root / "_build"
        with patch_docutils(self.root), docutils_namespace(), catch_warnings():
            filterwarnings("ignore", module="myst_parser")  # its own use of older Sphinx names
            places = (self.root, self.root, out / builder, out / "doctrees")
            app = Sphinx(*places, builder, status=None, warning=warnings)
            self.redrawn = []
            app.connect("source-read", lambda app, name, source: self.redrawn.append(name))
            app.build()
        lines = strip_escape_sequences(warnings.getvalue()).replace(f"{self.root}/", "")
        return Built(out / builder, lines.splitlines())

    def sphinx_build(self, *arguments, python=()):
        """As a process of its own."""
        self.configure()
        command = [sys.executable, *python, "-m", "sphinx", "-q", *arguments, ".", "_build/html"]
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True, timeout=300)


def directive(opening, *lines):
    return f".. {opening}\n" + "".join(f"   {line}\n" for line in lines) + "\n"
