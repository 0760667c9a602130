"""Documents across, word occurrences down."""
