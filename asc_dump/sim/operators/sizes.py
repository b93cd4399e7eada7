"""The sizes that a sweep tries, and words for which of them pass."""

from __future__ import annotations

import math
from collections.abc import Collection

_ALL_UP_TO = 64  # a range of no more sizes is tried whole
_FIRST_FEW = 17  # up to just past a block of 32 bytes of halves
_MOST_LISTED = 12


def likely_sizes(sizes: range, cores: int) -> list[int]:
    """The sizes worth trying, rising: where 32-byte blocks, repeats, tiles and the shares of cores begin or end."""
    if sizes.stop - sizes.start <= _ALL_UP_TO:
        return list(sizes)
    likely = {*range(_FIRST_FEW + 1), *sizes[:3], *sizes[-2:]}
    for power in (1 << exponent for exponent in range(sizes.stop.bit_length())):
        likely |= {power - 1, power, power + 1, power * 3 // 2, power * cores, power * cores + 1}
        likely |= {power + 8, power * 5 // 4} if power >= 16 else set()  # whole blocks, but no whole tiles
    likely |= {10**exponent for exponent in range(len(str(sizes.stop)))}
    return sorted(size for size in likely if size in sizes)


def rule_for(passing: Collection[int], failing: Collection[int]) -> str | None:
    """A rule that tells the passing sizes from the failing ones, such as `only multiples of 8 pass`, or None."""
    unit = math.gcd(*passing) if len(passing) > 1 else 1
    alike = [size for size in failing if size % unit == 0]
    if any(min(passing) <= size <= max(passing) for size in alike):
        return None
    if len(passing) == 1:
        return f"only {max(passing)} passes"
    limits = [f"from {min(passing)}"] * any(size < min(passing) for size in alike)
    limits += [f"up to {max(passing)}"] * any(size > max(passing) for size in alike)
    return " ".join(["only", f"multiples of {unit}" if unit > 1 else "sizes", *limits, "pass"])


def which_pass(passing: Collection[int], failing: Collection[int]) -> str:
    if rule := rule_for(passing, failing):
        return rule
    if len(failing) < len(passing):
        return f"all pass but {_listed(failing)}"
    unit = math.gcd(*passing)
    return f"only {f'some multiples of {unit}' if unit > 1 else 'these'} pass: {_listed(passing)}"


def _listed(sizes: Collection[int]) -> str:
    more = f" and {len(sizes) - _MOST_LISTED} more" * (len(sizes) > _MOST_LISTED)
    return ", ".join(map(str, sorted(sizes)[:_MOST_LISTED])) + more
