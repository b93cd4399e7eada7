"""Seeded dumps to time."""

import random

import numpy as np

from asc_dump.printf.asserts import SIMT_FORMAT
from asc_dump.wire import codes, encode
from asc_dump.wire.dialects import READ_INFO, RING_HEADER, RING_OVERHEAD, WRITE_INFO

LARGEST_BLOCK = 64 << 20


def _message(number, form, *args, code=codes.SIMT_PRINTF):
    def slot(value):
        if isinstance(value, float):
            return int(np.float32(value).view(np.uint32))
        return value if isinstance(value, bytes) else value % 2**64

    block, thread = divmod(number, 1024)
    return encode.simt_message(code, (block, 0, 0), (thread, 0, 0), form, [slot(arg) for arg in args])


def printf(rng, number):
    """A few formats, interleaved."""
    choice = rng.randrange(10)
    if choice < 5:
        return _message(
            number, b"row %u col %u: acc=%f gain=%f\n", *divmod(number, 1024), rng.gauss(0, 9), rng.random()
        )
    if choice < 8:
        return _message(number, b"lane %d read %d bits %x\n", number, rng.randint(-9, 999_999), rng.getrandbits(32))
    return _message(number, b"phase %s, pass %d\n", rng.choice([b"gather", b"reduce", b"scatter"]), number % 9)


def formats(rng, number):
    """Thousands of formats."""
    return _message(number, b"probe %04d: i=%%d t=%%f\n" % rng.randrange(5000), number, rng.random())


def asserts(rng, number):
    """Every thread fails one of three asserts."""
    place = b"scatter.asc", rng.choice([18, 40, 77]), b"void scatter(half *, uint32_t *)", b"target[i] < length"
    return _message(number, SIMT_FORMAT, *place, code=codes.SIMT_ASSERT)


def tensors(rng, number):
    """64 x 64 tensors, float32 and float16 in turn."""
    values = np.random.default_rng(rng.getrandbits(32)).normal(0, 5, 4096).astype("f2" if number % 2 else "f4")
    (record,) = encode.tensor(
        values.tobytes(), (64, 64), LARGEST_BLOCK, dataType=number % 2, desc=number % 4, position=1
    )
    return record


def gaps(rng, number):
    """As printf, with a thread that never finishes every 100,000 messages."""
    record = printf(rng, number)
    return record if number % 100_000 != 50_000 else codes.WAIT.to_bytes(4, "little") + record[4:]


def write(path, make, count, *, image=False, repeats=1):
    rng = random.Random(7)
    data = b"".join(make(rng, number) for number in range(count))
    ring = len(data) + 8 if image else LARGEST_BLOCK - RING_OVERHEAD
    is_simt = make is not tensors
    with open(path, "wb") as file:
        file.write(
            RING_HEADER.build(length=ring + RING_OVERHEAD, blockNum=not is_simt, ringBufLen=ring, flag=1 + is_simt)
        )
        if image:
            file.writelines([READ_INFO.build(), data, bytes(8), WRITE_INFO.build(bufOffset=len(data), packIdx=count)])
        else:
            file.writelines([data] * repeats)
    return str(path)
