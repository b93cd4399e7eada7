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


@pytest.mark.parametrize(
    ("opening", "told"),
    [
        ("Device(chipId:3, dieId:0) reports serial number {}, the error is aivec error error", (3, "aiv")),
        ("AI Core failure on device 3", (3, "aic")),
        ("Something new", (None, None)),
    ],
)
def test_a_core_line_is_known_by_its_fields(opening, told):
    lines = [core(17, opening=opening), extend(), core(18, opening=opening), core(17, opening=opening)]
    found = faults(*lines)
    assert fields(found, "device", "core_type", "core", "pc_offset") == [(*told, 17, 0x40), (*told, 18, 0x40)]
    assert "None" not in run("inspect", "app.log").text


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("Kernel task happen error, retCode=0x30, [vector core timeout].", 507034),
        ("rtStreamSynchronize execute failed, reason=[aicore trap exception]", 507016),
        ("rtMemcpy execution failed, reason=aicore exception[FUNC:FuncErrorReason]", 507015),
        ("reason=suspect device mem error", 507055),
        ("desc=[hbm Multi-bit ECC error]", 507054),
        ("desc=[hccl ccu task error: device remote mem error]", 507057),
        ("call rts api failed, retCode is 507053", 507053),
        ("aclrtSynchronizeStream return: 507056", 507056),
        ("error code is 507035 2 retries left", 507035),
        ("[ERROR] aclrtSynchronizeStream(stream) failed at main.cpp:40, ret=507035", 507035),
        ("Error at line 4, ret = 507015", 507015),
        ("Operation failed: aclrtSynchronizeStream(stream) returned error code 507034", 507034),
        ("aclrtSynchronizeStream failed, error=507014", 507014),
        ("main.cpp:5 aclError: 507035", 507035),
        ("ACL Error: aclrtSynchronizeStream(stream) returned 507035 at main.cpp:9", 507035),
        ("ACL error 507034 at main.cpp:9: aclrtSynchronizeStream(stream)", 507034),
        ("[Check]acl Error: 507015.", 507015),
        ("synchronize stream failed, errorCode is 507035", 507035),
        ("sync failed,ret[507035]", 507035),
        ("sync failed 507035", 507035),
        ("comparison failed at element 507035", None),
        ("comparison failed, error 507035.5", None),
        ("oracle result = 507035", None),
        ("[AIV Block 0/1] tile 3, ret=507035", None),
        ("max error 0.1, ret = 507035", None),
        ("we handle a vector core timeout here", None),
        ("[aicore timeout in seconds] 60", None),
        ("my core id is 4, error code = 0", None),
    ],
)
def test_a_status_by_its_number_or_its_words(line, number):
    assert fields(faults(line), "status") == [(number,)] * bool(number)


def test_a_core_line_with_no_spaces_around_its_code():
    assert fields(faults(core().replace(" = ", "=")), "core", "error_code") == [(4, "0x200000000")]


def test_a_fusion_line_and_the_name_none():
    fusion = "Fusion kernel execute failed, device_id=0, stream_id=9, kernel_name={}, kernel info ext=none"
    assert fields(faults(core(), fusion.format("mix")), "kernel") == [("mix",)]
    assert fields(faults(core(), fusion.format("none"), kernel("none")), "kernel") == [(None,)]
    assert fields(faults(kernel("none")), "kernel", "device") == [(None, 0)]


def slot(name, cores):
    return (
        "aicore task timeout dfx, show slot info, slot_id=0, device_id=0, stream_id=3, task_id=7, blockd_dim=48, "
        f"aic_own_bitmap=0, aiv_own_bitmap0={cores:#x} aiv_own_bitmap1=0, kernel_name={name}, pc_start=0x100."
    )


def test_a_kernel_that_holds_the_cores_and_one_that_waits_for_them():
    found = faults(
        *map(plog, [slot("spin", 0xFF), slot("spin", 0xF00), slot("next", 0), kernel("next"), status(507034)])
    )
    assert fields(found, "kernel", "role", "status") == [("spin", "holder", 507034), ("next", "waiter", 507034)]
    assert fields(faults(CRASH, plog(slot("spin", 1))), "kernel") == [("scale_0",), ("spin",)]


def test_a_hardware_line_reaches_the_faults_of_its_process_only():
    event = "Fault RAS occurs in the system: [event_id:0x80e01801] HBM error. For details, see the manual."
    found = faults(plog(core(1)), plog(core(2), pid=71), plog(core(3)), extend(), event)
    told = "[event_id:0x80e01801] HBM error."
    assert [fault.hardware_event for fault in found] == [told, None, told]


def test_a_950_core_with_no_extend_line_takes_the_reason_of_its_code():
    reason = "The extend info: errcode:({0}) errorStr: Error {0}. subErrType: 0x4.".format
    lines = [core(1, "95", su=0), reason(95), core(2, "0", su=0), reason(0), core(3, "95", su=0), core(4, "7", su=0)]
    assert [fault.reason for fault in faults(*lines)] == ["Error 95.", "Error 0.", "Error 95.", None]


def test_an_excerpt_with_no_core_line_keeps_its_reason():
    assert fields(faults(extend(3), kernel()), "reason", "block", "kernel") == [("Too far.", (3, 0, 0), "scale_0")]
    assert fields(faults(CRASH, plog(kernel("other"), pid=71)), "reason") == [("Too far.",), (None,)]


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)], ids=["older", "newer"])
@pytest.mark.parametrize("with_cores", [True, False])
def test_each_launch_keeps_its_own_facts(order, with_cores):
    lines = ["tilingKey = 99, my own blockDim=1"]
    for key in (1, 2):
        launch = f"tilingKey = {key}, print 1 Times, argsSize=88, blockDim={8 * key}, blockDim3=[1,1,1]"
        lines += [core(serial=key)] * with_cores + [kernel(f"k{key}"), launch][order]
        lines.append(f"dump host kernel to file, file: /my dumps/k{key}_host.o")
    assert fields(faults(*lines), "tiling_key", "block_dim", "saved_object") == [
        (1, 8, "/my dumps/k1_host.o"),
        (2, 16, "/my dumps/k2_host.o"),
    ]


def test_the_cores_of_an_exception_share_the_time_of_its_first_line():
    found = faults(f"EZ9999[PID: 7] 2026-08-11-14:20:07.311.052 (EZ9999):  {core(1)}", core(2))
    assert fields(found, "time") == [("2026-08-11 14:20:07",)] * 2
    assert fields(faults(plog(core(), time="2026-13-45-99:00:00")), "time") == [(None,)]


def test_the_npu_checks_file_name_gives_the_kernel_and_block():
    log = "[MTE3] [ErrorWrite4] on write 0x7f04 0x40 B\n"
    assert fields(read(log, "npuchk/top_2_k_13_0_vec_npuchk.log")[-1:], "kernel", "block") == [("top_2_k", (13, 0, 0))]


def test_a_kernel_that_the_sanitizer_saw_lock_up():
    heading = "====== ERROR: Sync error detected. kernel locked up at"
    found = faults(heading, "======    WAIT_FLAG in scan", "======    by PIPE_V in block aiv(3) on device 0")
    assert fields(found, "kernel", "block") == [("scan", (3, 0, 0))]


@pytest.mark.parametrize(("current", "offset"), [(0xFFC, None), (0x4001000, 0x4000000), (0x4001004, None)])
def test_a_pc_outside_the_kernel_has_no_offset(current, offset):
    assert fields(faults(core(code="0", current=current)), "pc_offset") == [(offset,)]
