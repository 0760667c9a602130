"""Hugging Face sequence classifiers."""
