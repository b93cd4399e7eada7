"""Frames to records. `decoder.py` drives the rest: printf, and tensors that take several frames."""
