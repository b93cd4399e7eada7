"""Which records each kind of writer leaves, and in which layout."""

from __future__ import annotations

from collections.abc import Iterable

from asc_dump.wire import codes, schemas
from asc_dump.wire.layout import Layout

WORD = 8  # records start on, and span, a multiple of this; an argument slot is one word

RING_HEADER = Layout(schemas.BlockRingBufInfo)
READ_INFO = Layout(schemas.RingBufReadInfo)
WRITE_INFO = Layout(schemas.RingBufWriteInfo)
RING_START = RING_HEADER.size + READ_INFO.size
RING_OVERHEAD = RING_START + WRITE_INFO.size

HEAD = Layout(schemas.TlvHead)
TENSOR = Layout(schemas.TensorTlv)
SHAPE = Layout(schemas.ShapeTlv)
TIME_STAMP = Layout(schemas.TimeStampTlv)
FIRST_PIECE = Layout(schemas.SuperTensorTlv)
PACKED_FIRST_PIECE = Layout(schemas.PackedSuperTensorTlv)
NEXT_PIECE = Layout(schemas.SuperTensorBodyTlv)

LEGACY_HEADER = Layout(schemas.LegacyBlockInfo)
LEGACY_META = Layout(schemas.LegacyMetaTlv)
LEGACY_THREAD_META = Layout(schemas.LegacyThreadMetaTlv)
LEGACY_TENSOR = Layout(schemas.LegacyTensorTlv)

read_head = HEAD.only("type", "length").unpack_from


class Dialect:
    """The record types of one kind of writer, each with the layout of its fixed part."""

    def __init__(self, message: Layout, message_types: Iterable[int], others: dict[int, Layout]) -> None:
        self.message = message
        self.message_types = frozenset(message_types)
        self.layouts = dict.fromkeys(self.message_types, message) | others
        self.format_field = message.offset("fmtOffset")
        self.read_format_offset = message.only("fmtOffset").unpack_from

    def type_name(self, code: int) -> str:
        if self is SIMD and code in codes.PIECES:
            return "SUPER_TENSOR"
        return str(schemas.DumpType.decmapping[code]).removeprefix("DUMP_")


_simt_head, _scalar_head = Layout(schemas.PrintTlvInfoHead), Layout(schemas.ScalarTlvInfoHead)

SIMT = Dialect(_simt_head, [codes.SIMT_PRINTF, codes.SIMT_ASSERT], {codes.WAIT: _simt_head})
AICPU = Dialect(_scalar_head, [codes.AICPU], {codes.WAIT: _scalar_head})
SIMD = Dialect(
    _scalar_head,
    [codes.SCALAR, codes.ASSERT],
    {codes.TENSOR: TENSOR, codes.SHAPE: SHAPE, codes.TIME_STAMP: TIME_STAMP, codes.SKIP: HEAD}
    | dict.fromkeys(codes.PIECES, NEXT_PIECE),
)
LEGACY = Dialect(
    Layout(schemas.LegacyPrintTlvHead),
    [codes.SCALAR, codes.ASSERT, codes.LEGACY_SIMT],
    {
        codes.TENSOR: LEGACY_TENSOR,
        codes.SHAPE: SHAPE,
        codes.META: LEGACY_META,
        codes.TIME_STAMP: Layout(schemas.LegacyTimeStampTlv),
    },
)

BY_CORE_TYPE = {"aic": SIMD, "aiv": SIMD, "simt": SIMT, "aicpu": AICPU}
