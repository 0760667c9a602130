"""What if a text were different: `swap`, and texts that are shown together."""
