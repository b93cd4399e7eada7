"""Bytes that the runtime saved twice in a stream file, behind `walk_simt_ring` and `walk_core_ring`.

Records have no sequence number, so a copy looks like a record that the kernel wrote again. Both readers therefore list
every way in which the host could have written the file, and skip only what is a copy in all of them. The rest is kept,
with a warning. `freshness.py` holds the one exception. docs/formats.md has the rules.
"""
