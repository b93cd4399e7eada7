"""Memory that leaves the checks, because other code has asked for a plain array or for the bytes."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray


class _Anchor(np.ndarray[Any, Any]):
    """Lives as long as any view of it does."""


class Escapes:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self.warn: Callable[[str], None] = cache(warn)  # once for each name of an array that is used unseen
        self._watched: dict[object, Callable[[], object]] = {}

    def watched_view(self, name: str, data: NDArray[Any]) -> NDArray[Any]:
        """A plain view. One whose values stay the same for as long as it lives was only read, and needs no warning."""
        # numpy takes a view's base from its parent, unless that base is of another class than the view. Hence two.
        anchor, key = data.view(_Anchor).view(_Anchor), object()
        self._watched[key] = weakref.finalize(anchor, self._compare, key, name, data, data.tobytes())
        return anchor.view(np.ndarray)

    def close(self) -> None:
        for compare in list(self._watched.values()):
            compare()
        self.warn = lambda _: None

    def _compare(self, key: object, name: str, data: NDArray[Any], before: bytes) -> None:
        self._watched.pop(key, None)
        if data.tobytes() != before:
            self.warn(name)
