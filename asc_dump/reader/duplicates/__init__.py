"""Bytes that the runtime saved twice in a stream file, behind `walk_simt_ring` and `walk_core_ring`.

Records have no sequence number, so a copy is inferred from the bytes around it. docs/formats.md has the rules.
"""
