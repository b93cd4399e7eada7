"""Paths and bytes to records: containers cut their bytes into frames, and `decode` makes records of those."""
