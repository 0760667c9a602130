"""Ways to weigh the words of a text."""
