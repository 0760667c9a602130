"""The views of `metrics`, and the numbers behind them."""
