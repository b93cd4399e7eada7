"""Every binary layout, declared once, with the vendor's field names. All else is derived from these."""

from construct import Default, Enum, Int8ul, Int16ul, Int32ul, Int64ul, Padding, Struct

RING_MAGIC = 0xAE86
LEGACY_MAGIC = 0x5AA5BCCD
MAX_DIMS = 8

DumpType = Enum(
    Int32ul,
    DUMP_DEFAULT=0,
    DUMP_SCALAR=1,
    DUMP_TENSOR=2,
    DUMP_SHAPE=3,
    DUMP_ASSERT=4,
    DUMP_META=5,
    DUMP_TIME_STAMP=6,
    DUMP_SIMT=7,
    DUMP_BUFI=8,
    DUMP_BUFO=9,
    DUMP_SKIP=10,
    DUMP_AICPU=11,  # in a vector or cube ring, 11 to 13 are the pieces of a split tensor
    DUMP_SUPER_TENSOR=12,
    DUMP_SUPER_TENSOR_BODY=13,
    DUMP_SIMT_ASSERT=0xF0E00F0E,
    DUMP_SIMT_PRINTF=0xF0F00F0F,
    DUMP_WAIT=0xF0A55A0F,
)

# A ring block is BlockRingBufInfo, RingBufReadInfo, ringBufLen bytes of records, RingBufWriteInfo.

BlockRingBufInfo = Struct(
    "length" / Int32ul,
    "coreId" / Int32ul,
    "blockNum" / Int32ul,
    "ringBufLen" / Int32ul,
    "magic" / Default(Int16ul, RING_MAGIC),
    "flag" / Int16ul,
    "rsv" / Int32ul,
    "ringBufAddr" / Int64ul,
    "resvMem" / Int32ul[6],
)

RingBufReadInfo = Struct(
    "type" / Default(DumpType, DumpType.DUMP_BUFO),
    "length" / Default(Int32ul, 16),
    "bufOffset" / Int64ul,
    "resv" / Int64ul,
)

RingBufWriteInfo = Struct(
    "type" / Default(DumpType, DumpType.DUMP_BUFI),
    "length" / Default(Int32ul, 16),
    "bufOffset" / Int64ul,
    "packIdx" / Int64ul,
)

# Every record opens with this head. `length` counts the bytes after it, padding included.

TlvHead = Struct("type" / DumpType, "length" / Int32ul)

# A message head is followed by 8-byte argument slots, the format, and the string arguments. fmtOffset counts from
# its own position, as the slot of a string argument does.

PrintTlvInfoHead = Struct(
    *TlvHead.subcons,
    "blockIdx" / Int32ul[3],
    "threadIdx" / Int32ul[3],
    "resv" / Int32ul[4],
    "fmtOffset" / Int64ul,
)

ScalarTlvInfoHead = Struct(*TlvHead.subcons, "blockIdx" / Int32ul, "resv" / Int32ul, "fmtOffset" / Int64ul)

_tensor = (
    *TlvHead.subcons,
    "tensorAddr" / Int32ul,
    "dataType" / Int32ul,
    "desc" / Int32ul,
    "bufferId" / Int32ul,
)
_ring_tensor = (
    *_tensor,
    "position" / Int16ul,
    "blockIdx" / Int16ul,
    "dim" / Int32ul,
    "shape" / Int32ul[MAX_DIMS],
    "resv" / Int32ul,
)
_piece = ("tensorLength" / Int64ul, "tensorOffset" / Int64ul, "dumpSize" / Int32ul)

TensorTlv = Struct(*_ring_tensor, "dumpSize" / Int32ul)  # dumpSize counts bytes
SuperTensorTlv = Struct(*_ring_tensor, Padding(4), *_piece, Padding(4))
PackedSuperTensorTlv = Struct(*_ring_tensor, *_piece)
SuperTensorBodyTlv = Struct(*TlvHead.subcons, "resv" / Int64ul, *_piece, Padding(4))

ShapeTlv = Struct(*TlvHead.subcons, "dim" / Int32ul, "shape" / Int32ul[MAX_DIMS], "resv" / Int32ul)

TimeStampTlv = Struct(
    *TlvHead.subcons,
    "descId" / Int32ul,
    "blockIdx" / Int16ul,
    "resv" / Int16ul,
    "cycle" / Int64ul,
    "pc" / Int64ul,
    "entry" / Int64ul,
    "resvMem" / Int64ul,
)

# The legacy workspace: equal blocks, each a header, a META record and then records with no wrap.

LegacyBlockInfo = Struct(
    "len" / Int32ul,
    "core" / Int32ul,
    "blockNum" / Int32ul,
    "remainLen" / Int32ul,
    "magic" / Default(Int32ul, LEGACY_MAGIC),
    "rsv" / Int32ul,
    "dumpAddr" / Int64ul,
)

LegacyMetaTlv = Struct(
    *TlvHead.subcons,
    "blockDim" / Int16ul,
    "coreType" / Int8ul,
    "mixFlag" / Int8ul,
    "resv" / Int32ul,
)

LegacyThreadMetaTlv = Struct(*TlvHead.subcons, "threadId" / Int32ul, "resv" / Int32ul)
LegacyPrintTlvHead = Struct(*TlvHead.subcons, "fmtOffset" / Int64ul)
LegacyTensorTlv = Struct(*_tensor, "position" / Int32ul, "dumpSize" / Int32ul)  # dumpSize counts elements
LegacyTimeStampTlv = Struct(*TlvHead.subcons, "descId" / Int32ul, Padding(4), "cycle" / Int64ul, "pc" / Int64ul)

# An operator dump is this head, a protobuf DumpData of that size, and the payloads that it lists.

OperatorDumpHead = Struct("size" / Int64ul)
