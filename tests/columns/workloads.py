"""Random dumps that are hard on columns."""

import struct

from tests import dumps

EDGES = [0, 1, 9, 10, 9999, 10_000, 2**31, 2**32 - 1, 2**32, 10**19, 2**63 - 1, 2**63, 2**64 - 1, 2**64 - 2**31]
FLOATS = [0.0, -0.0, 0.5, 1.5, 0.125, 2.5e-7, 0.0078125, 0.9999995, 999999.96, 1e12, 9.9e17, 3e38, 1e-45, 1.005]
FLOATS += [float("inf"), float("-inf"), float("nan"), -float("nan")]


def awkward_slots(rng):
    slots = [*EDGES, *(rng.getrandbits(rng.randrange(1, 65)) for _ in range(40))]
    for value in [*FLOATS, *(rng.randrange(-(10**6), 10**6) / 2 ** rng.randrange(24) for _ in range(40))]:
        slots += struct.unpack("<QQ", struct.pack("<f4xd", value, value))
    return [*slots, 0x7F80_0001]


PIECES = [
    b"%d",
    b"%u",
    b"%x",
    b"%f",
    b"%s",
    b"%5d",
    b"%-9s",
    b"%.2s",
    b"%08.3f",
    b"%c",
    b"%p",
    b"%g",
    b"%hhd",
    b"%#llX",
]
LITERALS = [b"", b" ", b"\n", b"%%", "误差".encode(), b'\xff\x1b"\\', b'\t\x7f"\\', b"\xe8", b"a long literal " * 6]
RARE = [b"%q", b"%*d", b"%200d", b"%", b"x" * 600]
PREFIX = b"[AIV Block %u/%u] "
LOOK_ALIKES = [96 << 32 | dumps.PRINTF, 32 << 32 | 1, 8]


def random_messages(rng, make):
    forms = []
    for _ in range(rng.randrange(1, 25)):
        pieces = rng.choices(PIECES, k=rng.randrange(5))
        text = b"".join(rng.choice(LITERALS) + piece for piece in pieces) + rng.choice(LITERALS)
        forms.append((text + (rng.choice(RARE) if rng.random() < 0.1 else b""), pieces))
    slots = awkward_slots(rng) + LOOK_ALIKES * 10
    made = []
    for _ in range(400):
        if made and rng.random() < 0.3:  # the same message from another writer
            yield make(rng, *rng.choice(made))
            continue
        form, pieces = rng.choice(forms)
        texts = [b"", b"load", b"\xfe%d", b"s" * 33, b"t" * 511, b"u" * 512]
        args = [rng.choice(texts if piece.endswith(b"s") and rng.random() < 0.98 else slots) for piece in pieces]
        made.append((form, args[: -1 if rng.random() < 0.01 else None]))
        yield make(rng, *made[-1])


def simt_record(rng, form, args):
    origin = {"block": rng.randrange(3), "thread": (rng.randrange(2200), rng.random() < 0.1, 0)}
    if rng.random() < 0.1:
        return dumps.simt_assert(line=rng.randrange(3), **origin)
    message = dumps.simt(form, *args, pad=8 * rng.randrange(3), **origin)
    return dumps.waiting(message) if rng.random() < 0.01 else message


def vector_record(rng, form, args):
    if rng.random() < 0.01:
        return rng.choice([dumps.stamp(7, 9), dumps.shape(2), dumps.tensor(dumps.scalar("inside\n"), dtype=4)])
    block = rng.randrange(3)
    if rng.random() < 0.1:
        place = b"k.asc", rng.randrange(2), b"", b"x > 0"
        return dumps.scalar(PREFIX + dumps.ASSERT_FORMAT, block, 3, *place, block=block, kind=rng.choice([1, 4]))
    if rng.random() < 0.3:
        form, args = PREFIX + form, [block, 3, *args]
    return dumps.scalar(form, *args, block=block)


def build(rng, container):
    if container == "legacy":
        records = random_messages(rng, lambda _, form, args: dumps.legacy_print(form, *args))
        return dumps.legacy_block(3, *records, size=2**20)
    if container == "aicpu":
        records = random_messages(rng, lambda _, form, args: dumps.scalar(form, kind=11, gap=0))
        return dumps.stream(*records, flag=dumps.AICPU)
    if container == "vector":
        return dumps.vector_stream(*random_messages(rng, vector_record))
    records = list(random_messages(rng, simt_record))
    if container == "stream":
        return dumps.stream(*records)
    return dumps.image(*records, ring=len(b"".join(records)) + rng.randrange(99), read=rng.getrandbits(34))
