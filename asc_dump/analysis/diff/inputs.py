"""Which of the two sides are dumps and which are plain arrays, and the comparison that follows from that."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from asc_dump import wording
from asc_dump.analysis.diff.arrays import files
from asc_dump.analysis.diff.arrays.array import Array
from asc_dump.analysis.diff.capture import Capture
from asc_dump.analysis.diff.differences import Comparison, Difference
from asc_dump.analysis.diff.golden import Options, diff_golden
from asc_dump.analysis.diff.messages import diff_messages
from asc_dump.analysis.diff.placing.target import TensorLayout
from asc_dump.analysis.diff.runs import diff_runs
from asc_dump.analysis.diff.tiles import Tiles
from asc_dump.analysis.diff.tolerance import Criteria
from asc_dump.errors import InputError, UsageError
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.containers.stream import named_core
from asc_dump.reader.decoding.decoder import decode
from asc_dump.reader.inputs.paths import read_paths
from asc_dump.records import Problem, Tensor, as_text

Side = str | Array  # a path, or an array that is already open
Golden = Sequence[tuple[int, Side]]  # with the desc that each is for

_CONVINCING_TENSORS = 3


def compare_inputs(
    actual: Side, expected: Side | None, golden: Golden, options: Options, read: Callable[[str], Capture]
) -> Comparison:
    """Does the work of `diff`.

    `read` is called for each side that is a dump, and raises or exits if it cannot read it.
    """
    _check(actual, expected, golden, options)
    actual, expected = _open_arrays(actual, expected, raw_is_typed=bool(options.dtype) and not golden)
    result = Comparison()
    if isinstance(actual, Array):
        if golden or not isinstance(expected, Array):
            advice = "name the golden data as EXPECTED" if golden else "name the dump first"
            raise InputError(actual.name, f"it is a plain array, which has no desc or block; {advice}")
        _diff_arrays(result, actual, expected, options)
    else:
        if not (golden or isinstance(expected, Array)) and _describes_golden(options):
            raise UsageError("--at, --dtype, --layout and --shape describe golden data, so they need --golden")
        _diff_dump(result, actual, expected, golden, options, read)
    _add_warnings(result, options)
    return result


def compare_arrays(actual: Array, expected: Array, criteria: Criteria) -> Comparison:
    """For a caller that has no `--at`, `--shape` or `--dtype`, so no advice may name those."""
    result, options = Comparison(), Options(criteria)
    _check(actual, expected, [], options)
    typed = expected.typed(None, actual.element)
    if typed.size != actual.size or _shapes_conflict(actual, typed):
        read_as = f" when read as {typed.element.name}" * typed.has_borrowed_type
        message = f"the shape is {list(actual.shape)}, and {expected.name} has {list(typed.shape)}{read_as}"
        result.is_of_arrays = True
        result.differences.append(Difference(message, actual.size))
    else:
        _diff_arrays(result, actual, expected, options)
    _add_warnings(result, options)
    return result


def _check(actual: Side, expected: Side | None, golden: Golden, options: Options) -> None:
    criteria = options.criteria
    if expected is None and not golden:
        raise UsageError("name an EXPECTED dump or array, or give --golden DESC=FILE")
    if isinstance(actual, str) and isinstance(expected, str) and actual == expected == "-":
        raise UsageError("only one side can be standard input")
    if criteria.cann and (criteria.rtol, criteria.atol, criteria.max_bad) != (None, None, 0):
        raise UsageError("--tolerance cann is a whole rule, so it takes no --rtol, --atol or --max-bad")
    if options.layout.c0 and not options.layout.nz:
        raise UsageError("--c0 describes FRACTAL_NZ data, so it needs --layout nz")


def _describes_golden(options: Options) -> bool:
    return bool(options.at or options.dtype or options.shape or options.layout != TensorLayout())


def _open_arrays(actual: Side, expected: Side | None, *, raw_is_typed: bool) -> tuple[Side, Side | None]:
    """Opens the sides that are arrays. A file counts as raw bytes if it is no dump, and its element type is known."""
    actual, expected = _opened_if_saved(actual), expected if expected is None else _opened_if_saved(expected)
    if isinstance(actual, str) and os.path.isfile(actual) and (raw_is_typed or isinstance(expected, Array)):
        actual = actual if _is_dump(actual) else files.load(actual)
    if isinstance(expected, str) and expected != "-" and (raw_is_typed or isinstance(actual, Array)):
        expected = expected if _is_dump(expected) else files.load(expected)
    return actual, expected


def _opened_if_saved(side: Side) -> Side:
    return (files.load_if_saved(side) or side) if isinstance(side, str) else side


def _is_dump(path: str) -> bool:
    """Whether a path is a dump, and not raw values.

    Raw values can pass for text or for a damaged dump, so only a ring's header or a tensor counts. A few small integers
    can pass for a tensor too. So where no magic number or file name backs it, no damage may be near.
    """
    if not os.path.isfile(path):
        return os.path.isdir(path)
    tensors, is_backed = 0, False
    for item in decode(read_paths([path])):
        if isinstance(item, Buffer):
            if item.ring_size:
                return True
            is_backed = item.container in ("log", "legacy") or named_core(path) is not None
        elif isinstance(item, Tensor):
            tensors += 1
            if is_backed or tensors == _CONVINCING_TENSORS:
                return True
        elif isinstance(item, Problem) and item.severity == "damage" and not is_backed:
            return False
    return tensors > 0


def _diff_arrays(result: Comparison, actual: Array, expected: Array, options: Options) -> None:
    _check_descs(options, set())
    actual = actual.typed(options.dtype, expected.element if expected.is_typed else None)
    result.is_of_arrays = True
    as_they_lie = not options.at and not options.layout.nz
    if as_they_lie and not options.shape:
        if actual.size == expected.size and _shapes_conflict(actual, expected):
            message = (
                f"the shape is {list(actual.shape)}, expected {list(expected.shape)}; --shape compares them as one"
            )
            result.differences.append(Difference(message, actual.size))
            return
        if len(expected.shape) == 1 and expected.typed(options.dtype, actual.element).size == actual.size:
            options = options._replace(shape=actual.shape)
    diff_golden(result, Tiles.of_array(actual), expected, options)


def _shapes_conflict(actual: Array, expected: Array) -> bool:
    """A flat array suits any shape, and axes of length 1 do not count."""
    shapes = [tuple(length for length in side.shape if length != 1) for side in (actual, expected)]
    return min(map(len, shapes)) > 1 and shapes[0] != shapes[1]


def _diff_dump(
    result: Comparison,
    path: str,
    expected: Side | None,
    golden: Golden,
    options: Options,
    read: Callable[[str], Capture],
) -> None:
    arrays = list(golden)
    if golden:
        _check_descs(options, {desc for desc, _ in golden})
    capture = read(path)
    tiles = _tiles(result, capture, path, options)
    if isinstance(expected, str):
        other = read(expected)
        diff_runs(result, tiles, _tiles(result, other, expected, options), options.criteria)
        diff_messages(result, capture.transcript, other.transcript)
    elif expected is not None:
        arrays.insert(0, (_only_desc(tiles, path, expected), expected))
        _check_descs(options, {desc for desc, _ in arrays})
    by_desc = tiles.by_desc()
    for desc, side in arrays:
        array = files.load(side) if isinstance(side, str) else side
        if desc in by_desc and by_desc[desc].rows["chosen"].any():
            diff_golden(result, by_desc[desc], array, options)
        elif desc in by_desc:
            result.differences.append(
                Difference("the dump has no tensor with this desc that passes the filters", 0, desc)
            )
        else:
            others = f"; it has {_descs(tiles)}" * bool(by_desc)
            result.differences.append(Difference(f"the dump has no tensor with this desc{others}", 0, desc))


def _tiles(result: Comparison, capture: Capture, path: str, options: Options) -> Tiles:
    if len(capture.runs) > 1:
        result.warnings.append(f"{path} holds {len(capture.runs)} runs, whose tensors count on from one to the next")
    tiles = capture.tensors.finish()
    tiles.rows["chosen"] &= tiles.occurring(options.occurrences)
    return tiles


def _descs(tiles: Tiles) -> str:
    return wording.named_numbers("desc", (header.desc or 0 for header in tiles.headers))


def _only_desc(tiles: Tiles, path: str, golden: Array) -> int:
    descs = {header.desc or 0 for header in tiles.chosen().headers}
    if len(descs) != 1:
        has = (
            f"has {_descs(tiles.chosen())}, so name one as --golden DESC=FILE" if descs else "has no tensor to compare"
        )
        raise UsageError(f"{golden.name} is one array, and {path} {has}")
    return descs.pop()


def _check_descs(options: Options, descs: set[int]) -> None:
    for desc in options.at:
        if desc is not None and desc not in descs:
            raise UsageError(f"--at names desc {desc}, for which there is no --golden")


def _add_warnings(result: Comparison, options: Options) -> None:
    for desc, count in result.hidden.items():
        result.warnings.append(
            f"desc {desc}: {wording.count(count, 'element')} could not be compared, "
            "since a log leaves out what lies beyond a tensor's shape"
        )
    for name, tolerances in result.tolerances.items():
        if (
            options.criteria.cann
            and not any(used.cap for used in tolerances)
            and ("float" in name or "complex" in name)
        ):
            result.warnings.append(f"the vendor's rule has no limit for {name}, so the default tolerance was used")
    if doubtful := result.doubtful_lines:
        example = as_text(result.first_doubtful_line)[:80]
        result.warnings.append(
            f"the logs also differ in {wording.count(doubtful, 'line')} that may be another program's, such as "
            f"{example!r}; these do not count, so compare stream files to be sure"
        )
