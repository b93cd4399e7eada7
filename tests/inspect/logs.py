"""The runtime's reports, typed after its forms."""

WRITE = "The write address of the MTE instruction is out of range."
TRAP = "timeout or trap error."
START = 0x12C0_0004_0000


def error(text, pid=77):
    return f"[ERROR] RUNTIME({pid},app):2026-05-01-09:00:00.000.000 [task.cc:10]{pid} Report:{text}\n"


def core(block=0, *, offset=0x40, reason=WRITE, kind="aivec", device=0, serial=1):
    """With error code 0, the offset needs no correction."""
    return error(
        f"The error from device(chipId:{device}, dieId:0), serial number is {serial}, there is an {kind} error "
        f"exception, core id is {block + 20}, error code = 0, dump info: pc start: {START:#x}, current: "
        f"{START + offset:#x}, vec error info: 0, mte error info: 0, para base: 0x100."
    ) + error(
        f"The extend info: errcode:(0, 0, 0) errorStr: {reason} fixp_error0 info: 0, fixp_error1 info: 0, fsmId:0, "
        f"tslot:0, thread:0, ctxid:0, blk:{block}, sublk:0, subErrType:4."
    )


def ending(kernel="Pool_0", status=507035, device=0):
    named = f"Aicore kernel execute failed, device_id={device}, stream_id=2, task_id=3, fault kernel_name={kernel}, a=1"
    return error(named) * bool(kernel) + error(f"ErrCode={status}, desc=[failed]")


def crash(kernel="Pool_0", blocks=(0,), status=507035, **fields):
    return "".join(core(block, **fields) for block in blocks) + ending(kernel, status)


def printed(block, *texts, kind="AIV"):
    return "".join(f"[{kind} Block {block}/8] {text}\n" for text in texts)


def failed_assert(block, condition="n > 0", line=30):
    return printed(block, f"[ASSERT] pool.asc:{line}: void Run(): Assertion `{condition}' failed.")
