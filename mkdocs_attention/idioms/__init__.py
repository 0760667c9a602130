"""Ways to draw results: data in, HTML out."""
