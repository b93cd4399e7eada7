"""Dumps built with `struct` from the documented offsets. Nothing here uses the project's schemas."""

import struct

PRINTF, SIMT_ASSERT, WAIT = 0xF0F00F0F, 0xF0E00F0E, 0xF0A55A0F
ASSERT_FORMAT = b"[ASSERT] %s:%u: %s: Assertion `%s' failed.\n"
AIC, AIV, SIMT, AICPU = range(4)


def record(kind, body):
    body += bytes(-len(body) % 8)
    return struct.pack("<II", kind, len(body)) + body


def payload(form, args, gap=0):
    form = form.encode() if isinstance(form, str) else form
    slots, text = b"", form + b"\0" + b"\xee" * gap
    for number, arg in enumerate(args):
        if isinstance(arg, bytes):
            slots += struct.pack("<Q", 8 * (len(args) - number) + len(text))
            text += arg + b"\0"
        else:
            slots += struct.pack("<f4x", arg) if isinstance(arg, float) else struct.pack("<Q", arg % 2**64)
    return struct.pack("<Q", 8 * (len(args) + 1)) + slots + text


def triple(index):
    return index if isinstance(index, tuple) else (index, 0, 0)


def simt(form, *args, block=0, thread=0, kind=PRINTF, pad=0):
    return record(kind, struct.pack("<6I16x", *triple(block), *triple(thread)) + payload(form, args) + bytes(pad))


def simt_assert(condition=b"x > 0", file=b"k.asc", line=7, **origin):
    return simt(ASSERT_FORMAT, file, line, b"void k()", condition, kind=SIMT_ASSERT, **origin)


def numbered(count, start=0):
    return [simt("line %d\n", n, block=n // 1024, thread=n % 1024) for n in range(start, start + count)]


def lines(count, start=0):
    return [f"line {n}\n" for n in range(start, start + count)]


def waiting(message):
    """The record as it is while its thread has written only the head."""
    return struct.pack("<I", WAIT) + message[4:56] + bytes(len(message) - 56)


def scalar(form, *args, block=0, kind=1, gap=8):
    return record(kind, struct.pack("<I4x", block) + payload(form, args, gap))


def _tensor_fields(dtype, desc, block, shape, position):
    dims = [*shape, *[0xBAD] * (8 - len(shape))]
    return struct.pack("<4I2HI8I4x", 0x40, dtype, desc, 0, position, block, len(shape), *dims)


def _padded(data):
    return data + b"\xee" * (-len(data) % 32)


_DTYPES = {"float32": 0, "float16": 1, "int8": 2, "int32": 3, "uint8": 4, "int64": 9, "uint64": 10, "float64": 11}


def tensor(data, desc=0, *, dtype=None, block=0, shape=(), position=1):
    if not isinstance(data, bytes):
        data, dtype = data.tobytes(), _DTYPES[data.dtype.name] if dtype is None else dtype
    return record(2, _tensor_fields(dtype, desc, block, shape, position) + struct.pack("<I", len(data)) + _padded(data))


def split_tensor(data, step, codes, *, packed=False):
    sizes = struct.pack("<QQI" if packed else "<4xQQI4x", len(data), 0, step)
    pieces = [record(codes[0], _tensor_fields(3, 9, 0, (), 0) + sizes + _padded(data[:step]))]
    for offset in range(step, len(data), step):
        part = data[offset : offset + step]
        pieces.append(record(codes[1], struct.pack("<8xQQI4x", len(data), offset, len(part)) + _padded(part)))
    return pieces


def shape(*dims):
    return record(3, struct.pack("<10I", len(dims), *dims, *[0] * (9 - len(dims))))


def stamp(desc, cycle, block=0):
    return record(6, struct.pack("<IHH3Q8x", desc, block, 0, cycle, 0x2000, 100))


def header(ring, flag, core=0, cores=None):
    cores = (0 if flag == SIMT else core + 1) if cores is None else cores
    return struct.pack("<4I2HIQ24x", ring + 104, core, cores, ring, 0xAE86, flag, 0, 0x12C0_0000_0050)


def stream(*records, ring=2**21, flag=SIMT, **options):
    return header(ring, flag, **options) + b"".join(records)


def vector_stream(*records, **options):
    return stream(*records, flag=AIV, **options)


def image(*records, ring=None, read=0, write=None, flag=SIMT, **options):
    """The records lie from `read` on, wrapped at the ring's end."""
    data = b"".join(records)
    ring = ring or len(data) + 64
    memory = data.ljust(ring, b"\0")
    cut = ring - read % ring
    write = read + len(data) if write is None else write
    return b"".join(
        [
            header(ring, flag, **options),
            struct.pack("<IIQQ", 9, 16, read, 0),
            memory[cut:] + memory[:cut],
            struct.pack("<IIQQ", 8, 16, write, len(records)),
        ]
    )


def legacy_print(form, *args, kind=1):
    return record(kind, payload(form, args))


def legacy_tensor(values, desc=0):
    fields = struct.pack("<6I", 0x40, _DTYPES[values.dtype.name], desc, 0, 1, values.size)
    return record(2, fields + _padded(values.tobytes()))


def legacy_block(core, *records, size=1024, core_type=2, rsv=0, meta=None, cores=1):
    data = record(5, meta or struct.pack("<HBB4x", 1, core_type, 0)) + b"".join(records)
    return (struct.pack("<6IQ", size, core, cores, size - 32 - len(data), 0x5AA5BCCD, rsv, 0) + data).ljust(
        size, b"\xee"
    )


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def operator_dump(workspace):
    """One input, one output and two spaces, declared in another order than they are stored."""

    def part(field, size_field, size):
        body = _varint(1 << 3) + _varint(1) + _varint(size_field << 3) + _varint(size)
        return _varint(field << 3 | 2) + _varint(len(body)) + body

    head = b"\x0a\x032.0" + part(3, 6, 301) + part(4, 5, 13) + part(8, 3, 40) + part(8, 3, len(workspace))
    return struct.pack("<Q", len(head)) + head + b"i" * 13 + b"o" * 301 + bytes(40) + workspace


def workspace(used, *, blocks=75, cores=1, size=1024, idle=b"\xcd", base=0x12C0_0000_0000):
    """A whole legacy workspace, with the device addresses that the writer leaves. `used` has each core's records."""
    data = bytearray(idle * (blocks * size))
    for core, records in used.items():
        data[core * size : (core + 1) * size] = legacy_block(core, *records, size=size, cores=cores)
        struct.pack_into("<Q", data, core * size + 24, base + core * size + 48 + sum(map(len, records)))
    return bytes(data)
