"""Stream files as the device and the runtime's hosts write them. `SYNC` among the records is the end of a launch."""

import struct
from bisect import bisect_right
from itertools import accumulate

import numpy as np

from tests.dumps import scalar, stream, tensor, vector_stream, waiting

SYNC = None
SKIP = 10


class CoreRing:
    """A vector core's ring. With `stale`, its host saves the whole ring after a wrap, as CANN 9.0 and 9.1 do."""

    def __init__(self, size, *, stale, stray_skip):
        self.chunks = []
        self._memory, self._size, self._read, self._write = bytearray(size), size, 0, 0
        self._stale, self._stray_skip = stale, stray_skip

    def poll(self):
        memory, read, write = self._memory, self._read, self._write
        wrapped = memory[read:] + memory[: read if self._stale else write]
        self.chunks.append(memory[read:write] if read <= write else wrapped)
        self._read = write

    def write(self, record, unwritten):
        """Where the device would wait for its host, the host polls."""
        if self._write + len(record) > self._size:
            if self._read > self._write or self._read == 0:
                self.poll()
            self._wrap()
        if self._write < self._read <= self._write + len(record):
            self.poll()
        if (self._read, self._write + len(record)) == (0, self._size):
            self.poll()  # else the older hosts take the full ring for an empty one, and the file lacks its records
        start, self._write = self._write, self._write + len(record)
        old = self._memory[start : self._write]
        self._memory[start : self._write] = record
        self._memory[start + unwritten.start : start + unwritten.stop] = old[unwritten.start : unwritten.stop]

    def _wrap(self):
        if self._size - self._write <= 8:
            self._write = 0
            if not self._stray_skip:
                return
        self._memory[self._write : self._write + 8] = struct.pack("<II", SKIP, self._size - self._write - 8)
        self._write = 0


def padding(record):
    """The part of a record that the device does not write."""
    (kind,) = struct.unpack_from("<I", record)
    if kind == 2:
        return range(72 + struct.unpack_from("<I", record, 68)[0], len(record))
    if kind != 1:
        return range(0)
    gap = record.rindex(b"\xee" * 8)
    return range(gap, gap + 8 if any(record[gap + 8 :]) else len(record))  # strings follow the gap


def polled(rng, records, ring, *, stale, old_padding=False, stray_skip=False):
    """A vector core's file, of a host that polls now and then."""
    core, eagerness = CoreRing(ring, stale=stale, stray_skip=stray_skip), rng.choice([0, 0.05, 0.3])
    for record in records:
        if record is SYNC or rng.random() < eagerness:
            core.poll()
        if record is not SYNC:
            core.write(record, padding(record) if old_padding else range(0))
    core.poll()
    return vector_stream(*core.chunks, ring=ring)


def poll_by_poll(rng, records, ring, *, every_poll, in_flight=5):
    """A SIMT file, of a host that saves the whole reserved window, and consumes it up to its first gap."""
    launches, chunks = [[]], []
    for record in records:
        launches.append([]) if record is SYNC else launches[-1].append(record)
    for launch in launches:
        chunks += _windows(rng, launch, ring, every_poll, in_flight)
    return stream(*chunks, ring=ring)


def _windows(rng, records, ring, every_poll, in_flight):
    starts = [0, *accumulate(map(len, records))]
    stages, reserved, read = [0] * len(records), 0, 0  # 0: reserved. 1: its head is written. 2: finished
    latest = {}
    while read < len(records):
        fits = bisect_right(starts, starts[read] + ring) - 1  # later records wait for room
        for number in range(reserved, min(len(records), reserved + rng.randint(1, in_flight))):
            # A thread finishes one message before it reserves its next.
            if (earlier := latest.get(thread := records[number][8:32])) is not None:
                if earlier >= fits:
                    break
                stages[earlier] = 2
            latest[thread], reserved = number, number + 1
        for number in range(read, reserved):
            if number < fits:
                stages[number] = max(stages[number], rng.choice([0, 1, *[2] * (in_flight - 2)]))
        forms = [(bytes(len(r)), waiting(r), r)[stage] for r, stage in zip(records[read:reserved], stages[read:])]
        if stages[read] == 2 or (every_poll and stages[read]):
            yield b"".join(forms)[:ring]
        while read < reserved and stages[read] == 2:
            read += 1


def tiles(count, size=32):
    """The records of a usual loop, and what each one says."""
    steps = [step for tile in range(count) for step in ("copy in\n", tile, "compute done\n")]
    return [scalar(step) if isinstance(step, str) else tensor(np.full(size, step, np.int32)) for step in steps], steps
