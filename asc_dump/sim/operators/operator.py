"""An operator project, built and ready to be called."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import cxxfilt

from asc_dump.analysis.explanation import Explanation, Origin
from asc_dump.errors import BuildError, OperatorError
from asc_dump.sim import findings
from asc_dump.sim.chips import CHIPS, Chip
from asc_dump.sim.cpp.building.options import BuildOptions
from asc_dump.sim.cpp.running.launch import CppLaunch
from asc_dump.sim.device import Device, KernelFailure, LaunchResult
from asc_dump.sim.interrupts import deadline_paused
from asc_dump.sim.launch import Launch, Setup
from asc_dump.sim.operators.definition import Described, chips_of, read_definition
from asc_dump.sim.operators.findings import Circumstances, NoLaunch, OperatorReport, missing_variant, tiling_findings
from asc_dump.sim.operators.host.build import HostBuild
from asc_dump.sim.operators.host.calls import HostCode, HostCrash
from asc_dump.sim.operators.host.debug_info import find_struct
from asc_dump.sim.operators.kernel.arguments import KernelArguments
from asc_dump.sim.operators.kernel.build import BuiltKernel, KernelBuild
from asc_dump.sim.operators.kernel.template_keys import NoSuchVariant
from asc_dump.sim.operators.plan import Call, Plan, Planner
from asc_dump.sim.operators.project import Project
from asc_dump.sim.operators.tensors import ResultTensor
from asc_dump.sim.operators.tiling import FieldValue, Struct, Tiling, TilingField


class OperatorOptions(NamedTuple):
    include: Sequence[str] = ()
    define: Sequence[str] = ()  # for host code and kernel alike
    chip: Chip | None = None  # by default the first that `AddConfig` names
    cores: int | None = None  # the vector cores that the host code sees
    auto_sync: bool = True  # unless the project's build turns it off
    name: str | None = None  # which operator, if the project has several


class OperatorRun(NamedTuple):
    launch: LaunchResult
    failure: KernelFailure | None
    results: dict[str, list[ResultTensor]] | None  # by output; None if the launch did not come to its end
    circumstances: Circumstances


class Operator:
    def __init__(self, project: Project, options: OperatorOptions) -> None:
        """Builds the host code. A kernel is built when a launch first needs it."""
        if sys.platform != "linux":
            raise BuildError("C++ kernels run on Linux only")
        names = project.operator_names
        one_of_several = _chosen_name(names, project, options.name) if len(names) > 1 else None
        build, chip = HostBuild(project, options.include, options.define, one_of_several), options.chip
        if not chip and build.depends_on_chip:
            chip = _default_chip(_chosen(HostCode(build.definitions_only()), project, options.name))
        self._host = HostCode(build.for_chip(chip))
        described = _chosen(self._host, project, options.name)
        chip = chip or _default_chip(described)
        self.definition = read_definition(described, chip)
        if not self.definition.has_tiling:
            cause = f"{self.definition.name} has no tiling function for {chip.arch}, by SetTiling or IMPL_OP_OPTILING"
            raise OperatorError("\n".join([f"{project.host}: {cause}", *self._host.program.left_out]))
        self.chip = _with_cores(chip, options.cores)
        kernel_options = BuildOptions(options.include, options.define, chip, options.auto_sync)
        self._kernels = KernelBuild(project, self.definition, self._host.tiling_classes, kernel_options)
        self._plain_struct = cache(partial(find_struct, self._host.program.path))

    def plan(self, call: Call) -> Plan:
        return Planner(self._host, self.definition, self.chip, call).plan()

    def launch(self, device: Device, plan: Plan) -> OperatorRun:
        """Runs the kernel. Findings go to the device's listener. `TimedOut` and Ctrl-C are raised."""
        circumstances = Circumstances(plan.node.described(with_outputs=True), plan.tiling)
        if not (tiling := plan.tiling):
            results = {name: list(map(ResultTensor.empty, group)) for name, group in plan.node.outputs.items()}
            return self._report_only(device, circumstances, [])._replace(results=results)
        found, kernel = list(tiling_findings(tiling, self.chip, self._kernels.place)), None
        try:
            with deadline_paused():
                kernel = self._kernels.kernel(plan.node, tiling.key)
            circumstances = circumstances._replace(template_arguments=kernel.template_arguments)
        except NoSuchVariant as cause:
            found.append(missing_variant(tiling, str(cause), self._kernels.place))
        circumstances = circumstances._replace(fields=cache(partial(self._fields, tiling, kernel)))
        if not kernel or not all(finding.is_warning for finding in found):
            return self._report_only(device, circumstances, found)

        with KernelArguments(plan, tiling) as arguments:
            file = arguments.descriptor

            def prepare(setup: Setup) -> Launch:
                launch = CppLaunch(kernel.executable, self.definition.name, [str(file)], setup, descriptors=[file])
                launch.report = OperatorReport(circumstances, found)
                return launch

            try:
                return OperatorRun(device.run(prepare), None, arguments.results(), circumstances)
            except KernelFailure as failure:
                return OperatorRun(failure.result, failure, arguments.results(), circumstances)

    def report_crash(self, device: Device, crash: HostCrash) -> OperatorRun:
        """Reports a crash of the host code as a finding."""
        place, *callers = crash.places or [self._kernels.place]
        finding = findings.Crash(Origin(place, callers=tuple(callers)), crash.heading)
        return self._report_only(device, Circumstances(""), [finding])

    def report_timeout(self, device: Device, seconds: float) -> OperatorRun:
        """Reports a time limit that ran out while no kernel was running."""
        heading = f"the host code was still running after the limit of {seconds:g} s"
        finding = findings.ExplainedFinding(
            Origin(self._kernels.place), code="timeout", explanation=Explanation(heading)
        )
        return self._report_only(device, Circumstances(""), [finding])

    def _report_only(self, device: Device, circumstances: Circumstances, found: list[findings.Finding]) -> OperatorRun:
        try:
            result = device.run(partial(NoLaunch, self.definition.name, OperatorReport(circumstances, found)))
        except KernelFailure as failure:
            return OperatorRun(failure.result, failure, None, circumstances)
        return OperatorRun(result, None, None, circumstances)

    def _fields(self, tiling: Tiling, kernel: BuiltKernel | None) -> dict[str, FieldValue]:
        """The fields of the tiling data. If its struct is not known, they are 32-bit words."""
        size = len(tiling.data)
        words = Struct("", size, (TilingField("words", "uint32_t", 0, 4, size // 4),) if size >= 4 else ())
        fitting = (struct for struct in self._likely_structs(tiling, kernel) if struct and struct.size == size)
        return dict(next(fitting, words).read(tiling.data))

    def _likely_structs(self, tiling: Tiling, kernel: BuiltKernel | None) -> Iterator[Struct | None]:
        """The structs that the tiling data may be, surest first.

        Host code may fill another than the one that it registered.
        """
        if tiling.struct_name:
            yield self._plain_struct((cxxfilt.demangle(tiling.struct_name, external_only=False),), len(tiling.data))
        if kernel:
            yield kernel.generated_struct
            yield from (struct for struct in self._host.tiling_classes.values() if struct.name in kernel.struct_names)
            yield self._plain_struct(tuple(kernel.struct_names), len(tiling.data))


def _chosen(host: HostCode, project: Project, name: str | None) -> Described:
    if not host.operators:
        raise OperatorError(f"{project.host}: no source file there defines an operator with OP_ADD")
    return host.operators[_chosen_name(list(host.operators), project, name)]


def _chosen_name(names: list[str], project: Project, name: str | None) -> str:
    """`add_custom` means `AddCustom` too."""
    if name is None and len(names) == 1:
        return names[0]
    wanted = name or project.folder.resolve().name
    for candidate in names:
        if candidate.lower().replace("_", "") == wanted.lower().replace("_", ""):
            return candidate
    cause = f"there is no operator {name}" if name else "there are several operators"
    raise OperatorError(f"{project.host}: {cause}; choose with --op, or op= in Python, from {', '.join(names)}")


def _default_chip(described: Described) -> Chip:
    chips = chips_of(described)
    if chip := next(filter(None, chips.values()), None):
        return chip
    named = f"is for {', '.join(chips)}, which cannot be simulated" if chips else "names no chip with AddConfig"
    choices = " or ".join(str(chip.arch) for chip in CHIPS)
    raise OperatorError(f"{described['name']} {named}; --arch, or arch= in Python, runs it as {choices}")


def _with_cores(chip: Chip, cores: int | None) -> Chip:
    if cores is None:
        return chip
    if not 1 <= cores <= chip.vector_cores:
        raise OperatorError(f"a {chip.names[0]} has from 1 to {chip.vector_cores} vector cores, not {cores}")
    return chip._replace(vector_cores=cores, cube_cores=max(1, cores * chip.cube_cores // chip.vector_cores))
