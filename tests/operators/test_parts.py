"""The parts that need no operator to be built."""

import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from asc_dump.sim.chips import ASCEND_910B, ASCEND_950
from asc_dump.sim.operators.host.build import HOST
from asc_dump.sim.operators.kernel.template_keys import NoSuchVariant, variant_of
from asc_dump.sim.operators.project import Project, is_for_chip
from asc_dump.sim.operators.specs import parse_spec, with_seeded_values
from asc_dump.sim.operators.tensors import Numbers, OperatorTensor, ResultTensor
from asc_dump.wire.elements import BY_NAME, UNKNOWN
from tests.cpp.compilers import COMPILERS
from tests.cpp.numeric.elementwise import compile_cpp
from tests.running import run, save


def project_with(cmake):
    Path("op/op_host").mkdir(parents=True)
    save(cmake, "op/op_kernel/CMakeLists.txt")
    return Project("op")


@pytest.mark.parametrize(
    ("cmake", "auto_sync"),
    [
        ("add_ops_compile_options(ALL OPTIONS -g --cce-auto-sync=off)", False),
        ("ADD_OPS_COMPILE_OPTIONS(\r\n OP_NAME Add\r\n OPTIONS --cce-auto-sync=off\r\n)", False),
        ("add_ops_compile_options(Other OPTIONS --cce-auto-sync=off)", True),
        ("add_ops_compile_options(ALL OPTIONS -g) # --cce-auto-sync=off", True),
        ("add_kernel_sources(COMPUTE_UNITS ascend310p ascend910b AUTO_SYNC FALSE)", False),
        ("add_kernel_sources(COMPUTE_UNITS ascend950 AUTO_SYNC false)", True),
        ("npu_op_kernel_options(kernels Add OPTIONS --cce-auto-sync=off)", False),
        ("npu_op_kernel_options(kernels Other OPTIONS --cce-auto-sync=off)", True),
    ],
)
def test_cmake_turns_auto_sync_off_for_its_operator_and_chip(cmake, auto_sync):
    assert project_with(cmake).kernel_settings("Add", "ascend910b").auto_sync is auto_sync


def test_cmake_names_the_kernel_of_each_operator():
    project = project_with("""
        npu_op_kernel_sources(kernels KERNEL_DIR ./)
        npu_op_kernel_sources(kernels OP_TYPE ELU KERNEL_DIR ELU KERNEL_FILE elu_kernel.cpp)
        npu_op_kernel_sources(kernels OP_TYPE Add KERNEL_DIR add KERNEL_FILE add_kernel.cpp)
    """)
    save("", "op/op_kernel/ELU/elu_kernel.cpp"), save("", "op/op_kernel/ELU/other.cpp")
    settings = project.kernel_settings("ELU", "ascend910b")
    assert (settings.folder, settings.source) == ("ELU", "elu_kernel.cpp")
    assert project.kernel_file("elu_kernel", ASCEND_910B, "ELU") == Path("op/op_kernel/ELU/elu_kernel.cpp")
    assert project.kernel_settings("Mul", "ascend910b").source is None


def test_a_repository_turns_auto_sync_off_in_its_table():
    save("", "CMakeLists.txt"), save("", "common/inc/any.h")
    entry = '{"name": "Add", "compute_units": ["ascend910b", "ascend950"], "auto_sync": {"ascend950": false}}'
    save(f"[{entry}]", "scripts/kernel/binary_config/ascendc_config.json")
    project = project_with("")
    assert [project.kernel_settings("Add", chip).auto_sync for chip in ("ascend910b", "ascend950")] == [True, False]


def test_a_generation_in_the_path_decides_the_chip_but_only_inside_op_host():
    names = ["arch35/op_host/a.cpp", "op_host/arch22/a.cpp", "op_host/a_arch35.cpp"]
    assert [is_for_chip(Path(name), ASCEND_910B) for name in names] == [True, True, False]
    assert [is_for_chip(Path(name), ASCEND_950) for name in names] == [True, False, True]


@pytest.mark.parametrize(
    "text", ["8,2048", "8x2048", "[8, 2048]", "(8, 2048)", "N, n*256", "half:8,2048,", "n,4096//2"]
)
def test_a_shape_as_people_type_it(text):
    assert parse_spec(text, ["n"]).given({"n": 8}).shape == (8, 2048)


@pytest.mark.parametrize(
    "element", [each for each in BY_NAME.values() if each is not UNKNOWN], ids=lambda each: each.name
)
def test_every_type_can_be_seeded_and_filled(element):
    (given,) = with_seeded_values({"x": [parse_spec("7,3", ()).given({})]}, seed=0)["x"]
    seeded = OperatorTensor.of("x", given, element)
    values = ResultTensor(seeded, seeded.data()).as_numpy().astype(complex)
    assert (len(seeded.data()), values.shape) == (seeded.size, (7, 3))
    assert len(np.unique(values)) > 1
    assert abs(values).max() <= 2  # integers stay below the shortest axis
    ones = seeded._replace(values=Numbers((1,)))
    assert (ResultTensor(ones, ones.data()).as_numpy() == 1).all()


def test_a_key_is_unpacked_from_its_lowest_bits():
    declared = "ASCENDC_TPL_BOOL_DECL(a, 0, 1), ASCENDC_TPL_UINT_DECL(b, 3, 0, 2, 10, 11, 20, 22)"
    assert variant_of(0b011_1, declared, "").arguments == {"a": "1", "b": "21"}
    with pytest.raises(NoSuchVariant, match="choice 5 of b, which has 5"):
        variant_of(0b101_0, declared, "")
    with pytest.raises(NoSuchVariant, match="more bits"):
        variant_of(0b1_000_0, declared, "")


ROUNDS_FLOATS = """
int main() {
    for (float value; std::fread(&value, sizeof value, 1, stdin);) {
        const float rounded[] = {Ops::Base::fp16_t(value), Ops::Base::bfloat16(value)};
        std::fwrite(rounded, sizeof rounded, 1, stdout);
    }
}
"""


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_host_headers_compile_without_warnings_and_round_as_numpy_does(compiler):
    headers = [path.relative_to(HOST) for path in HOST.glob("asc_sim/host/*.h")]
    names = ["ascendc/host_api/tiling/template_argument.h", "tiling/tiling_api.h", *headers]
    source = "".join(f'#include "{name}"\n' for name in names) + ROUNDS_FLOATS
    compile_cpp(compiler, source, "-DASC_SIM_HOST_CODE", f"-I{HOST}", "-o", "round")
    values = np.random.default_rng(0).integers(0, 1 << 20, 5000, np.uint32) << 12  # many ties, and every exponent
    values = np.append(values.view(np.float32), np.float32([0, np.inf, 65519.9, 65520]))
    rounded = np.frombuffer(subprocess.run("./round", input=values.tobytes(), capture_output=True).stdout, np.float32)
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(rounded[::2], values.astype(np.float16))
        np.testing.assert_array_equal(rounded[1::2], values.astype(ml_dtypes.bfloat16).astype(np.float32))


PLAIN_PROGRAM = """
#include "kernel_operator.h"
#include "tiling/tiling_api.h"

int main() {
    auto& chip = *platform_ascendc::PlatformAscendCManager::GetInstance();
    uint64_t buffer;
    chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, buffer);
    uint32_t most, least;
    using namespace AscendC;
    GetReduceMaxMaxMinTmpSize(ge::Shape({7, 100}), ge::DT_FLOAT, ReducePattern::AR, true, false, most, least);
    printf("%u %lu %u\\n", chip.GetCoreNumAiv(), buffer, most);
}
"""


@pytest.mark.parametrize("compiler", COMPILERS[:1])
def test_a_plain_program_can_ask_about_the_chip_and_the_library(compiler):
    outcome = run("simulate", save(PLAIN_PROGRAM, "tiling.asc"))
    assert outcome.text == "72 253952 1792\n", outcome.err
