"""The runtime's lines, typed after its format strings."""

from asc_dump.records import Fault
from tests.running import read

A2 = "The error from device(chipId:1, dieId:0), serial number is {}, there is an exception of aivec error"


def plog(message, pid=70, level="ERROR", time="2026-05-04-10:00:01"):
    return f"[{level}] RUNTIME({pid},app):{time}.002.003 [stream.cc:12]{pid} Report:{message}\n"


def core(number=4, code="0x200000000", serial=9, opening=A2, start=0x1000, current=0x1400, **info):
    registers = "".join(f"{unit} error info: {value:#x}, " for unit, value in (info or {"mte": 0x4_0000_0010}).items())
    return (
        f"{opening.format(serial)}, core id is {number}, error code = {code}, "
        f"dump info: pc start: {start:#x}, current: {current:#x}, {registers}para base: 0x8000."
    )


def extend(block=2, reason="Too far.", words="0, 0", fixp=(0, 0)):
    return (
        f"The extend info: errcode:(0, {words}) errorStr: {reason} fixp_error0 info: {fixp[0]:#x}, "
        f"fixp_error1 info: {fixp[1]:#x}, fsmId:0, tslot:1, thread:0, ctxid:0, blk:{block}, sublk:1, subErrType:4."
    )


def kernel(name="scale_0", device=0):
    return f"Aicore kernel execute failed, device_id={device}, stream_id=2, fault kernel_name={name}, program id=1."


def status(number=507035):
    return f"ErrCode={number}, desc=[exception], InnerCode=0x715005e"


CRASH = "".join(map(plog, [core(), extend(), kernel(), status()]))


def faults(*lines):
    text = "".join(line if line.endswith("\n") else line + "\n" for line in lines)
    return [record for record in read(text, "app.log") if isinstance(record, Fault)]


def fields(records, *names):
    return [tuple(getattr(record, name) for name in names) for record in records]
