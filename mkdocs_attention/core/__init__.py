"""What every other package builds on: text, keys, errors, targets, results and their store."""

from time import time_ns

IMPORTED_AT = time_ns()
"""A file of the package that has changed since may differ from the code that runs."""
