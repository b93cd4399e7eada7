"""A reading of a core's cycle counter."""

from __future__ import annotations

from asc_dump.records import Timestamp
from asc_dump.wire import codes
from asc_dump.wire.kinds.kind import Kind, OriginFields, block_of


class TimestampKind(Kind):
    def decode(self, record: bytes, origin: OriginFields) -> Timestamp:
        fields = self.layout.parse(record)
        return Timestamp(
            block=block_of(fields),
            desc=fields.descId,
            cycle=fields.cycle,
            pc=fields.pc,
            entry=getattr(fields, "entry", None),
            name=codes.STAMP_NAMES.get(fields.descId),
            **origin,
        )
