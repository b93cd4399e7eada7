"""The three views of a tensor: its values as the runtime prints them, a summary, and register rows."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.printf.format import parse_conversion
from asc_dump.records import Tensor
from asc_dump.render import tensor_values
from asc_dump.wire import elements

_ROW_BYTES = 32
_REGISTER_BYTES = 256
_GENERAL = parse_conversion(b"%g")


def _header(tensor: Tensor) -> bytes:
    """A tensor's first line. One with no block comes from CANN 8, which prints no prefix and no `0x`."""
    block = None if tensor.console and tensor.core is not None else tensor.block  # a DumpHead line gave it
    prefix = f"[{'AIC' if tensor.core_type == 'aic' else 'AIV'} Block {block[0]}] " if block else ""
    return (
        f"{prefix}DumpTensor: desc={tensor.desc}, addr={'0x' if prefix else ''}{tensor.address:x}, "
        f"data_type={tensor.dtype}, position={tensor.position}, dump_size={tensor.size}\n"
    ).encode()


def values_view(tensor: Tensor) -> Iterator[bytes]:
    if tensor.console is not None:
        yield tensor.console
        return
    yield _header(tensor)
    shape, count = tensor.shape if tensor.dtype != elements.UNKNOWN.name else None, len(tensor.values)
    if shape and math.prod(shape) not in (0, count):
        remark = "data is not enough" if math.prod(shape) > count else "dumpSize is greater than shapeSize"
        yield f"shape is {list(shape)}, dumpSize is {count}, {remark}.\n".encode()
    if shape and tensor_values.can_nest(shape, count):
        yield from tensor_values.nested(tensor.values, shape)
        yield b"\n"
    else:
        yield from tensor_values.flat(tensor.values)


def summary_view(tensor: Tensor) -> Iterator[bytes]:
    values = tensor.values
    values = values.astype(np.float32) if values.dtype == np.float16 else values  # numpy is slow with halves
    parts = [f"shape={list(tensor.shape or [len(values)])}"]
    with np.errstate(all="ignore"):
        is_finite = np.isfinite(values)
        finite, others = (values, values[:0]) if is_finite.all() else (values[is_finite], values[~is_finite])
        label = "|{}|" if values.dtype.kind == "c" else "{}"
        finite = np.abs(finite) if values.dtype.kind == "c" else finite
        if len(finite):
            form = "{:.6g}" if finite.dtype.kind == "f" else "{:d}"
            parts += [
                f"{label.format('min')}={form.format(finite.min().item())}",
                f"{label.format('max')}={form.format(finite.max().item())}",
                f"{label.format('mean')}={finite.mean(dtype=np.float64):.6g}",
            ]
        zeros = len(values) - np.count_nonzero(values != 0)
        parts += [f"zeros={zeros}", f"nan={np.isnan(others).sum()}", f"inf={np.isinf(others).sum()}"]
    remark = "  <- all zeros" if zeros == len(values) > 0 else ""
    yield _header(tensor) + f"  {', '.join(parts)}{remark}\n".encode()


def register_view(tensor: Tensor) -> Iterator[bytes]:
    yield _header(tensor)
    element, values = elements.BY_NAME[tensor.dtype], tensor.values
    registers = len(values) / element.count(_REGISTER_BYTES)
    yield from _register_rows(
        values, element, is_pair=registers == 2 or (tensor.position == "REG" and 1 < registers < 2)
    )


def printed_register(data: bytes, element: elements.ElementType) -> bytes:
    """A register as `RegTensor::Print` shows it. Unlike a dump, that gives int4 no sign, and counts it in bytes."""
    values = element.values(data)
    if element.name == "int4":
        values, element = (values & 0xF).reshape(-1, 2), elements.BY_NAME["uint8"]
    return b"".join(_register_rows(values, element, is_pair=len(data) > _REGISTER_BYTES))


def _register_rows(values: NDArray[Any], element: elements.ElementType, *, is_pair: bool) -> Iterator[bytes]:
    per_row, per_register = element.count(_ROW_BYTES), element.count(_REGISTER_BYTES)
    for number, register in enumerate([values[:per_register], values[per_register:]] if is_pair else [values]):
        if is_pair:
            yield b"reg[%d]:\n" % number
        for offset in range(0, len(register), per_row):
            row = register[offset : offset + per_row]
            numbers = (row.view(row.real.dtype) if row.dtype.kind == "c" else row).ravel().tolist()
            words = (_GENERAL.render(value) if isinstance(value, float) else b"%d" % value for value in numbers)
            yield b"%04d : %s \n" % (offset, b" ".join(words))
    yield b"\n"


VIEWS: dict[str, Callable[[Tensor], Iterator[bytes]]] = {
    "values": values_view,
    "summary": summary_view,
    "register": register_view,
}
