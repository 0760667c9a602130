"""Makes an LSTM checkpoint from labelled documents."""
