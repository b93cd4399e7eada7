"""The files that the vendor's show_kernel_debug_data writes."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Cells
from asc_dump.limits import MIB
from asc_dump.reader.buffer import Buffer
from asc_dump.records import Message, Record, Tensor, Timestamp
from asc_dump.render import tensor_values
from asc_dump.render.export.placed import File, Placed

_ROOT = "dump_data"
_PER_LINE = 8
_HELD = 8 * MIB
_CSV_HEADER = "打点标识,Cycle,Cycle间隔,PC指针\r\n".encode("utf-8-sig")
_UNNAMED_THERE = {0x032, 0x1000, 0x1FFF, 0xFFFF}  # ids that the tool writes as numbers


class _GrowingFiles:
    """Files that get a little at a time. Their text is gathered, so that each is opened seldom."""

    def __init__(self) -> None:
        self._texts: dict[str, bytearray] = defaultdict(bytearray)
        self._size = 0

    def append(self, name: str, text: bytes) -> list[File]:
        self._texts[name] += text
        self._size += len(text)
        return self.flush() if self._size > _HELD else []

    def flush(self) -> list[File]:
        texts, self._texts, self._size = self._texts, defaultdict(bytearray), 0
        return [(name, [bytes(text)]) for name, text in texts.items()]


def vendor_files(run: Iterable[Placed]) -> Iterator[File]:
    loops: Counter[str] = Counter()
    dtypes: dict[int, str] = {}
    last_cycles: dict[int, int] = {}
    growing = _GrowingFiles()
    for buffer, record in run:
        if record is None:
            if buffer.core is not None and buffer.container != "image":
                yield f"{_ROOT}/{buffer.core}", None
            continue
        core = _core(record)
        prefix = f"{_ROOT}/{core}/asc_kernel_data_{record.core_type or 'aiv'}_{core}"
        if isinstance(record, Tensor):
            stem = _tensor_stem(buffer, record, prefix)
            dtypes[record.desc] = record.dtype
            if record.data is not None:
                yield f"{stem}_loop_{loops[stem]}.bin", [record.data]
            yield f"{stem}_loop_{loops[stem]}.txt", _text(record)
            loops[stem] += 1
        elif isinstance(record, Timestamp):
            table = f"{_ROOT}/{core}/time_stamp_core_{core}.csv"
            if core not in last_cycles:
                yield from growing.append(table, _CSV_HEADER)
            yield from growing.append(table, _csv_row(record, last_cycles.get(core, 0)))
            last_cycles[core] = record.cycle
        elif isinstance(record, Message) and record.thread:
            yield from growing.append(f"{prefix}_thread_{'_'.join(map(str, record.thread))}.txt", record.data)
    yield from growing.flush()
    if dtypes:
        yield f"{_ROOT}/index_dtype.json", [json.dumps(dtypes, indent=4).encode()]


def _core(record: Record) -> int:
    """The core whose folder a record goes in. A current log names no core, so its block stands in."""
    return record.core if record.core is not None else record.block[0] if record.block else 0


def _tensor_stem(buffer: Buffer, tensor: Tensor, prefix: str) -> str:
    if buffer.container == "legacy":
        return f"{_ROOT}/{tensor.core}/index_{tensor.desc}/core_{tensor.core}_index_{tensor.desc}"
    return f"{prefix}_index_{tensor.desc}"


def _text(tensor: Tensor) -> Iterable[bytes]:
    def words(values: NDArray[Any]) -> list[bytes]:
        texts = [str(value).encode() for value in (values.view(np.uint8) if values.dtype == bool else values).tolist()]
        return [b"0" if text == b"0.0" else text for text in texts] if tensor.dtype == "bfloat16" else texts

    # The tool takes a shape from a SHAPE record only.
    if tensor.shape and not tensor.inline_shape and tensor_values.can_nest(tensor.shape, len(tensor.values)):
        return tensor_values.nested(tensor.values, tensor.shape, lambda values: Cells.of(words(values)))
    return (word + (b"," if number % _PER_LINE else b",\n") for number, word in enumerate(words(tensor.values), 1))


def _csv_row(stamp: Timestamp, cycle_before: int) -> bytes:
    label = stamp.name if stamp.name and stamp.desc not in _UNNAMED_THERE else stamp.desc
    return f"{label},{stamp.cycle},{stamp.cycle - cycle_before},{stamp.pc}\r\n".encode()
