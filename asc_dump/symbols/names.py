"""A kernel's symbol, taken apart into the name that its author wrote and what the toolchain added."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

_LONGEST = 1024  # a longer symbol is left as it is

# AddCustom_ab1b6750d7f510985325b603cb06dc8b_high_performance_10330_mix_aic
_SYMBOL = re.compile(
    r"(?P<stem>.+?)"
    r"(?:_(?P<build>(?=[a-f]*[0-9])(?=[0-9]*[a-f])[0-9a-f]{8,})(?:_high_performance|_high_precision)?)?"
    r"(?:_(?P<key>[0-9]+))?"
    r"(?:__kernel[0-9]+)?"
    r"(?:_mix_(?P<half>ai[cv]))?",
    re.DOTALL,
)
# A mangled name may refer back to its own parts, and each reference can double the text that it stands for.
_BACK_REFERENCE = re.compile(r"S[0-9A-Z]{1,3}_")
_MOST_REFERENCES = 32


class KernelName(NamedTuple):
    symbol: str
    stem: str  # the symbol less the parts below; still mangled
    build: str | None = None  # the hash of the operator's types and formats
    key: str | None = None  # the tiling key
    half: str | None = None  # a mixed kernel has a function for cube cores (aic) and one for vector cores (aiv)

    @property
    def readable(self) -> str:
        """`AddCustom`, or `scale<float, 4>`. With no hash before it, a number may be the author's, so it stays."""
        whole = self.symbol.removesuffix(f"_mix_{self.half}")
        for name in (self.stem,) if self.build else (whole, self.stem):
            if (plain := function_name(name)) != name:
                return plain
        return self.stem if self.build else whole

    def could_be(self, other: KernelName) -> bool:
        """Whether both may name one kernel: they agree in each part that both of them have."""
        parts = [(self.build, other.build), (self.key, other.key), (self.half, other.half)]
        stems = self.stem == other.stem or self.readable == other.readable or self.stem == other.readable
        return stems and all(ours == theirs for ours, theirs in parts if ours and theirs)


@lru_cache(maxsize=4096)
def kernel_name(symbol: str) -> KernelName:
    match = _SYMBOL.fullmatch(symbol) if len(symbol) <= _LONGEST else None
    return KernelName(symbol, **match.groupdict()) if match else KernelName(symbol, symbol)


def demangle(symbol: str) -> str:
    """`void scale<float, 4>(float*, unsigned int)`. What is no C++ symbol comes back unchanged."""
    if not symbol.startswith("_Z") or not symbol.isascii() or len(symbol) > _LONGEST:
        return symbol
    if len(_BACK_REFERENCE.findall(symbol)) > _MOST_REFERENCES:
        return symbol
    try:
        import cxxfilt
    except (OSError, AttributeError):  # it loads the system's C++ library at once, which may be unfit
        return symbol
    try:
        return str(cxxfilt.demangle(symbol))
    except cxxfilt.Error:  # no symbol after all, or no C++ library
        return symbol


def function_name(symbol: str) -> str:
    """`scale<float, 4>`: a demangled symbol without its return type and parameters."""
    text = demangle(symbol)
    if text == symbol or ")" not in text:
        return text
    # Brackets are matched from the end, since both the name and the return type may hold spaces inside theirs.
    depth, end = 0, None
    for position in range(text.rindex(")"), -1, -1):
        character = text[position]
        depth += (character in ")>}") - (character in "(<{")
        if depth == 0 and end is None:
            end = position
            if "operator" in text[:end]:  # operator<, operator() and operator int defeat the count
                break
        elif depth == 0 and character == " ":
            return text[position + 1 : end]
    return text[:end]
