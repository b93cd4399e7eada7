"""What becomes of an operator's outputs: `--save` and `--golden`."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Array
from asc_dump.analysis.diff.differences import Comparison
from asc_dump.analysis.diff.inputs import compare_arrays
from asc_dump.analysis.diff.tolerance import Criteria
from asc_dump.cli.printer import Printer
from asc_dump.render import ci, escape, jsonl
from asc_dump.render.diff import report
from asc_dump.sim.operators.host.calls import Node
from asc_dump.sim.operators.tensors import ResultTensor
from asc_dump.storage import files

Results = Mapping[str, Sequence[ResultTensor]]


def check_saves(saves: Mapping[str, Sequence[str]], node: Node) -> None:
    """Refuses a `--save` that does not suit the outputs, before a launch that may be long."""
    for name, paths in saves.items():
        if (tensors := node.outputs.get(name, node.inputs.get(name))) is None:
            raise node.definition.error(f"--save: there is no output or input called {name}")
        if len(paths) > len(tensors):
            has = wording.count(len(tensors), "tensor")
            raise node.definition.error(f"--save: {name} has {has} in this call, and is given {len(paths)} files")


def save(saves: Mapping[str, Sequence[str]], node: Node, results: Results | None) -> Iterator[str]:
    """Saves the outputs, and yields what to tell the user."""
    for name, paths in saves.items():
        if name not in node.outputs:
            saved: Sequence[ResultTensor] = [ResultTensor(tensor, tensor.data()) for tensor in node.inputs[name]]
        elif results is None:
            yield f"{name} is not saved, since the launch did not come to its end"
            continue
        else:
            saved = results[name]
        for path, result in zip(paths, saved):
            content = io.BytesIO()
            np.save(content, result.as_numpy())
            files.write_file(Path(path), [content.getvalue()])
            yield f"wrote {path}"


def compare(
    goldens: Mapping[str, Sequence[Array]], criteria: Criteria, results: Results | None, printer: Printer
) -> Iterator[str]:
    """Prints the report of `diff` for each output. Yields what the user should be told."""
    for name, arrays in goldens.items():
        if results is None:
            yield f"{name} is not compared, since the launch did not come to its end"
            continue
        for result, golden in zip(results[name], arrays):
            label, comparison = result.tensor.label, compare_arrays(result.as_array(), golden, criteria)
            _show(label, comparison, printer)
            if comparison.differences:
                text = "\n".join(f"{label}: {difference.message}" for difference in comparison.differences)
                printer.add_difference(ci.Item("difference", f"output {label}", text))
            yield from comparison.warnings
            yield f"{label}: {report.summary(comparison)}"


def _show(label: str, comparison: Comparison, printer: Printer) -> None:
    out = printer.terminal.out
    if printer.as_json:
        for difference in comparison.differences:
            out.write(jsonl.line(report.as_object(difference) | {"output": label}))
    elif comparison.differences:
        lines = report.report(comparison, out.width if out.is_terminal else report.WIDTH, in_detail=out.is_terminal)
        out.flush(everything=True)
        heading = "\n" * (not out.at_line_start) + f"Output {escape.one_line(label)}\n"
        out.write(heading.encode() + out.rendered(lines, wrap=False))
