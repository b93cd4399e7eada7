"""Stream files as the runtime's hosts write them, after the documented ring rules."""

import struct

import numpy as np

from tests.dumps import scalar, stream, tensor, vector_stream, waiting

PADDING = 0xEE  # as the builders fill it; a device leaves old bytes there


def polled(rng, records, ring, *, stale, old_padding=False):
    """The file of a host that polls now and then. With `stale`, it saves the whole ring after a wrap."""
    memory, offsets, chunks = bytearray(ring), {"read": 0, "write": 0}, []

    eagerness = rng.choice([0, 0.05, 0.3])

    def poll():
        read, write = offsets.values()
        chunks.append(memory[read:write] if read <= write else memory[read:] + memory[: read if stale else write])
        offsets["read"] = write

    for record in records:
        read, write = offsets.values()
        left = ring - write
        needed = len(record) if len(record) <= left else left + len(record)
        waits_at_start = len(record) > left and 0 < read <= min(write, len(record)) and rng.random() < 0.5
        blocked = needed >= ((read - write) % ring or ring) or (read, write) == (0, ring)
        if not waits_at_start and (blocked or rng.random() < eagerness):
            poll()
        if len(record) > left:
            if left > 8:
                memory[write : write + 8] = struct.pack("<II", 10, left - 8)
            write = 0
            if waits_at_start:
                offsets["write"] = 0
                poll()
        for offset, byte in enumerate(record, write):
            if byte != PADDING or not old_padding:
                memory[offset] = byte
        offsets["write"] = write + len(record)
    poll()
    return vector_stream(*chunks, ring=ring)


def poll_by_poll(rng, records, ring, *, every_poll):
    """The file of a host that saves the whole reserved window, and consumes it up to its first gap."""
    starts = [0]
    for message in records:
        starts.append(starts[-1] + len(message))
    stages, reserved, read, chunks = [0] * len(records), 0, 0, []
    while read < len(records):
        reserved = min(len(records), reserved + rng.randrange(1, 6))
        for number in range(read, reserved):
            if starts[number + 1] <= starts[read] + ring:
                stages[number] = max(stages[number], rng.choice([0, 1, 2, 2, 2]))
        forms = [(bytes(len(r)), waiting(r), r)[stage] for r, stage in zip(records[read:reserved], stages[read:])]
        if stages[read] == 2 or (every_poll and stages[read]):
            chunks.append(b"".join(forms)[:ring])
        while read < reserved and stages[read] == 2:
            read += 1
    return stream(*chunks, ring=ring)


def tiles(count, size=32):
    """The records of a usual loop, and what each one says."""
    steps = [step for tile in range(count) for step in ("copy in\n", tile, "compute done\n")]
    return [scalar(step) if isinstance(step, str) else tensor(np.full(size, step, np.int32)) for step in steps], steps
