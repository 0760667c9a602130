"""The LSTM with attention: its network, vocabulary and checkpoint."""
