"""What models and methods produce, as plain data, and its store."""
