"""Thin adapters to Markdown, MkDocs and the command line."""
