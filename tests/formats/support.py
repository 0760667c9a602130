from pathlib import Path

FIRST = Path(__file__).with_name("1")
"""Files as format 1 was first written. They are never made again: a new format gets a folder."""
CHECKPOINT = FIRST / "model"
