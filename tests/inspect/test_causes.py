"""From a reason, a status and a core's part in the failure to the likely cause."""

import pytest

from asc_dump.analysis.faults import causes
from asc_dump.analysis.faults.judging import likely_cause
from asc_dump.records import Fault
from tests.inspect.logs import TRAP, WRITE

CCU = "CCU instruction address check error."
VEC = "VEC instruction error: the ub address out of bounds."
GM = "MTE accesses an invalid GM address or the cross-device memory access times out."


def cause_of(reason, **fields):
    return likely_cause(Fault(source="", message="", reason=reason, **fields))


@pytest.mark.parametrize(
    ("reason", "cause"),
    [
        ("The DDR address of the MTE instruction is out of range.", causes.GLOBAL),
        (GM, causes.GLOBAL),
        ("MTE read of an on-chip buffer is out of bounds.", causes.LOCAL),
        ("The MOV's burst number is abnormal.", causes.BURST),
        ("instruction address misalign(ADDR_MISALIGN).", causes.ALIGNMENT),
        (VEC, causes.VECTOR),
        ("VEC instruction error: the MASK instruction is all 0.", causes.EMPTY),
        ("The ln input is a negative number.", causes.VALUES),
        (CCU, causes.BUFFERS),
        ("A scalar's GM address exceeds 48 bits.", causes.BUFFERS_OR_INDEX),
        ("The MPU address access is invalid.", causes.LOCAL_INDEX),
        ("A scalar uses an invalid GM address.", causes.INDEX),
        ("The D-cache got an error from the UB over the bus.", causes.INDEX),
        ("VEC's read of GM is out of bounds.", causes.THREAD),
        ("L0B address overflow in WINOB.", causes.TILE),
        ("The LOAD3D stride is 0.", causes.WINDOW),
        ("L0A read/write conflict.", causes.RACE),
        ("Bad Ping/Pong allocation in L0B.", causes.RACE),
        ("divide by 0.", causes.ZERO),
        ("The SIMT stack overflows.", causes.STACK),
        ("Nested VLOOP exceeds the hardware limit.", causes.BAD_CODE),
        ("ECC error as the CCU reads UB.", causes.HARDWARE),
        ("ECC error as fixpipe reads L0C.", causes.L0C_RACE),
        ("Decompression exception: parity check.", causes.ARGUMENT),
        ("Potential RAW hazard detected at UB in k on device 0:", causes.RACE),
        ("Sync error detected. kernel locked up at", causes.HANG),
        ("ErrorRead2", causes.UNSET),
        ("ErrorWrite4", causes.ALIGNMENT),
        ("ErrorSync3", causes.EVENTS),
        ("An exception on the BIU, such as a FIFO overflow.", None),
        ("Words that no version has had.", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_sentence(reason, cause):
    assert cause_of(reason) is cause
    assert cause_of(reason.upper()) is cause


@pytest.mark.parametrize(
    ("reason", "cause"),
    [
        (VEC + CCU, causes.BUFFERS),
        (WRITE + CCU, causes.BUFFERS),
        (GM + CCU, causes.GLOBAL),
        ("A scalar uses an invalid GM address." + VEC, causes.VECTOR),
        ("The CCU's input is nan/inf.The UB address of the VEC instruction is not aligned.", causes.ALIGNMENT),
        ("A scalar's use of GM is invalid" + WRITE, causes.LOCAL),
        ("Data from the MTE is abnormal." + VEC, causes.VECTOR),
        ("The address of instruction is illegal.Possible cause: a stack overflow.", causes.BAD_CODE),
        ("The DDR addressof the MTE instruction is outof ra nge.", causes.GLOBAL),
    ],
    ids=range(9),
)
def test_each_sentence_is_judged_alone(reason, cause):
    assert cause_of(reason) is cause


@pytest.mark.parametrize(
    ("reason", "fields", "cause"),
    [
        (TRAP, {"status": 507035}, causes.TRAP),
        (TRAP, {"status": 507034}, causes.HANG),
        (TRAP, {"status": 507011}, causes.TRAP_OR_HANG),
        (TRAP, {}, causes.TRAP_OR_HANG),
        (TRAP, {"status": 507034, "role": "bystander"}, causes.BYSTANDER),
        (None, {"status": 507046}, causes.HANG),
        (None, {"status": 507034, "role": "waiter"}, causes.WAITER),
        (None, {"status": 507057}, causes.REMOTE),
        (GM, {"status": 507057}, causes.GLOBAL),
        (GM, {"status": 507054}, causes.HARDWARE),
        (GM, {"status": 507035, "hardware_event": "HBM"}, causes.HARDWARE),
        (CCU, {"core_type": "aic"}, causes.CUBE_BUFFERS),
        (None, {"status": 507035}, None),
    ],
    ids=range(13),
)
def test_what_else_the_log_tells(reason, fields, cause):
    assert cause_of(reason, **fields) is cause
