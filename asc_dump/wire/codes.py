"""The numbers in records and headers, and the vendor's names for them."""

from asc_dump.wire.schemas import DumpType

SCALAR = int(DumpType.DUMP_SCALAR)
TENSOR = int(DumpType.DUMP_TENSOR)
SHAPE = int(DumpType.DUMP_SHAPE)
ASSERT = int(DumpType.DUMP_ASSERT)
META = int(DumpType.DUMP_META)
TIME_STAMP = int(DumpType.DUMP_TIME_STAMP)
LEGACY_SIMT = int(DumpType.DUMP_SIMT)
SKIP = int(DumpType.DUMP_SKIP)
AICPU = int(DumpType.DUMP_AICPU)
SUPER_TENSOR = int(DumpType.DUMP_SUPER_TENSOR)
SUPER_TENSOR_BODY = int(DumpType.DUMP_SUPER_TENSOR_BODY)
SIMT_ASSERT = int(DumpType.DUMP_SIMT_ASSERT)
SIMT_PRINTF = int(DumpType.DUMP_SIMT_PRINTF)
WAIT = int(DumpType.DUMP_WAIT)

ASSERTS = frozenset({ASSERT, SIMT_ASSERT})
MAY_BE_ASSERTS = ASSERTS | {SCALAR}  # CANN 9.0.0 writes its asserts as SCALAR records
# The vendor's sources number a split tensor's head and body both 11 and 12, and 12 and 13.
PIECES = frozenset({AICPU, SUPER_TENSOR, SUPER_TENSOR_BODY})

CORE_TYPES = ("aic", "aiv", "simt", "aicpu")  # by the header's flag
POSITIONS = ("GM", "UB", "L1", "L0A", "L0B", "L0C", "BIAS", "FIXBUF", "REG")

# The ringBufAddr of simulated rings. No device maps this address, and the simulated host saves no byte twice.
SIMULATED_ADDRESS = 0xA5CD_0000_0000_0050

_STAMP_FAMILIES = {
    0x000: "WRAP_FIRST WRAP_MC2_CTX WRAP_WK_SPACE WRAP_INIT_DUMP WRAP_FFTS_ADDR WRAP_CLEAR_WK_SPAC",
    0x030: "TPIPE BUFFER MTE2_DATACOPY",
    0x060: "MATMUL_SERVER MATMUL_SERVER_INIT MATMUL_SERVER_OBJ MATMUL_MATRIX_KFC MATMUL_CLIENT_KFC MATMUL_WAIT_EVE "
    "MATMUL_OBJ",
    0x090: "TILING_DATA TILING_DATA_STRUCT TILING_DATA_MEMBER",
    0x1000: "MC2_START",
    0x1FFF: "MC2_END",
    0xFFFF: "MAX",
}
STAMP_NAMES = {
    desc: f"TIME_STAMP_{name}"
    for base, names in _STAMP_FAMILIES.items()
    for desc, name in enumerate(names.split(), base)
}


def position_name(code: int) -> str:
    return POSITIONS[code] if code < len(POSITIONS) else str(code)
