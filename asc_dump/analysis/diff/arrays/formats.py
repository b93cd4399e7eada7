"""The file formats of arrays. Each reader raises `ValueError` with the cause."""

from __future__ import annotations

import ast
import json
import math
import pickle
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Array, CellKind, from_bytes, from_numpy, from_torch
from asc_dump.analysis.diff.arrays.memory import Memory
from asc_dump.limits import KIB, MIB
from asc_dump.wire.elements import BY_NAME

Member = TypeVar("Member")

NPY_MAGIC = b"\x93NUMPY"
_MAX_NPY_HEADER = 10 * KIB  # numpy's own limit
_MAX_SAFETENSORS_HEADER = 100 * MIB  # the format's own limit
# The second form is a file with no array, whose header is padded to 8 bytes.
_SAFETENSORS_START = re.compile(rb'(?s)\{\s*"(?:__metadata__|.*?"(?:dtype|shape|data_offsets))"\s*:|\{\} {6}\Z')
_PICKLE_SEARCHED = 16 * MIB  # torch saves the pickle first, and uncompressed
_KEYS_SHOWN = 12
# np.save writes these for two of ml_dtypes' types, and np.load refuses them.
_NPY_ODD_TYPES = {"<f1": "float8_e5m2", "|f1": "float8_e5m2", "<c4": "complex32"}
_SAFETENSORS_TYPES = {
    **{f"{kind[0].upper()}{bits}": f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
    **{f"F{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "BOOL": "bool",
    "BF16": "bfloat16",
    "C64": "complex64",
    "F8_E5M2": "float8_e5m2",
    "F8_E4M3": "float8_e4m3fn",
    "F8_E8M0": "float8_e8m0",
    "F4": "float4_e2m1",
}


class File(NamedTuple):
    name: str  # as the user wrote it, with the key
    path: str
    key: str | None
    memory: Memory


def _chosen(members: Mapping[str, Member], file: File) -> Member:
    if file.key is not None and file.key in members:
        return members[file.key]
    if not members:
        raise ValueError("it holds no array")
    if file.key is None and len(members) == 1:
        return next(iter(members.values()))
    keys = ", ".join([*list(members)[:_KEYS_SHOWN], *["..."] * (len(members) > _KEYS_SHOWN)])
    if file.key is None:
        raise ValueError(f"it holds {wording.count(len(members), 'array')} ({keys}); name one as {file.path}:KEY")
    raise ValueError(f"there is no array {file.key!r}; the file has {keys}")


def _shape(lengths: Any) -> tuple[int, ...]:
    if not isinstance(lengths, tuple | list) or not all(type(length) is int and length >= 0 for length in lengths):
        raise ValueError("its header has no valid shape")
    return tuple(lengths)


def _bytes_at(memory: Memory, start: int, size: int) -> NDArray[np.uint8]:
    if start + size > len(memory.data):
        raise ValueError(
            f"it is cut short: its header promises {start + size:,} bytes, and it has {len(memory.data):,}"
        )
    return np.frombuffer(memory.data, np.uint8, size, start)


def read_npy(file: File) -> Array:
    data = file.memory.data
    if file.key is not None:
        raise ValueError("a .npy file holds one array, so it takes no key")
    start = 10 if data[6:7] == b"\1" else 12
    length = int.from_bytes(data[8:start], "little")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about Python's syntax, or numpy's old names for types
            header = ast.literal_eval(data[start : start + min(length, _MAX_NPY_HEADER)].decode())
            shape, order = _shape(header["shape"]), "F" if header["fortran_order"] else "C"
            odd = BY_NAME.get(_NPY_ODD_TYPES.get(str(header["descr"]), ""))
            dtype = np.dtype(f"<u{odd.bits // 8}" if odd else header["descr"])
    except (ValueError, SyntaxError, TypeError, KeyError, RecursionError, MemoryError) as error:
        raise ValueError("its .npy header is damaged") from error
    if dtype.hasobject:
        raise ValueError("it holds pickled Python objects, which are never loaded; save an array of numbers")
    cells = _bytes_at(file.memory, start + length, math.prod(shape) * dtype.itemsize).view(dtype)
    array = from_numpy(file.name, cells.reshape(shape[::-1]).T if order == "F" else cells.reshape(shape), file.memory)
    return array._replace(holds=CellKind.CODES, element=odd) if odd else array


def read_npz(file: File, archive: zipfile.ZipFile) -> Array:
    members = {name.removesuffix(".npy"): name for name in archive.namelist() if name.endswith(".npy")}
    with archive.open(_chosen(members, file)) as member:
        return read_npy(file._replace(key=None, memory=Memory.of_stream(member)))


def is_safetensors(memory: Memory) -> bool:
    """Whether it opens with the length of a JSON object and one of that format's keys. There is no signature."""
    length = int.from_bytes(memory.data[:8], "little")
    start = memory.data[8 : 8 + min(length, 4 * KIB)]
    return length <= _MAX_SAFETENSORS_HEADER and bool(_SAFETENSORS_START.match(start))


def read_safetensors(file: File) -> Array:
    body = 8 + int.from_bytes(file.memory.data[:8], "little")
    try:
        header = json.loads(_bytes_at(file.memory, 8, body - 8).tobytes())
        entry = _chosen({key: entry for key, entry in header.items() if key != "__metadata__"}, file)
        shape, (start, stop) = _shape(entry["shape"]), _shape(entry["data_offsets"])
        element = BY_NAME.get(_SAFETENSORS_TYPES.get(entry["dtype"], ""))
    except (json.JSONDecodeError, UnicodeError, TypeError, KeyError, RecursionError) as error:
        raise ValueError("its safetensors header is damaged") from error
    if not element:
        raise ValueError(f"its type {entry['dtype']} is none that a kernel can dump")
    if (stop - start) * 8 != math.prod(shape) * element.bits:
        raise ValueError(f"its header gives {stop - start:,} bytes to {element.name} of shape {list(shape)}")
    return from_bytes(
        file.name, _bytes_at(file.memory, body + start, stop - start), element, shape or (1,), file.memory
    )


def read_torch(file: File, *, is_zip: bool) -> Array:
    try:
        tensors = _load_torch(file.path, is_zip=is_zip)
    except ValueError as error:
        if file.memory.data.find(b"torch_npu.", 0, _PICKLE_SEARCHED) < 0:
            raise
        advice = "call .cpu() on each before you save it, as in torch.save(x.cpu(), FILE)"
        raise ValueError(f"it was saved from NPU tensors, which only torch_npu can load; {advice}") from error
    return from_torch(file.name, _chosen(tensors, file))


def _load_torch(path: str, *, is_zip: bool) -> dict[str, Any]:
    try:
        import torch
    except ImportError as error:
        raise ValueError("a .pt file needs torch, which is not installed; install it, or save a .npy file") from error
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            saved = torch.load(path, map_location="cpu", weights_only=True, mmap=is_zip)
    except pickle.UnpicklingError as error:
        raise ValueError("torch refuses it under weights_only=True; save tensors alone, or a dict of them") from error
    except Exception as error:  # torch has no family of its own
        raise ValueError(f"torch cannot load it: {str(error).partition('. ')[0] or type(error).__name__}") from error
    return dict(_tensors_in(saved, torch.is_tensor))


def _tensors_in(saved: Any, is_tensor: Callable[[Any], bool], key: str = "") -> Iterator[tuple[str, Any]]:
    """Each tensor in what torch loaded, with its key. Nested keys and list indices are joined by dots."""
    if is_tensor(saved):
        yield key, saved
    elif isinstance(saved, Mapping | list | tuple):
        for name, part in saved.items() if isinstance(saved, Mapping) else enumerate(saved):
            yield from _tensors_in(part, is_tensor, f"{key}.{name}" if key else str(name))
