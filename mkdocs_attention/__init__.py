"""Interactive figures of what a text classifier attends to."""
