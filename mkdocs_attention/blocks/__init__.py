"""From the source of a block to a checked specification."""
