"""`edits`: what one edit does to the verdicts on many documents."""
