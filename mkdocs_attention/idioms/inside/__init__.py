"""Idioms that look inside a model, or draw what another tool found there."""
