"""The linear baseline of `train`: logistic regression on the TF-IDF of words and their pairs."""

SETTINGS = "linear.json"
