"""A base class whose `__buffer__` method serves `memoryview`, `struct` and the like, as any class's does from 3.12."""

from __future__ import annotations

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_int, c_uint, c_void_p, py_object
from typing import TYPE_CHECKING, Any

_GET_BUFFER_SLOT = 1  # Py_bf_getbuffer
_BASE_TYPE_FLAG = 1 << 10  # Py_TPFLAGS_BASETYPE
_GetBuffer = ctypes.PYFUNCTYPE(c_int, py_object, c_void_p, c_int)
_get_buffer = _GetBuffer(("PyObject_GetBuffer", ctypes.pythonapi))


class _Slot(ctypes.Structure):
    _fields_ = (("slot", c_int), ("function", _GetBuffer))


class _Spec(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("size", c_int), ("item_size", c_int), ("flags", c_uint), ("slots", POINTER(_Slot)))


def _export(exporter: Any, view: int, flags: int) -> Any:
    """Nothing may be raised from here: ctypes would give the caller an undefined result."""
    try:
        return _get_buffer(exporter.__buffer__(flags), view, flags)
    except BaseException:
        return -1


if sys.version_info[:2] == (3, 11):
    # Its first instruction, RESUME 0, would raise a pending Ctrl-C before the `try`. RESUME 2 does not look for one.
    _code = _export.__code__.co_code
    _export.__code__ = _export.__code__.replace(co_code=bytes([_code[0], 2]) + _code[2:])

if TYPE_CHECKING or sys.version_info >= (3, 12):
    Exporter = object
else:
    _slots = (_Slot * 2)(_Slot(_GET_BUFFER_SLOT, _GetBuffer(_export)))  # an empty slot ends the list
    _spec = _Spec(f"{__name__}.Exporter".encode(), object.__basicsize__, 0, _BASE_TYPE_FLAG, _slots)
    Exporter = ctypes.PYFUNCTYPE(py_object, POINTER(_Spec))(("PyType_FromSpec", ctypes.pythonapi))(_spec)
