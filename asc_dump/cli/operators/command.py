"""One run of an operator project, or a sweep, and what is said about it."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from asc_dump import wording
from asc_dump.cli import options as shared
from asc_dump.cli.operators import results
from asc_dump.cli.operators.request import Request
from asc_dump.cli.simulation import Simulation
from asc_dump.cli.streams import StreamFailed
from asc_dump.codes.exits import Exit
from asc_dump.errors import RefusedInput
from asc_dump.sim.interrupts import TimedOut, deadline, stop_signals
from asc_dump.sim.operators.operator import Operator, OperatorOptions
from asc_dump.sim.operators.plan import Plan
from asc_dump.sim.operators.project import Project
from asc_dump.sim.operators.sweep import Sweep


def simulate_operator(folder: str, options: dict[str, Any], command_line: Sequence[str]) -> Exit:
    project, request = Project(folder), Request(options)
    shared.check_junit(options["junit"], request.files_read)
    # A dump that nobody has asked for must not land in the project.
    is_inside = Path.cwd().is_relative_to(project.folder.resolve())
    default_name = None if is_inside or request.is_sweep else project.folder.resolve().name
    simulation = Simulation(options, default_name, request.files_read)
    settings = [options[name] for name in ("include", "define", "chip", "cores", "auto_sync", "op")]
    simulation.announce_first_build()
    with stop_signals():
        operator = Operator(project, OperatorOptions(*settings))
    if not operator.definition.chip_name:
        name, arch = operator.definition.name, operator.chip.arch
        simulation.printer.terminal.say(f"no AddConfig of {name} names a {arch} chip; it is run as one all the same")
    if request.is_sweep:
        return _sweep(operator, request, simulation, command_line)
    return _run_once(operator, request, simulation)


def _run_once(operator: Operator, request: Request, simulation: Simulation) -> Exit:
    printer, device = simulation.printer, simulation.device()
    call = request.call_at(operator.definition, {name: sizes.start for name, sizes in request.ranges.items()})
    try:
        with stop_signals(), deadline(simulation.timeout):
            plan = operator.plan(call)
            results.check_saves(request.saves, plan.node)
            (printer.terminal.err if printer.as_json else printer.terminal.out).write(plan.printed.encode())
            outcome = operator.launch(device, plan)
    except TimedOut as timeout:
        if not timeout.reported:
            operator.report_timeout(device, timeout.seconds)
        return simulation.finish(device)
    except KeyboardInterrupt as interrupt:
        return simulation.finish_interrupted(device, interrupt)
    printer.session.tell_problems(final=False)  # now, since a file may fail to be read or written
    remarks = [] if outcome.failure else [_what_ran(operator, plan)]
    if outcome.failure and not outcome.launch.findings:  # a failed assert has no notes of its own
        remarks += outcome.circumstances.notes()
    remarks += results.compare(request.goldens, request.criteria, outcome.results, printer)
    remarks += results.save(request.saves, plan.node, outcome.results)
    return simulation.finish(device, *remarks)


def _what_ran(operator: Operator, plan: Plan) -> str:
    if not plan.tiling:
        return "every output is empty, so nothing is launched, as on a device"
    tensors = plan.node.described(with_outputs=True)
    blocks = wording.count(plan.tiling.blocks, "block")
    name, chip = operator.definition.name, operator.chip.name
    return f"ran {name} for the {chip}, with {blocks} and tiling key {plan.tiling.key}: {tensors}"


def _sweep(operator: Operator, request: Request, simulation: Simulation, command_line: Sequence[str]) -> Exit:
    printer = simulation.printer
    sweep = Sweep(operator, request.ranges, partial(request.call_at, operator.definition), simulation.device)
    stop: BaseException | None = None
    try:
        with stop_signals(), deadline(simulation.timeout):
            sweep.run(partial(printer.session.progress.update, "sizes"))
    except StreamFailed:
        raise
    except (TimedOut, KeyboardInterrupt) as interrupt:
        stop = interrupt
    finally:  # also if a later size does not build
        for record in sweep.records():
            printer.print(record)
        printer.session.tell_problems(final=False)
    if isinstance(stop, TimedOut) and not stop.reported:
        operator.report_timeout(simulation.device(), stop.seconds)
    if not (stop or sweep.passed or sweep.failed):
        cause = next(iter(sweep.refused.values()), "every output is empty")
        raise RefusedInput(
            f"the sweep skipped all {len(sweep.refused) + len(sweep.empty)} sizes; at the first, {cause}"
        )
    status = simulation.finish(sweep.device, *_conclusion(sweep, command_line))
    return Exit.INTERRUPTED if isinstance(stop, KeyboardInterrupt) else status


def _conclusion(sweep: Sweep, command_line: Sequence[str]) -> Iterator[str]:
    yield from sweep.notes_on_asserts()
    if sweep.current:
        yield f"the sweep was stopped at {sweep.named(sweep.current)}, so it has not tried all its sizes"
    if sweep.refused:
        point, refusal = next(iter(sweep.refused.items()))
        yield f"skipped {wording.count(len(sweep.refused), 'size')}; at {sweep.named(point)} {refusal.reason}"
    if sweep.empty:
        yield f"skipped {wording.count(len(sweep.empty), 'size')} at which every output is empty"
    ran = f"ran {wording.count(len(sweep.passed) + len(sweep.failed), 'size')}"
    if not (smallest := sweep.smallest_failure):
        yield f"{ran}, and none of them failed"
        return
    if sweep.passed:
        yield f"{ran}, and {len(sweep.failed):,} failed; of those run, {sweep.which_pass()}"
    else:
        yield f"{ran}, and all of them failed"
    again = _repeated(command_line, sweep.axes(smallest))
    yield f"the smallest that failed is {sweep.named(smallest)}; to repeat it: {again}"


def _repeated(command_line: Sequence[str], axes: dict[str, int]) -> str:
    """The same command for one size. It leaves the sweep's reports as they are."""
    words, remaining = ["asc-dump", "simulate"], iter(command_line)
    for word in remaining:
        option, equals, _ = word.partition("=")
        if option not in ("--sweep", "--junit", "--annotate"):
            words.append(word)
        elif not equals:
            next(remaining)
    return shlex.join([*words, *(word for name, size in axes.items() for word in ("--sweep", f"{name}={size}"))])
