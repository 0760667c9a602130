"""What probes find inside a model, decoded without numpy."""
