"""An exception dump, `exception_info.STREAM.TASK.TIME`: the arguments that a kernel died on, in an operator dump's
wrapper. It holds no verdict, so it is no fault.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from asc_dump.reader.buffer import Buffer
from asc_dump.reader.containers import legacy, wrapper
from asc_dump.reader.containers.legacy_blocks import has_block
from asc_dump.reader.containers.probe import Probe
from asc_dump.reader.containers.wrapper import Payload
from asc_dump.reader.decoding.tensors import shortfall
from asc_dump.reader.events import Event
from asc_dump.records import Tensor
from asc_dump.wire import elements
from asc_dump.wire.schemas import MAX_DIMS

# The wrapper numbers the types otherwise than a DumpTensor record does.
_TYPES = {
    1: "float32", 2: "float16", 3: "int8", 4: "uint8", 5: "int16", 6: "uint16", 7: "int32", 8: "int64", 9: "uint32",
    10: "uint64", 11: "bool", 12: "float64", 16: "complex64", 17: "complex128", 27: "bfloat16", 28: "int4",
    32: "complex32", 33: "hifloat8", 34: "float8_e5m2", 35: "float8_e4m3fn", 36: "float8_e8m0", 39: "float4_e2m1",
    40: "float4_e1m2",
}  # fmt: skip


def is_exception_dump(probe: Probe) -> bool:
    """Whether to read the tensors in a file that has the protobuf wrapper.

    A folder can hold thousands of ordinary operator dumps. So a file with no sign of an exception is read this way only
    if the user named it, and it has no debug output.
    """
    source = probe.source
    if not (contents := wrapper.contents(source)) or not any(payload.size for payload in contents.arguments):
        return False
    if contents.is_of_exception or os.path.basename(source.name).startswith("exception_info."):
        return True
    return not probe.in_folder and contents.fills(source) and not any(map(has_block, contents.spaces))


def read(probe: Probe) -> Iterator[Event]:
    source, file = probe.source, Buffer(probe.source.name, "exception")
    contents, is_in_file = wrapper.contents(source), False
    assert contents
    for place, payload in enumerate(contents.arguments):
        if payload.is_space and has_block(payload.span):
            yield from legacy.read_legacy(payload.span)
            is_in_file = False
        elif payload.size:
            yield from () if is_in_file else [file]
            is_in_file = True
            tensor = _tensor(payload, place)
            yield from (tensor, *shortfall(tensor))
    if not source.reaches(contents.size):
        yield file.problem("truncated", f"the exception dump should have {contents.size:,} bytes", source.size())
    elif surplus := source.size() - contents.size:
        message = f"the exception dump lists only {contents.size:,} of its bytes, so an argument may be missing"
        yield file.problem("corrupt", message, contents.size, size=surplus)


def _tensor(payload: Payload, place: int) -> Tensor:
    span, element = payload.span, elements.BY_NAME.get(_TYPES.get(payload.type_code, ""), elements.UNKNOWN)
    data = span.read(span.start, min(payload.size, span.source.size() - span.start))
    is_plausible = 0 < len(payload.shape) <= MAX_DIMS and max(payload.shape) < 1 << 32  # -1 stands for unknown
    return Tensor(
        source=span.source.name,
        offset=span.start,
        desc=place if payload.arg_index is None else payload.arg_index,
        dtype=element.name,
        position="GM",
        address=payload.address,
        shape=payload.shape if is_plausible else None,
        values=element.values(data),
        size=element.count(payload.size),
        inline_shape=is_plausible,
        data=data,
    )
