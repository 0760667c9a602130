"""The Sphinx extension. Readers only mark the blocks; models run later, in the main process."""
