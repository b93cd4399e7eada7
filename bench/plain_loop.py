"""The yardstick: a loop over the records that trusts every byte, and knows only the benchmark's workloads."""

import re
import sys
from functools import cache
from pathlib import Path
from struct import Struct

SLOTS = {b"d": "q", b"u": "Q", b"x": "Q", b"s": "Q", b"f": "f4x"}
TENSOR = b"[AIV Block 0] DumpTensor: desc=%d, addr=0x0, data_type=float%d, position=UB, dump_size=4096\n"
ROWS = b"[[" + b"],\n[".join([b"%f," * 63 + b"%f"] * 64) + b"]]\n"


@cache
def plan(form):
    letters = re.findall(rb"%(.)", form)
    return Struct("<" + "".join(map(SLOTS.get, letters))).unpack_from, [
        n for n, letter in enumerate(letters) if letter == b"s"
    ]


def texts(dump):
    head, tags = Struct("<II40xQ").unpack_from, Struct("<12xII").unpack_from
    elements = Struct("<72x4096f").unpack_from, Struct("<72x4096e").unpack_from
    position, end = 56, len(dump)
    while position < end:
        code, length, format_offset = head(dump, position)
        if code == 2:
            is_half, desc = tags(dump, position)
            yield TENSOR % (desc, 32 >> is_half) + ROWS % elements[is_half](dump, position)
        else:
            first = position + 48 + format_offset
            last = dump.index(0, first)
            form = dump[first:last]
            unpack, strings = plan(form)
            values = unpack(dump, position + 56)
            if strings:
                values = list(values)
                for n in strings:
                    first, last = last + 1, dump.index(0, last + 1)
                    values[n] = dump[first:last]
                values = tuple(values)
            yield form % values
        position += length + 8


sys.stdout.buffer.write(b"".join(texts(Path(sys.argv[1]).read_bytes())))
