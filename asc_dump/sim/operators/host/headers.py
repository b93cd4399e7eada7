"""The vendor's host headers by the names that projects include, and which of ours stands in for each.

There are well over a hundred such names, so the files that forward them are written into the cache.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from asc_dump.sim.cpp.building.generated import generated_folder
from asc_dump.sim.operators.project import Project


def _under(folders: str, names: str) -> Iterator[str]:
    return (f"{folder}/{name}.h" for folder in folders.split() for name in names.split())


def _utility(names: str) -> Iterator[str]:
    return _under(". util op_host/util op_common/op_host/util", names)


def _common(names: str) -> Iterator[str]:
    return _under(". op_host op_common/op_host", names)


_CONTEXTS = """shape storage_shape storage_format tensor runtime_tensor range continuous_vector runtime_attrs
    compute_node_info kernel_context kernel_run_context extended_kernel_context tiling_context tiling_data
    tiling_parse_context infer_shape_context infer_shape_range_context infer_datatype_context"""
_GRAPH = "types c_types tensor operator ascend_string ge_error_codes utils/type_utils"
_PLATFORM = "platform_ascendc platform_info platform_info_def platform_infos_def soc_spec"

_LIBRARY_HEADER = re.compile(r"(?:lib|tiling|adv_api)/\w+/\w+_tiling(?:_intf)?\.h")

_STAND_INS = {
    "asc_sim/host/graph_prototype.h": ["graph/operator_reg.h"],
    "asc_sim/host/op_def.h": _under("register", "op_def op_def_registry op_def_factory"),
    "asc_sim/host/registry.h": [
        *_under("register", "op_impl_registry device_op_impl_registry"),
        *_under("exe_graph/runtime runtime", _CONTEXTS),
        *_under("graph", _GRAPH),
    ],
    "asc_sim/host/platform_info.h": [*_under("platform", _PLATFORM), "aclnn/opdev/platform.h"],
    "asc_sim/host/types.h": _utility("opbase_export"),
    "asc_sim/host/log.h": _under("log op_common/log", "log error_code"),
    "asc_sim/host/math_util.h": _utility("math_util"),
    "asc_sim/host/platform_util.h": _utility("platform_util"),
    "asc_sim/host/shape_util.h": _utility("shape_util"),
    "asc_sim/host/const_util.h": _utility("const_util"),
    "asc_sim/host/small_floats.h": _utility("fp16 bfloat16"),
    "asc_sim/host/tiling_util.h": _common("tiling_base_util"),
    "asc_sim/host/tiling_base_class.h": _common("tiling_base_class"),
    "asc_sim/host/infer_shape_util.h": _common(
        "infershape_elewise_util infershape_broadcast_util infershape_reduce_util"
    ),
}
_VENDOR_HEADERS = {name: ours for ours, names in _STAND_INS.items() for name in names}


def forwarders(project: Project) -> Path:
    """Writes the forwarding headers, and returns their folder."""
    targets = _VENDOR_HEADERS | dict(_other_names(project))

    def write(folder: Path) -> None:
        for name, target in targets.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(b'#include "%b"\n' % os.fsencode(target))

    return generated_folder("headers", [*targets, *targets.values()], write)


def _other_names(project: Project) -> Iterator[tuple[str, str]]:
    """More headers to forward: those of single library functions, and the project's own where it spells them otherwise.

    Tools disagree on whether the files of `SEBlock` are called `se_block` or `s_e_block`.
    """
    own = {header.name.replace("_", ""): header for header in project.host.glob("*.h")}
    for name in project.included_names:
        if _LIBRARY_HEADER.fullmatch(name):
            yield name, "tiling/tiling_api.h"
        elif (header := own.get(name.replace("_", ""))) and not (project.host / name).exists():
            yield name, str(header.resolve())
