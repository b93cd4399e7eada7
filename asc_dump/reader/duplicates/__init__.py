"""Bytes that the runtime saved twice in a stream file, behind one function for each type of ring.

Records have no sequence number, so a copy is inferred from the bytes around it. docs/formats.md has the rules.
"""

from asc_dump.reader.duplicates.core_ring import walk_core_ring
from asc_dump.reader.duplicates.recurrence import CopyFinder
from asc_dump.reader.duplicates.simt_ring import walk_simt_ring

__all__ = ["CopyFinder", "walk_core_ring", "walk_simt_ring"]
