"""Opening `FILE` or `FILE:KEY` as an array. Content decides the format, never the name."""

from __future__ import annotations

import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from asc_dump.analysis.diff.arrays import formats
from asc_dump.analysis.diff.arrays.array import Array, raw
from asc_dump.analysis.diff.arrays.formats import File
from asc_dump.analysis.diff.arrays.memory import Memory
from asc_dump.errors import InputError
from asc_dump.reader.containers.archives import ZIP, archive_format

_SNIFF = 512
_OLD_TORCH_MAGIC = re.compile(rb"\x80.(?:\x95.{8})?\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8", re.DOTALL)
_NUMBERS_AS_TEXT = rb"(?:\xef\xbb\xbf)?(?=[-+.,;\deE\s]{16,}\Z)\s*[-+.\deE]+[,;\s]+[-+.\d]"
# Read as raw bytes, these would give differences that mean nothing.
_NEVER_RAW = {
    rb"\x89HDF\r\n": "an HDF5 file; save the array with np.save",
    rb"\x80[\x04\x05]\x95.{4}\0{4}[\x8c}\](]|\x80[\x02-\x05].{0,200}(?:numpy|torch)": "a pickle; use np.save",
    _NUMBERS_AS_TEXT: "text; save the numbers with np.save",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the file with git lfs pull",
}


def load(name: str) -> Array:
    """An array in any format. Raw bytes have no type yet."""
    with _opened(name) as file:
        if array := _read_saved(file):
            return array
        if archive := _archive_format(file):
            raise ValueError(f"it is {archive}" + (" with no array in it" if archive == ZIP else "; unpack it first"))
        start = file.memory.data[:_SNIFF]
        for signature, what in _NEVER_RAW.items():
            if re.match(signature, start, re.DOTALL):
                raise ValueError(f"it is {what}")
        return raw(name, file.memory)


def load_if_saved(name: str) -> Array | None:
    """The array, if numpy, torch or safetensors saved it. Anything else may be a dump, and a pipe is left unread."""
    if name == "-" or not os.path.isfile(_split_key(name)[0]):
        return None
    with _opened(name) as file:
        return _read_saved(file)


def _split_key(name: str) -> tuple[str, str | None]:
    """Splits `FILE:KEY`. Either part may hold colons, so the split is where the first part names a file."""
    if not os.path.exists(name):
        for colon in re.finditer(":", name):
            if os.path.isfile(name[: colon.start()]):
                return name[: colon.start()], name[colon.end() :]
    return name, None


@contextmanager
def _opened(name: str) -> Iterator[File]:
    path, key = _split_key(name)
    try:
        with open(path, "rb") as file:
            memory = Memory.of(file) if os.path.isfile(path) else Memory.of_stream(file)
        yield File(name, path, key, memory)
    except OSError as error:
        raise InputError(name, error.strerror or str(error)) from error
    except (ValueError, OverflowError) as error:
        raise InputError(name, str(error)) from error


def _read_saved(file: File) -> Array | None:
    start = file.memory.data[:_SNIFF]
    if start.startswith(formats.NPY_MAGIC):
        return formats.read_npy(file)
    if formats.is_safetensors(file.memory):
        return formats.read_safetensors(file)
    if _OLD_TORCH_MAGIC.match(start):
        return formats.read_torch(file, is_zip=False)
    if _archive_format(file) == ZIP and (array := _read_zip(file)):
        return array
    if file.key is not None:
        raise ValueError("only .npz, .safetensors and .pt files take a key, and this is none of them")
    return None


def _archive_format(file: File) -> str | None:
    return archive_format(lambda offset, size: file.memory.data[offset : offset + size])


def _read_zip(file: File) -> Array | None:
    if not os.path.isfile(file.path):
        raise ValueError("a zip archive cannot be read from a pipe")
    try:
        with zipfile.ZipFile(file.path) as archive:
            names = archive.namelist()
            if any(name.endswith(".npy") for name in names):
                return formats.read_npz(file, archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(f"it is a zip archive that cannot be read: {error}") from error
    return formats.read_torch(file, is_zip=True) if any(name.endswith("/data.pkl") for name in names) else None
