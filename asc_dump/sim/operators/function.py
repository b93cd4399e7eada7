"""An operator project as a Python function of numpy arrays."""

from __future__ import annotations

import sys
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import from_object
from asc_dump.errors import OperatorError
from asc_dump.sim.device import Device
from asc_dump.sim.interrupts import TimedOut, deadline
from asc_dump.sim.operators.definition import Parameter, Presence
from asc_dump.sim.operators.operator import Operator
from asc_dump.sim.operators.plan import Call
from asc_dump.sim.operators.tensors import Given, ResultTensor


class CppOperator:
    """Call it with its inputs in order or by name, None for an absent one, and its attributes by name.

    It returns its output, or a tuple of several. `out=` gives arrays for them, and so their shapes.
    """

    def __init__(self, operator: Operator, preset: Collection[str]) -> None:
        self._operator = operator
        self._definition = definition = operator.definition
        self._preset = preset
        self.name = definition.name
        self.__doc__ = definition.usage()
        if unknown := set(preset).difference(output.name for output in definition.outputs):
            raise definition.error(f"there is no output called {min(unknown)}")

    def __call__(self, /, *values: Any, out: Any = None, **named: Any) -> Any:
        __tracebackhide__ = True
        inputs = self._bind_inputs(values, named)
        targets = self._bind_outputs(out)
        given_outputs = {name: [self._as_output(name, each) for each in group] for name, group in targets.items()}
        given_inputs = {name: [_given(name, each) for each in group] for name, group in inputs.items()}
        for output in filter(self._definition.is_in_place, self._definition.outputs):
            targets[output.name] = inputs.get(output.name, [])
        device = Device.current()
        try:
            with deadline(device.timeout):
                plan = self._operator.plan(Call(given_inputs, named, given_outputs, {}, "an array for {} in out="))
        except TimedOut as timeout:
            if timeout.seconds != device.timeout:  # it is the whole script's
                raise
            raise self._operator.report_timeout(device, timeout.seconds).failure or timeout from None
        sys.stdout.write(plan.printed)
        outcome = self._operator.launch(device, plan)
        if (results := outcome.results) is None:
            raise outcome.failure or OperatorError(f"{self.name} has no results, since an allowed finding ended it")
        outputs = self._definition.outputs
        returned = [_returned(each, results[each.name], targets.get(each.name, [])) for each in outputs]
        if outcome.failure:
            raise outcome.failure
        return returned[0] if len(returned) == 1 else tuple(returned)

    def _bind_inputs(self, values: Sequence[Any], named: dict[str, Any]) -> dict[str, list[Any]]:
        """Takes those given by name out of `named`, which leaves the attributes."""
        parameters = self._definition.inputs
        if len(values) > len(parameters):
            raise self._definition.error(f"{wording.count(len(values), 'input')} are too many")
        by_name = [named.pop(parameter.name, None) for parameter in parameters[len(values) :]]
        return {each.name: _group(each, value) for each, value in zip(parameters, [*values, *by_name])}

    def _bind_outputs(self, out: Any) -> dict[str, list[Any]]:
        parameters = self._definition.outputs
        if out is None:
            return {}
        values = [out] if len(parameters) == 1 and not isinstance(out, tuple) else out
        if not isinstance(values, list | tuple) or len(values) != len(parameters):
            raise self._definition.error("out= takes a tuple with an array or None for each output")
        return {each.name: _group(each, value) for each, value in zip(parameters, values)}

    def _as_output(self, name: str, array: Any) -> Given:
        if not isinstance(array, np.ndarray) or not array.flags.writeable:
            raise self._definition.error(f"out= takes a writable numpy array for {name}")
        given = _given(name, array)
        return given if name in self._preset else given._replace(values=None)


def _group(parameter: Parameter, value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if parameter.presence is Presence.LIST and isinstance(value, list | tuple) else [value]


def _given(name: str, value: Any) -> Given:
    array = from_object(name, value)
    return Given.of_array(array, shape=tuple(np.shape(value)) if array.is_typed and array.size == 1 else array.shape)


def _returned(output: Parameter, results: list[ResultTensor], targets: list[Any]) -> Any:
    """The value to return for an output.

    An array from `out=` is filled in place, unless the kernel gave another shape.
    """
    arrays = [result.as_numpy() for result in results]
    for position, (array, target) in enumerate(zip(arrays, targets)):
        if isinstance(target, np.ndarray) and target.flags.writeable and target.shape == array.shape:
            target[...] = array
            arrays[position] = target
    return arrays if output.presence is Presence.LIST else next(iter(arrays), None)
