"""The Python-Markdown extension. It works alone; the MkDocs plugin adds to it."""
