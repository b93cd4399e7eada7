"""The reads of an element that no longer fit its two shadow slots.

Two readers are enough while only barriers order threads: at least one of them is not the writer. After a hand-over the
writer may come after both, and still race with a third.
"""

from __future__ import annotations

from collections.abc import Iterator

from asc_dump.sim.python.memory.ordering import ONE_THREAD, less_thread, thread_of

# By cell, and then by an access less its thread: a bit for each thread that made it.
Crowds = dict[int, dict[int, int]]


def join(crowds: Crowds, cell: int, access: int) -> bool:
    """Adds a read to a cell's crowd. Returns whether that took a new entry."""
    crowd, key = crowds.setdefault(cell, {}), less_thread(access)
    threads = crowd.get(key, 0)
    crowd[key] = threads | 1 << thread_of(access)
    return not threads


def accesses(crowd: dict[int, int]) -> Iterator[int]:
    for key, threads in crowd.items():
        yield from (key + thread * ONE_THREAD for thread in range(threads.bit_length()) if threads >> thread & 1)
