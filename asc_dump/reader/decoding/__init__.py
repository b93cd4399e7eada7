"""What takes more than one frame, or printf, to make a record. `reader/decode.py` drives these."""
