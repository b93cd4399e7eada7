"""The kinds of record: for each, when its bytes are valid and what they mean. `dialects.py` has their table."""
