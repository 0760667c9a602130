"""Joins an author's settings, corpora, models and store."""
