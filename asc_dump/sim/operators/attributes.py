"""An operator's attributes, and the values that suit them."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

_LIST = "list of "
_EMPTY = {"bool": False, "int": 0, "float": 0.0, "string": ""}
_EXAMPLES = {"bool": "true", "int": "2", "float": "0.5", "string": '"text"'}


class Attribute(NamedTuple):
    name: str
    kind: str  # `bool`, `int`, `float` or `string`, after `list of` for each level of lists
    default: Any  # None if it must be given

    @classmethod
    def from_described(cls, described: Mapping[str, Any]) -> Attribute:
        kind, default = described["kind"] or "int", described["default"]
        if default is None and not described["is_required"]:
            default = _EMPTY.get(kind, [])
        elif default is not None and kind == "float":
            default = float(str(np.float32(default)))  # 0.1, and not the digits of its nearest float32
        elif kind == "string" and default:
            default = default.encode("latin-1").decode(errors="surrogateescape")
        return cls(described["name"], kind, default)

    @property
    def item_kind(self) -> str:
        return self.kind.replace(_LIST, "")

    @property
    def depth(self) -> int:
        return self.kind.count(_LIST)

    def parse(self, text: str) -> Any:
        """JSON, in which a string needs no quotes and a list no brackets. Python's `True` and `(1, 2)` will do too."""
        if self.kind == "string":
            return _json_or(text, text) if text.startswith('"') else text
        spelt = text.strip().lower().replace("(", "[").replace(")", "]").replace(",]", "]")
        spelt = re.sub(r"(?<!\d)\.", "0.", re.sub(r"\.(?!\d)", ".0", spelt))  # JSON refuses `.5` and `2.`
        spelt = spelt.replace("infinity", "inf").replace("inf", "Infinity").replace("nan", "NaN")
        if self.depth and not spelt.startswith("["):
            spelt = f"[{spelt}]"
        return _json_or(spelt, text)

    def checked(self, value: Any) -> Any:
        """The value in Python's own types, if it suits the attribute. Raises `ValueError` with the cause."""
        try:
            return self._converted(value, self.depth)
        except (TypeError, OverflowError):
            example = "[" * self.depth + _EXAMPLES[self.item_kind] + "]" * self.depth
            raise ValueError(
                f"the attribute {self.name} is {value!r}, which is no {self.kind} such as {example}"
            ) from None

    def _converted(self, value: Any, depth: int) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        kind = "list" if depth else self.item_kind
        if kind == "list" and isinstance(value, list | tuple):
            return [self._converted(item, depth - 1) for item in value]
        if kind == "bool" and isinstance(value, Integral) and value in (0, 1):
            return bool(value)
        if kind == "int" and isinstance(value, Integral) and -(1 << 63) <= int(value) < 1 << 63:
            return int(value)
        if kind == "float" and isinstance(value, Real) and not isinstance(value, bool):
            return float(value)
        if kind == "string" and isinstance(value, str):
            return value
        raise TypeError


def _json_or(text: str, otherwise: Any) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return otherwise
