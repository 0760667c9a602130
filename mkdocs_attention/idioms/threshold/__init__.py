"""`threshold`: how much reading a screener saves, and what it misses."""
