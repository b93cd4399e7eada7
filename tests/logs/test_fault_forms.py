"""Each wording of a fault, and the lines that only look like one."""

import pytest

from tests.logs.lines import CRASH, core, extend, faults, fields, kernel, plog, status
from tests.running import ROOT, read, run, save


def test_a_report_gives_one_fault_and_its_lines_pass_through():
    (fault,) = faults(CRASH)
    assert fields([fault], "device", "core", "core_type", "block", "sub_block", "error_code", "unit") == [
        (1, 4, "aiv", (2, 0, 0), 1, "0x200000000", "mte")
    ]
    assert (fault.reason, fault.kernel, fault.status, fault.source_line) == ("Too far.", "scale_0", 507035, 1)
    assert run("decode", "app.log")[:2] == (1, CRASH.encode())


def test_the_sample():
    found = [record for record in read((ROOT / "samples/crash.log").read_bytes()) if record.kind == "problem"]
    assert fields(found, "block", "pc_offset", "kernel") == [
        ((block, 0, 0), 0x3F4, "_Z11gather_rowsPhS_S_j") for block in (5, 6, 7)
    ]


@pytest.mark.parametrize(
    ("opening", "core_type"),
    [
        ("The error from device(3), serial number is {}, there is a aicore error", "aic"),
        ("The error from device(3), serial number is {}, there is an aivec error", "aiv"),
        ("The error from device(3), serial number is {}, there is an error of aicore", "aic"),
        ("The error from device(chipId:3, dieId:1), serial number is {}, there is an aicore error exception", "aic"),
        ("The error from device(chipId:3, dieId:0), serial number is {}, there is an exception of aivec error", "aiv"),
        ("The error from device(chipId:3, dieId:0), serial number is {}, there is an fftsplus aivector error", "aiv"),
        ("The error from device(chipId:3, dieId:0), serial number is {}. There is an aivec error exception ", "aiv"),
        ("An error occurs on the device(chipId:3, dieId:0), the serial number is {}, the error is aicore error", "aic"),
    ],
)
def test_the_openings_of_a_core_line(opening, core_type):
    assert fields(faults(core(17, opening=opening)), "device", "core", "core_type") == [(3, 17, core_type)]


OLD = "The error from device(0), serial number is {}, there is an aicore error"


@pytest.mark.parametrize(
    "lines",
    [
        [core(opening=OLD, code="0x10, error string = It broke. ").replace(", dump", "dump")],
        [core(opening=OLD)[:-1] + ", errorStr: It broke."],
        [core(opening=OLD)[:-1] + ", errorStr: It broke.[FUNC:Print][FILE:a.cc][LINE:5]"],
        [core(), extend(reason="It broke.")],
        [core(su=0), "The extend info: errcode:(82) errorStr: It broke. subErrType: 0x4."],
    ],
    ids=range(5),
)
def test_where_each_version_gives_the_reason(lines):
    assert fields(faults(*lines), "reason") == [("It broke.",)]


@pytest.mark.parametrize(
    "line",
    [
        kernel("k<2>"),
        "[DFX_INFO]AI Core kernel execution failed, device_id=0, stream_id=2, fault kernel_name=k<2>, hash=1.",
        "fftsplus task execute failed, dev_id=0, stream_id=9, pc start=0x10. fault kernel_name=k<2>, blockDim=4",
        "FftsPlus task execution failed, dev_id=0, stream_id=9, fault kernel_name=k<2>.[FUNC:GetError]",
        "Fusion kernel execute failed, device_id=0, stream_id=9, fault kernel_name=k<2>, fault kernel info ext=none",
    ],
    ids=range(5),
)
def test_the_lines_that_name_the_kernel(line):
    assert fields(faults(core(), line), "core", "kernel") == [(4, "k<2>")]
    assert fields(faults(line, line), "core", "device", "kernel") == [(None, 0, "k<2>")]


@pytest.mark.parametrize(
    "words", ["error code is ", "ErrCode=", "runtime result = ", "ge result[", "sync failed: ", "ERROR: ", "aclError:"]
)
def test_a_status_after_its_lead_in(words):
    assert fields(faults(f"{words}507015.", f"{words}507034"), "status") == [(507015,)]


def test_a_source_line_places_the_cores_that_it_lists():
    group = "[Dump][Exception][Symbolize] Group[0] oFile=a.o source={} cores=[{{id={},type=1}},{{id=6,type=0}}]"
    found = faults(core(4), core(5), core(6), group.format("/my src/k.asc:57:9", 4), group.format("unknown", 5))
    assert fields(found, "file", "line") == [("/my src/k.asc", 57), (None, None), (None, None)]


def test_an_aicpu_task_is_one_fault_with_the_first_name_given():
    found = faults(
        "Aicpu kernel execute failed, device_id=2, stream_id=6, task_id=11, fault op_name=",
        "Aicpu kernel execute failed, device_id=2,stream_id=6,task_id=11, soName=a.so, kernelName=Plan.",
        "Aicpu kernel execute failed, device_id=2, stream_id=6, task_id=11, fault op_name=Later[FUNC:GetError]",
        "AI CPU kernel execution failed, device_id=2, stream_id=6, task_pos=12, fault op_name=Sort[FUNC:GetError]",
        status(507018),
    )
    assert fields(found, "core_type", "device", "kernel", "status") == [
        ("aicpu", 2, "Plan", 507018),
        ("aicpu", 2, "Sort", 507018),
    ]


def test_an_exception_that_was_logged_as_one_line():
    text = "\\n".join([core(4), extend(0), core(5), extend(1, "Other."), kernel(), "runtime result = 507035"])
    assert fields(faults(f'{{"error": "{text}"}}'), "core", "block", "reason", "kernel", "status") == [
        (4, (0, 0, 0), "Too far.", "scale_0", 507035),
        (5, (1, 0, 0), "Other.", "scale_0", 507035),
    ]


SIGNAL = """[ERROR][{}][pid {}] error happened! =========
SIGSEGV Signal (Invalid memory reference) catched, backtrace info:
[#0] 0x000000000001d394: Handler(int) at /usr/local/Ascend/tools/kern_fwk.h:106
[#1] 0x000000000001d394: memcpy at ??:?
[#10] 0x0000000000022d14: ns::Op::Run(int) at /src/op.cpp:48 (discriminator 2)
[#11] 0x0000000000022d14: main at /src/main.cpp:9
"""


def test_the_cpu_debuggers_signal_reports():
    found = faults(SIGNAL.format("AIC_3", 50), SIGNAL.format("CORE_1", 51))
    assert fields(found, "core_type", "block", "file", "line", "function") == [
        ("aic", (3, 0, 0), "/src/op.cpp", 48, "ns::Op::Run(int)"),
        (None, (1, 0, 0), "/src/op.cpp", 48, "ns::Op::Run(int)"),
    ]
    assert found[0].reason == "SIGSEGV Signal (Invalid memory reference)"


def test_a_failed_api_check_is_a_fault_or_the_reason_of_its_signal():
    found = faults(
        "[ERROR][Block_1][AIV_1][/x/tikcpp/check.h:88][operator[]][50] Too many repeats.",
        "[ERROR][Core_2][/src/op.cpp:7][Check][51] Bad mask [0].",
        SIGNAL.format("AIV_1", 50),
        "[V] [ErrorSync2] on write 0x7f51 0x20B",
        "1, ErrorSync2, a race",
    )
    assert fields(found, "block", "reason", "line") == [
        ((2, 0, 0), "Bad mask [0].", 7),
        ((1, 0, 0), "Too many repeats.", 48),
        (None, "ErrorSync2", None),
    ]


def test_the_sanitizers_verdicts():
    found = faults(
        "====== WARNING: out of bounds of size 64",
        "======    at 0x40 on GM when writing data in ns::pad<half, 4>",
        "======    note: more follows",
        "======    in block aic(2-5) on device 3",
        "======    code in pc current 0x1a0 (serialNo:4)",
        "======    #0 ${ASCEND_HOME_PATH}/copy.h:81:9",
        "======    #1 /src/pad.cpp:63:9",
        "====== ERROR: Potential RAW hazard detected at UB in mix on device 1:",
        "======    PIPE_V Write at RAW()+0x0 in block 7 (aiv) on device 1 at pc current 0x20 (serialNo:6)",
        "======    PIPE_S Read at RAW()+0x0 in block 0 (aiv) on device 1 at pc current 0x60 (serialNo:7)",
        "====== WARNING: Unused memory of 512 byte(s)",
        "======    #0 /src/main.cpp:40:1",
    )
    assert fields(found, "kernel", "core_type", "block", "device", "pc_offset", "line") == [
        ("ns::pad<half, 4>", "aic", (2, 0, 0), 3, 0x1A0, 63),
        ("mix", "aiv", (7, 0, 0), 1, 0x20, None),
    ]
    assert found[0].reason == "out of bounds of size 64"


@pytest.mark.parametrize(
    "line",
    [
        "step 507035, loss 0.507014",
        "checksum failed: 5070351",
        "calibration failed: 507035.25",
        "[AIV Block 0/1] max error: 507035",
        plog(status(507033)),
        plog("SyncTask: retCode=0", pid=507035, level="INFO"),
        plog("The extend info from device(0), serial number is 3, there is aicore error, core id is 0, aicore int: 1"),
        plog("The error from device(chipId:0, dieId:0), serial number is 3. there is a sdma error, sdma channel is 1"),
        plog("fftsplus task execute failed, dev_id=1, stream_id=9, task_id=40"),
        plog(extend()),
        "=========== ERROR: another tool's heading ===========",
        "====== SUMMARY: 512byte(s) unused memory in 1 allocation(s)",
        "[SUCCESS][AIV_0][pid 507018] exit success!",
        "[#0] 0x000000000001d394: main at /src/main.cpp:9",
    ],
    ids=range(14),
)
def test_what_only_looks_like_a_fault(line):
    assert run("decode", save(line + "\n"))[:2] == (0, line.encode() + b"\n")


@pytest.mark.parametrize(
    "saved",
    [
        CRASH.replace("\n", "\r\n"),
        CRASH.replace("\n", "\n\n"),
        CRASH.replace(" ", "\xa0"),
        CRASH.upper(),
        CRASH.lower().rstrip(),
        "".join(f"2026-03-02T08:15:00.1234567Z \x1b[31m{line}\x1b[0m\n" for line in CRASH.splitlines()),
        "".join(f"(Worker pid=8) ERROR 05-04 10:00:01 [core.py:7] {line}\n" for line in CRASH.splitlines()),
    ],
    ids=range(7),
)
def test_a_report_as_people_save_it(saved):
    (fault,) = faults(saved)
    assert (fault.block, fault.pc_offset, fault.kernel.lower(), fault.status) == ((2, 0, 0), 0x40, "scale_0", 507035)


@pytest.mark.parametrize("words", ["ACL stream synchronize failed, error code:", "NPU error code is:", "error code: "])
def test_a_status_as_torch_npu_words_it(words):
    assert fields(faults(f"RuntimeError: {words}507035", f"{words}507033"), "status") == [(507035,)]


def test_a_banner_is_no_verdict_of_the_sanitizer():
    assert faults("====== ERROR: setup failed ======") == []
