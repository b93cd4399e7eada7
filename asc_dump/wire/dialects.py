"""The table of record kinds: which records each kind of writer leaves, and in which layout."""

from __future__ import annotations

from asc_dump.wire import codes, schemas
from asc_dump.wire.kinds.kind import Kind, Skip
from asc_dump.wire.kinds.message import MessageKind, MessageLayout, Wait
from asc_dump.wire.kinds.tensor import LegacyTensorKind, PieceKind, ShapeKind, TensorKind
from asc_dump.wire.kinds.timestamp import TimestampKind
from asc_dump.wire.layout import WORD as WORD
from asc_dump.wire.layout import Layout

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
NEXT_PIECE = Layout(schemas.SuperTensorBodyTlv)

LEGACY_HEADER = Layout(schemas.LegacyBlockInfo)
LEGACY_META = Layout(schemas.LegacyMetaTlv)
LEGACY_THREAD_META = Layout(schemas.LegacyThreadMetaTlv)

read_head = HEAD.only("type", "length").unpack_from


class Dialect:
    """The kinds of record of one kind of writer. All its messages have one layout."""

    def __init__(self, *kinds: Kind) -> None:
        messages = [kind for kind in kinds if isinstance(kind, MessageKind)]
        self.kinds = {kind.code: kind for kind in kinds}
        self.layouts = {kind.code: kind.layout for kind in kinds}
        self.message = messages[0].layout
        self.message_types = frozenset(kind.code for kind in messages)
        self.is_finished_text = messages[0].is_finished_text


_simt = MessageLayout(schemas.PrintTlvInfoHead)
_scalar = MessageLayout(schemas.ScalarTlvInfoHead)
_legacy = MessageLayout(schemas.LegacyPrintTlvHead)

SIMT = Dialect(
    MessageKind(codes.SIMT_PRINTF, _simt),
    MessageKind(codes.SIMT_ASSERT, _simt),
    Wait(codes.WAIT, _simt),
)
AICPU = Dialect(
    MessageKind(codes.AICPU, _scalar, is_finished_text=True),
    Wait(codes.WAIT, _scalar),
)
SIMD = Dialect(
    MessageKind(codes.SCALAR, _scalar),
    MessageKind(codes.ASSERT, _scalar),
    TensorKind(codes.TENSOR, TENSOR),
    ShapeKind(codes.SHAPE, SHAPE),
    TimestampKind(codes.TIME_STAMP, TIME_STAMP),
    Skip(codes.SKIP, HEAD),
    *(PieceKind(code, NEXT_PIECE, (FIRST_PIECE, Layout(schemas.PackedSuperTensorTlv))) for code in codes.PIECES),
)
LEGACY = Dialect(
    MessageKind(codes.SCALAR, _legacy),
    MessageKind(codes.ASSERT, _legacy),
    MessageKind(codes.LEGACY_SIMT, _legacy),
    LegacyTensorKind(codes.TENSOR, Layout(schemas.LegacyTensorTlv)),
    ShapeKind(codes.SHAPE, SHAPE),
    TimestampKind(codes.TIME_STAMP, Layout(schemas.LegacyTimeStampTlv)),
    Kind(codes.META, LEGACY_META),
)

BY_CORE_TYPE = {"aic": SIMD, "aiv": SIMD, "simt": SIMT, "aicpu": AICPU}
