"""For `predict`: an export's records in the order of a model's scores, and their files."""
